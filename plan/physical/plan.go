// Package physical holds the OptimizedPlan: nodes with their strategies, and the channels between them.
package physical

import (
	"slices"

	"github.com/dagc/dagc/plan"
)

// OptimizedPlan says how to run a program. It stands alone: nothing in it needs the program's text.
type OptimizedPlan struct {
	Name    string
	Mode    plan.ExecutionMode
	Cluster plan.Cluster
	Cost    Cost
	// Nodes holds each node after all that it reads.
	Nodes []*Node
	// Rewrites lists the rules that changed the program, in the order they fired.
	Rewrites []Rewrite
	// Bounded reports that a search ran out of steps, so that a cheaper plan may exist.
	Bounded bool

	// Dir is the folder that paths are relative to. It is not saved.
	Dir string
}

// Clone returns a plan whose nodes and channels can be changed without changing p. The two share their operators.
func (p *OptimizedPlan) Clone() *OptimizedPlan {
	clone, nodes := *p, make([]Node, len(p.Nodes))
	twin := func(n *Node) *Node {
		if n == nil {
			return nil
		}
		return &nodes[n.Index]
	}
	copied := func(c *Channel) *Channel {
		if c == nil {
			return nil
		}
		return new(*c)
	}
	clone.Nodes = make([]*Node, len(nodes))
	for i, original := range p.Nodes {
		n := twin(original)
		*n = *original
		n.Iteration, n.Of, n.Inputs, n.Broadcast = twin(n.Iteration), twin(n.Of), slices.Clone(n.Inputs), slices.Clone(n.Broadcast)
		if f := n.Feedback; f != nil {
			n.Feedback = &Feedback{copied(f.Next), copied(f.Delta), copied(f.UntilEmpty)}
		}
		for c := range n.Channels() {
			c.From, c.Boundaries = twin(c.From), twin(c.Boundaries)
		}
		clone.Nodes[i] = n
	}
	return &clone
}

// Guesses reports whether any of the plan's sizes is unknown.
func (p *OptimizedPlan) Guesses() bool {
	return slices.ContainsFunc(p.Nodes, func(n *Node) bool { return !n.Estimate.Known() })
}

// Rewrite records one use of a rule.
type Rewrite struct {
	Rule string
	// Nodes holds the ids of the operators that it touched, some of which may be gone.
	Nodes []string
	// Note says what it did, for a person.
	Note string
}

// Cost is ordered by Network, then Disk, both in bytes, then CPU.
type Cost struct {
	Network, Disk, CPU float64
}

// Plus adds two costs.
func (c Cost) Plus(other Cost) Cost {
	return Cost{c.Network + other.Network, c.Disk + other.Disk, c.CPU + other.CPU}
}

// Less is the one total order on costs.
func (c Cost) Less(other Cost) bool {
	if c.Network != other.Network {
		return c.Network < other.Network
	}
	if c.Disk != other.Disk {
		return c.Disk < other.Disk
	}
	return c.CPU < other.CPU
}
