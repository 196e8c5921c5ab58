package search

import (
	"math/bits"
	"slices"

	"github.com/dagc/dagc/optimizer/dag"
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
	s.open++
	return f
}

func (s *Search) release(f *frontier) {
	s.spare = append(s.spare, f)
	s.open--
}

func (s *Search) frontierOf(n *dag.Node, side int) *frontier {
	if side >= len(n.Inputs) {
		return nil
	}
	return s.outputs[n.Inputs[side].From.ID].frontier
}

// gather returns one frontier for all undecided inputs of a node, with a slot to spare, or nil.
func (s *Search) gather(n *dag.Node) *frontier {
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
		case len(a.rows)*len(b.rows) > 8*s.width:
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

// multiply gives a a row for each pair of its own and b's.
func (s *Search) multiply(a, b *frontier) {
	count, shift := len(a.rows), stateBits*len(a.open)
	for _, x := range a.rows[:count] {
		for _, y := range b.rows {
			s.trail = append(s.trail, step{before: [2]int32{x.last, y.last}, move: -1})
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

// candidate is a row in the making, with the step that would lead to it.
type candidate struct {
	row
	move    int32
	shipped [2]bool
}

// extend replaces the rows by the cheapest that the node's moves lead to, if there are any.
func (s *Search) extend(f *frontier, n *dag.Node, first int) bool {
	slot, closing := [2]int{-1, -1}, make([]int, 0, 2)
	var have [2]set
	for side := range n.Inputs {
		from := n.Inputs[side].From
		out, reads := &s.outputs[from.ID], int32(1)
		if have[side] = out.alive; out.frontier == nil {
			continue
		}
		if len(n.Inputs) == 2 && n.Inputs[1-side].From == from {
			reads = 2
		}
		if slot[side] = slices.Index(f.open, from); out.unread == reads && !slices.Contains(closing, slot[side]) {
			closing = append(closing, slot[side])
		}
	}
	if len(closing) == 2 && closing[0] < closing[1] {
		closing[0], closing[1] = closing[1], closing[0]
	}
	s.weigh(f, n, first, slot, have, closing)
	if len(s.candidates) == 0 {
		return false
	}
	s.consume(n)
	for _, at := range closing {
		f.open = slices.Delete(f.open, at, at+1)
	}
	if n.Readers > 0 {
		f.open = append(f.open, n)
		s.outputs[n.ID].frontier = f
	}
	return true
}

// weigh tries each move on each row, and keeps the cheapest candidate for each code.
func (s *Search) weigh(f *frontier, n *dag.Node, first int, slot [2]int, have [2]set, closing []int) {
	size := bits.Len(uint(2 * len(f.rows) * len(s.offer.states)))
	s.slots = slices.Grow(s.slots[:0], 1<<size)[:1<<size]
	clear(s.slots)
	s.candidates = s.candidates[:0]
	moves, shift := s.moves[first:], stateBits*(len(f.open)-len(closing))
	s.Steps += len(f.rows) * len(moves)
	for _, r := range f.rows {
		for side, at := range slot {
			if at >= 0 {
				have[side] = 1 << r.code.state(at)
			}
		}
		for _, at := range closing {
			r.code = r.code.without(at)
		}
		for i := range moves {
			cost, shipped, ok := moves[i].price(have)
			if !ok {
				continue
			}
			next := candidate{row{r.code, r.cost + cost, r.last}, int32(first + i), shipped}
			if n.Readers > 0 {
				next.code |= code(moves[i].out) << shift
			}
			s.keepCheaper(next, size)
		}
	}
}

// keepCheaper enters a candidate in the hash table s.slots, whose size is 2 to the given power.
func (s *Search) keepCheaper(next candidate, size int) {
	for at := int(uint64(next.code) * 0x9e3779b97f4a7c15 >> (64 - size)); ; at = (at + 1) & (len(s.slots) - 1) {
		if s.slots[at] == 0 {
			s.candidates = append(s.candidates, next)
			s.slots[at] = int32(len(s.candidates))
			return
		}
		if rival := &s.candidates[s.slots[at]-1]; rival.code == next.code {
			if next.cost < rival.cost {
				*rival = next
			}
			return
		}
	}
}
