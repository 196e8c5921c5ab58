package physical

import (
	"fmt"
	"slices"
	"sync"

	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

// Fault is a reason why a plan would give wrong rows or never end.
type Fault struct {
	Node *Node
	Text string
}

func (f *Fault) Error() string { return fmt.Sprintf("%s %q %s", f.Node.Kind, f.Node.ID, f.Text) }

// Verify derives every property afresh from the channels and strategies, and returns the first
// *Fault: a node that lacks the partitioning or order it needs, a hint that is not honoured, a static
// input that is not kept, or a cycle of waits.
func (p *OptimizedPlan) Verify() error {
	v := verifiers.Get().(*verifier)
	defer v.release()
	v.derive(p)
	if v.fault != nil {
		return v.fault
	}
	if cycle := p.CycleCutBy(nil); cycle != nil {
		first := cycle[0]
		return &Fault{first.Node, fmt.Sprintf("can deadlock: it waits for %q, and meanwhile stalls %q", first.For.ID, first.Fork.ID)}
	}
	return nil
}

// derive finds what holds of each node, up to the first fault.
func (v *verifier) derive(p *OptimizedPlan) {
	v.known = slices.Grow(v.known[:0], len(p.Nodes))[:len(p.Nodes)]
	// A head has what both its initial input and its feedback have. Assume the best, until that is stable.
	for v.weakened = true; v.weakened && v.fault == nil; {
		v.weakened = false
		for _, n := range p.Nodes {
			if v.node(n); v.fault != nil {
				break
			}
		}
	}
}

var verifiers = sync.Pool{New: func() any { return &verifier{assumed: map[*Node]*assumption{}} }}

type verifier struct {
	table props.Table
	lists slab.Slab[props.Partitioning]
	known []known // by index
	// assumed holds the properties of each loop's head, by its iteration.
	assumed  map[*Node]*assumption
	weakened bool
	fault    *Fault
	in       [2]known
	flow     props.Flow
	cols     []field.Col
}

// known is what holds of a data set.
type known struct {
	facts props.Facts
	// keyed holds every keyed partitioning that the rows have.
	keyed      []props.Partitioning
	ordering   props.Ordering
	replicated bool
	// total is the order of a sort that the rows come from one by one, and scrambled says that a channel lost it.
	total     field.Order
	scrambled bool
}

func (v *verifier) release() {
	v.table.Reset()
	v.lists.Reset()
	clear(v.known)
	clear(v.assumed)
	v.fault, v.in, v.flow = nil, [2]known{}, props.Flow{}
	verifiers.Put(v)
}

func (v *verifier) need(holds bool, n *Node, fault string) {
	if !holds && v.fault == nil {
		v.fault = &Fault{n, fault}
	}
}

func (v *verifier) node(n *Node) {
	v.checkChoices(n)
	v.checkRounds(n)
	for i := range n.Broadcast {
		v.deliver(n, &n.Broadcast[i], &v.in[0])
		v.need(v.in[0].replicated || n.Parallelism == 1, n, "has a side input that is not broadcast")
	}
	out := &v.known[n.Index]
	switch kind := n.Kind; {
	case v.fault != nil:
	case kind == plan.Union:
		v.union(n, out)
	case kind.Head():
		v.head(n, out)
	case kind.Iterates():
		v.iteration(n, out)
	default:
		v.operator(n, out)
	}
}

// checkChoices checks a node against its own definition.
func (v *verifier) checkChoices(n *Node) {
	probes := false
	for i := range n.Inputs {
		c := &n.Inputs[i]
		if c.From.Kind == plan.SolutionSet {
			probes = true
			v.need(c.Ship == plan.Forward && !c.Absorbs(), n, "moves the solution set")
		}
		if c.From.Kind == plan.Combine || c.From.Kind == plan.Union && c.From.Partial() {
			v.need(n.Kind == plan.Union || n.Kind == plan.Sample || n == c.From.finisher(), n, "reads rows that a combiner has not finished")
		}
	}
	v.need(slices.Contains(Strategies(n.Operator, probes), n.Strategy), n, "cannot run its strategy")
	v.need(n.Parallelism == 1 || n.Kind == plan.Combine || !n.Gathers(), n, "must end in one task")
	v.need(n.Kind != plan.Combine || n.Of.Combinable && len(n.Broadcast) == len(n.Of.Broadcast), n, "cannot combine for its target")
	if hints := n.Hints; hints != nil {
		for side := range min(len(n.Inputs), len(hints.Ship)) {
			v.need(hints.Ship[side] == 0 || hints.Ship[side] == n.Inputs[side].Ship, n, "does not ship as hinted")
		}
		v.need(hints.Strategy == 0 || hints.Strategy == n.Strategy, n, "does not run its hinted strategy")
		v.need(hints.Combine == 0 || !n.Combinable || (hints.Combine == plan.CombineNone) != n.Inputs[0].From.Partial(), n,
			"does not combine as hinted")
	}
}

// finisher returns the node for which partial rows were combined.
func (n *Node) finisher() *Node {
	for n.Kind == plan.Union {
		n = n.Inputs[0].From
	}
	return n.Of
}

// Follows returns the iteration in whose every round the node runs, or nil.
func (n *Node) Follows() *Node {
	if n.Dynamic {
		return n.Iteration
	}
	return nil
}

// checkRounds checks that whatever a node reads in every round is there in every round.
func (v *verifier) checkRounds(n *Node) {
	built, builds := n.Strategy.BuildSide()
	for i := range n.Inputs {
		inTable := n.Cached && builds && i == built
		v.checkKept(n, &n.Inputs[i], n.Follows(), inTable)
		v.need(!inTable || n.Inputs[i].From.Follows() != n.Follows(), n, "keeps a hash table of rows that change")
	}
	for i := range n.Broadcast {
		v.checkKept(n, &n.Broadcast[i], n.Follows(), false)
	}
}

func (v *verifier) checkKept(n *Node, c *Channel, loop *Node, inTable bool) {
	if c.From.Follows() == loop {
		v.need(c.Temp != Cache, n, "caches rows that change")
	} else {
		v.need(loop != nil, n, "runs once, but reads what changes in every round")
		v.need(c.Temp == Cache || inTable || c.From.Kind == plan.SolutionSet, n, "has a static input that is not cached")
	}
}

// deliver sets what holds of a channel's rows at its reader.
func (v *verifier) deliver(n *Node, c *Channel, in *known) {
	*in = v.known[c.From.Index]
	if c.Ship == plan.Forward {
		v.need(c.From.Parallelism == n.Parallelism, n, "has a forward channel from another number of tasks")
	} else {
		v.need(!in.replicated, n, "ships replicated rows, which duplicates them")
		v.need(c.Ship.Keyed() == (len(c.Keys) > 0), n, "has a channel whose keys do not suit its ship strategy")
		v.need((c.Ship == plan.Range) == (c.Boundaries != nil), n, "has a range channel without boundaries")
		in.replicated, in.ordering, in.keyed = c.Ship == plan.Broadcast && n.Parallelism > 1, props.Ordering{}, nil
		if c.Ship == plan.Range {
			in.keyed = v.lists.Append(nil, v.table.Range(&in.facts, c.Keys, int32(n.Parallelism)))
		} else if c.Ship.Keyed() {
			v.cols = v.cols[:0]
			for _, key := range c.Keys {
				v.cols = append(v.cols, key.Col)
			}
			in.keyed = v.lists.Append(nil, v.table.Shuffle(&in.facts, v.cols, c.Partitioner, int32(n.Parallelism)))
		}
	}
	if c.Local != NoLocal {
		in.ordering = props.Sorted(&in.facts, c.Order)
	}
}
