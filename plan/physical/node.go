package physical

import (
	"iter"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// Node is an operator with the strategy that its tasks run.
type Node struct {
	*plan.Operator
	// Index is the node's place in OptimizedPlan.Nodes.
	Index       int
	Parallelism int
	Strategy    plan.Strategy
	// Cached keeps a hash table across the rounds of an iteration.
	Cached bool
	// Dynamic marks a node that runs in every round of Iteration.
	Dynamic bool
	// Iteration is the innermost iteration whose rounds a dynamic node follows. For a static node
	// it is the one whose body holds it, if any.
	Iteration *Node
	// Of is the node that finishes what a combine began. It reads the combine directly, or through a
	// union whose inputs are all combines. Its Keys and Aggregates stay over the combine's input: the
	// partial rows of an aggregate have the keys in their first columns.
	Of       *Node
	Estimate Estimate
	// Memory is the share of a slot, from 0 to 1, that each task has for its tables, sorts and buffers.
	Memory float64

	Inputs []Channel
	// Broadcast holds the side inputs, which have names.
	Broadcast []Channel
	// Feedback is set on an iteration.
	Feedback *Feedback
	// Comparators holds, for each input, the keys that the strategy compares. The default post pass sets them.
	Comparators [][]Comparator
}

// Feedback holds the channels from an iteration's body to the iteration. One that it lacks is nil.
type Feedback struct {
	Next, Delta, UntilEmpty *Channel
}

// Comparator is a key as a runtime needs it.
type Comparator struct {
	Position   field.Col
	Type       field.Type
	Desc       bool
	NullsFirst bool
}

// Channels yields every channel into the node: inputs, side inputs, then feedback.
func (n *Node) Channels() iter.Seq[*Channel] {
	return func(yield func(*Channel) bool) {
		for i := range n.NumChannels() {
			if c := n.channel(i); c != nil && !yield(c) {
				return
			}
		}
	}
}

// NumChannels is an upper bound on the number of channels into the node.
func (n *Node) NumChannels() int {
	count := len(n.Inputs) + len(n.Broadcast)
	if n.Feedback != nil {
		count += 3
	}
	return count
}

func (n *Node) channel(i int) *Channel {
	if i < len(n.Inputs) {
		return &n.Inputs[i]
	}
	if i -= len(n.Inputs); i < len(n.Broadcast) {
		return &n.Broadcast[i]
	}
	return [...]*Channel{n.Feedback.Delta, n.Feedback.Next, n.Feedback.UntilEmpty}[i-len(n.Broadcast)]
}

// Builds reports whether the strategy stores an input before it reads the other.
func (n *Node) Builds(side int) bool {
	built, builds := n.Strategy.BuildSide()
	return builds && side == built
}

// FindsRanges reports whether the node is a sample or boundaries, which only serve a range channel.
func (n *Node) FindsRanges() bool { return n.Kind == plan.Sample || n.Kind == plan.Boundaries }

// Follows returns the iteration in whose every round the node runs, or nil.
func (n *Node) Follows() *Node {
	if n.Dynamic {
		return n.Iteration
	}
	return nil
}

// Initial returns the channel that fills a loop's head before the first round.
func (n *Node) Initial() *Channel {
	inputs := n.Iteration.Inputs
	if n.Kind == plan.SolutionSet {
		return &inputs[0]
	}
	return &inputs[len(inputs)-1]
}

// MaxRounds caps the rounds of nested loops, so that costs stay finite.
const MaxRounds = 1e100

// Rounds is how often the node is expected to run.
func (n *Node) Rounds() float64 {
	rounds := 1.0
	for ; n.Dynamic; n = n.Iteration {
		rounds *= float64(n.Iteration.ExpectedRounds())
	}
	return min(rounds, MaxRounds)
}

// Partial reports whether the node's rows come from combines, and are not yet finished.
func (n *Node) Partial() bool { return n.firstOrigin().Kind == plan.Combine }

// finisher returns the node for which partial rows were combined, or nil.
func (n *Node) finisher() *Node { return n.firstOrigin().Of }

// firstOrigin looks through unions to their first input.
func (n *Node) firstOrigin() *Node {
	for n.Kind == plan.Union {
		n = n.Inputs[0].From
	}
	return n
}
