package search

import (
	"math/bits"
	"slices"

	"github.com/dagc/dagc/internal/dag"
)

// candidate is a row in the making, with the step that would lead to it.
type candidate struct {
	row
	move    int32
	shipped [2]bool
}

// reading says where a node finds the states of its inputs in a frontier.
type reading struct {
	// slot is each input's place among the open outputs, or -1 where its state is settled, as in have.
	slot [2]int
	have [2]set
	// closing holds the slots of the outputs that nobody reads afterwards, the highest first.
	closing [2]int
	closes  int
}

func (s *Search) readingOf(f *frontier, n *dag.Node) reading {
	r := reading{slot: [2]int{-1, -1}}
	reads := int32(1)
	if len(n.Inputs) == 2 && n.Inputs[0].From == n.Inputs[1].From {
		reads = 2
	}
	for side := range n.Inputs {
		from := n.Inputs[side].From
		out := &s.outputs[from.ID]
		r.have[side] = out.alive
		if out.frontier == nil {
			continue
		}
		r.slot[side] = slices.Index(f.open, from)
		if out.unread == reads && !slices.Contains(r.closing[:r.closes], r.slot[side]) {
			r.closing[r.closes] = r.slot[side]
			r.closes++
		}
	}
	if r.closes == 2 && r.closing[0] < r.closing[1] {
		r.closing[0], r.closing[1] = r.closing[1], r.closing[0]
	}
	return r
}

// extend finds the cheapest candidates that the node's moves lead to, and reports whether there are any.
// If so, it opens and closes the frontier's outputs to match them, and prune must follow.
func (s *Search) extend(f *frontier, n *dag.Node, first int) bool {
	in := s.readingOf(f, n)
	s.tryMoves(f, n, first, &in)
	if len(s.candidates) == 0 {
		return false
	}
	s.consume(n)
	for _, at := range in.closing[:in.closes] {
		f.open = slices.Delete(f.open, at, at+1)
	}
	if n.Readers > 0 {
		f.open = append(f.open, n)
		s.outputs[n.ID].frontier = f
	}
	return true
}

// tryMoves tries each move on each row, and keeps the cheapest candidate for each code.
func (s *Search) tryMoves(f *frontier, n *dag.Node, first int, in *reading) {
	slot, have, closing := in.slot, in.have, in.closing[:in.closes]
	size := bits.Len(uint(2 * len(f.rows) * len(s.current.states)))
	s.buckets = slices.Grow(s.buckets[:0], 1<<size)[:1<<size]
	clear(s.buckets)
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

// keepCheaper enters a candidate in the hash table s.buckets, whose size is 2 to the given power.
func (s *Search) keepCheaper(next candidate, size int) {
	for at := int(uint64(next.code) * 0x9e3779b97f4a7c15 >> (64 - size)); ; at = (at + 1) & (len(s.buckets) - 1) {
		if s.buckets[at] == 0 {
			s.candidates = append(s.candidates, next)
			s.buckets[at] = int32(len(s.candidates))
			return
		}
		if rival := &s.candidates[s.buckets[at]-1]; rival.code == next.code {
			if next.cost < rival.cost {
				*rival = next
			}
			return
		}
	}
}
