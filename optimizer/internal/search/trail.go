package search

import (
	"github.com/dagc/dagc/plan"
)

// step is one node's choice on the way to a candidate. Steps form a tree, from the last choice back.
type step struct {
	// before holds the earlier steps, counted from 1.
	before [2]int32
	// move is a place in Search.moves, or noMove where the step only joins two trees.
	move    int32
	shipped [2]bool
}

const noMove = -1

// commit makes final all the choices that led to a step.
func (s *Search) commit(last int32) {
	s.pending = append(s.pending[:0], last)
	for len(s.pending) > 0 {
		at := s.pending[len(s.pending)-1]
		s.pending = s.pending[:len(s.pending)-1]
		if at == 0 {
			continue
		}
		taken := s.trail[at-1]
		s.pending = append(s.pending, taken.before[0], taken.before[1])
		if taken.move != noMove {
			s.apply(taken)
		}
	}
}

// apply writes a choice into the graph.
func (s *Search) apply(taken step) {
	m := &s.moves[taken.move]
	n := s.g.Nodes[m.node]
	n.Partitioning = s.outputs[m.node].states[m.out]
	for side := range n.Inputs {
		edge, in := &n.Inputs[side], &m.in[side]
		edge.Ship, edge.Combine = plan.Forward, in.combineStaying
		if taken.shipped[side] {
			edge.Ship, edge.Combine, edge.To = in.to.Scheme.Ship(), in.combineShipping, in.to
		}
	}
}
