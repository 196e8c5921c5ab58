package edit

import (
	"slices"

	"github.com/dagc/dagc/plan"
)

// Usage says how a node is tied into its program, and so what a rule may do with it.
type Usage struct {
	// Readers counts the channels out of the node.
	Readers int32
	// Pinned marks a node that no rule may move or drop.
	Pinned bool
	// FedBack marks a node that a loop names as its next, delta or until_empty.
	FedBack bool
}

// Private reports whether the node may be changed to suit its one reader.
func (u Usage) Private() bool { return u.Readers == 1 && !u.Pinned && !u.FedBack }

// UsageOf returns the usage of each of a program's nodes.
func UsageOf(p *plan.Program) []Usage {
	usage := make([]Usage, len(p.Nodes))
	// A hint that forbids shipping may rely on how anything before it has left the rows.
	reliedOn := make([]bool, len(p.Nodes))
	var reads []plan.Ref
	for i := range slices.Backward(p.Nodes) {
		n := &p.Nodes[i]
		usage[i].Pinned = reliedOn[i] || n.Hints != nil || n.OwnParallelism
		for side, in := range n.Inputs {
			keyed := side < 2 && (n.Keys[side] != nil || n.SortBy[side] != nil)
			reliedOn[in] = reliedOn[in] || reliedOn[i] || (keyed && n.Hints != nil && n.Hints.Ship[side] == plan.Forward)
		}
		reads = AppendReads(reads[:0], n)
		for k, ref := range reads {
			usage[ref].Readers++
			if n.Loop != nil && k >= len(n.Inputs) {
				usage[ref].FedBack, reliedOn[ref] = true, reliedOn[ref] || reliedOn[i]
			}
		}
	}
	// The join that meets a replicated source or a solution set is the one place where they may be read.
	restricted := make([]bool, len(p.Nodes))
	for i := range p.Nodes {
		n := &p.Nodes[i]
		meets := slices.ContainsFunc(n.Inputs, func(in plan.Ref) bool { return restricted[in] })
		restricted[i] = n.Kind == plan.SolutionSet || (n.Layout != nil && n.Layout.Replicated) || (meets && n.Kind.RecordWise())
		usage[i].Pinned = usage[i].Pinned || restricted[i] || meets
	}
	return usage
}

// AppendReads appends all that a node reads: its inputs, its side inputs, then what its loop feeds back.
func AppendReads(list []plan.Ref, n *plan.Node) []plan.Ref {
	list = append(list, n.Inputs...)
	for _, side := range n.Broadcast {
		list = append(list, side.From)
	}
	if n.Loop != nil {
		for _, ref := range [...]plan.Ref{n.Loop.Delta, n.Loop.Next, n.Loop.UntilEmpty} {
			if ref != plan.NoRef {
				list = append(list, ref)
			}
		}
	}
	return list
}
