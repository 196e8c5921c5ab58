package search

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
)

// A frontier holds the candidates for one connected part of what is planned so far: a row for each
// combination of states of its open outputs, which are those that some reader has yet to be planned for.
// An output is forgotten once its last reader is, so rows that differ only there merge. That is variable
// elimination, and it is exact for as long as the rows fit the search's width.
type frontier struct {
	open []*dag.Node
	rows []row
}

type row struct {
	code code
	cost float64
	// last is the latest step, counted from 1.
	last int32
}

// code packs the state of each open output, by its slot in frontier.open.
type code uint64

const (
	stateBits = 5
	maxOpen   = 64 / stateBits
)

func (c code) state(slot int) int { return int(c>>(stateBits*slot)) & (maxStates - 1) }

func (c code) without(slot int) code {
	low := code(1)<<(stateBits*slot) - 1
	return c&low | c>>stateBits&^low
}

func (s *Search) newFrontier() *frontier {
	if len(s.spare) == 0 {
		s.spare = append(s.spare, &frontier{})
	}
	f := s.spare[len(s.spare)-1]
	s.spare = s.spare[:len(s.spare)-1]
	f.open, f.rows = f.open[:0], append(f.rows[:0], row{})
	s.inUse++
	return f
}

func (s *Search) release(f *frontier) {
	s.spare = append(s.spare, f)
	s.inUse--
}

func (s *Search) frontierOf(n *dag.Node, side int) *frontier {
	if side >= len(n.Inputs) {
		return nil
	}
	return s.outputs[n.Inputs[side].From.ID].frontier
}

// productWidths is how many times its width a frontier may have between multiply and prune.
const productWidths = 8

// frontierFor returns one frontier for all undecided inputs of a node, with a slot to spare, or nil.
func (s *Search) frontierFor(n *dag.Node) *frontier {
	for {
		a, b := s.frontierOf(n, 0), s.frontierOf(n, 1)
		if a == nil || b != nil && len(b.open) > len(a.open) {
			a, b = b, a
		}
		switch {
		case a == nil:
			return nil
		case b == nil || a == b:
			if len(a.open) < maxOpen {
				return a
			}
			s.fixLeast(a)
		case len(a.open)+len(b.open) >= maxOpen:
			s.fixLeast(a)
		case len(a.rows)*len(b.rows) > productWidths*s.width:
			if len(b.rows) > len(a.rows) {
				a = b
			}
			s.trim(a, len(a.rows)/2)
			s.forgetSettled(a)
		default:
			s.multiply(a, b)
			return a
		}
	}
}

// multiply merges b into a, with a row for each pair of their rows.
func (s *Search) multiply(a, b *frontier) {
	count, shift := len(a.rows), stateBits*len(a.open)
	for _, x := range a.rows[:count] {
		for _, y := range b.rows {
			s.trail = append(s.trail, step{before: [2]int32{x.last, y.last}, move: noMove})
			a.rows = append(a.rows, row{x.code | y.code<<shift, x.cost + y.cost, int32(len(s.trail))})
		}
	}
	a.rows = slices.Delete(a.rows, 0, count)
	for _, n := range b.open {
		a.open = append(a.open, n)
		s.outputs[n.ID].frontier = a
	}
	s.release(b)
}
