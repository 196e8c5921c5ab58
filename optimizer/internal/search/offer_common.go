package search

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/props"
)

// offerCommon lists the moves of a union or a loop's head: any partitioning that is wanted or at
// hand, which all that flows into it must then have.
func (s *Search) offerCommon() {
	o := &s.offer
	o.tried = o.tried[:0]
	s.tryCommon(props.Anyhow(o.Tasks))
	for _, want := range o.Wants {
		if !want.Few || o.Rigid && o.Role == dag.Unite {
			s.tryCommon(want.Partitioning)
		}
	}
	// A union does no work, so it may as well run where its inputs are.
	anywhere := o.Role == dag.Unite && !o.Written.OwnParallelism
	for side := range o.Inputs {
		in := &o.in[side]
		for i := range in.shippable.all {
			state := in.states[i]
			// An unknown partitioning cannot be restored, so it may prove a dead end. A last try does without.
			risky := state.Scheme == props.Unknown && s.lastTry
			if risky || !anywhere && state.Tasks != o.Tasks {
				continue
			}
			s.tryCommon(s.down(side, state))
			if state.Keyed() && o.In[side].HasEqual() {
				s.tryEqualFields(side, state)
			}
		}
	}
}

// tryEqualFields lists the other ways to carry an input's partitioning on, by fields that are equal in it alone.
func (s *Search) tryEqualFields(side int, state props.Partitioning) {
	o := &s.offer
	for _, want := range o.Wants {
		if up, _ := s.table.Up(&o.Flow, side, want.Partitioning); up.Keys == state.Keys {
			s.tryCommon(props.Partitioning{Scheme: state.Scheme, Tasks: state.Tasks, Func: state.Func, Keys: want.Keys})
		}
	}
}

// tryCommon leaves out ranges, since those that were cut apart from each other do not match.
func (s *Search) tryCommon(out props.Partitioning) {
	if out.Scheme != props.Ranged && s.offer.firstTry(out) {
		s.offerExactly(out)
	}
}

// offerExactly lists the move that gives the output a partitioning by giving it to every input.
func (s *Search) offerExactly(out props.Partitioning) {
	o := &s.offer
	var in [2]arrival
	for side := range o.Inputs {
		need, _ := s.table.Up(&o.Flow, side, out)
		switch {
		case out.Partial && o.in[side].From.Helper != dag.Inner:
			in[side] = s.arrivePartial(side, need)
		case o.Op.Method == plan.Rebalance:
			in[side] = s.arrive(side, 0, need)
		default:
			in[side] = s.arrive(side, s.having(side, need), need)
		}
		if !in[side].possible() {
			return
		}
	}
	s.add(out).in = in
}

// arrivePartial returns how an input of a union is combined for the union's reader, and then shipped.
func (s *Search) arrivePartial(side int, to props.Partitioning) arrival {
	from := s.offer.in[side].From
	to.Partial = false
	a := s.arrive(side, s.having(side, to), to)
	a.combineStaying, a.combineShipping = true, true
	a.stayCost = nudge
	a.shipCost = s.combinedCost(s.offer.Finisher, from, from.Tasks, a.to)
	return a
}

// offerFeedback lists the moves of an iteration: its `next` must come back as the head was assumed to be.
func (s *Search) offerFeedback() {
	o := &s.offer
	head := &o.in[0]
	for i := range head.alive.all {
		assumed, first := head.states[i], len(s.moves)
		need, _ := s.table.Up(&o.Flow, 1, assumed)
		switch back := s.arrive(1, s.having(1, need), need); {
		case o.Op.Kind == plan.DeltaIteration:
			s.add(o.Exact).in[1] = back
		case assumed.Keyed():
			s.add(s.down(0, assumed)).in[1] = back
		default:
			// The result has whatever the last round left, even if the head could not count on it.
			s.passThrough(1, arrival{})
		}
		for at := first; at < len(s.moves); at++ {
			s.moves[at].in[0].stay = 1 << i
		}
	}
}
