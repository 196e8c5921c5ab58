package flink

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// sharing says, by node, where work is shared.
type sharing struct {
	// forks marks each node whose view has several readers.
	forks []bool
	// afterFork also marks all that read such a node, directly or not.
	afterFork []bool
}

func sharingOf(p *physical.OptimizedPlan) sharing {
	s := sharing{make([]bool, len(p.Nodes)), make([]bool, len(p.Nodes))}
	read := make([]bool, len(p.Nodes))
	for _, n := range p.Nodes {
		for _, c := range n.Inputs {
			if view := viewOf(c.From).Index; !leftToFlink(n) {
				s.forks[view], read[view] = read[view], true
			}
		}
	}
	for _, n := range p.Nodes {
		s.afterFork[n.Index] = s.forks[n.Index]
		for _, c := range n.Inputs {
			s.afterFork[n.Index] = s.afterFork[n.Index] || s.afterFork[c.From.Index]
		}
	}
	return s
}

// leftToFlink reports whether a node only prepares or moves rows, and so has no view.
func leftToFlink(n *physical.Node) bool {
	return n.FindsRanges() || n.Kind == plan.Combine || n.Kind == plan.Partition
}

// viewOf returns the node whose view stands for n.
func viewOf(n *physical.Node) *physical.Node {
	for leftToFlink(n) {
		n = n.Inputs[0].From
	}
	return n
}

// share gives a view a sink that discards its rows. Flink computes a view once only where different sinks
// reach it, and else plans it anew for each reader.
func (t *translator) share(n *physical.Node) {
	sink := ownName(n.ID, "shared")
	t.statements = append(t.statements, "CREATE TEMPORARY TABLE "+sink+" (unused INT) WITH ('connector' = 'blackhole')")
	t.inserts = append(t.inserts, "INSERT INTO "+sink+" SELECT 0 FROM "+t.relations[n.Index].name)
}
