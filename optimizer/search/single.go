package search

import (
	"slices"

	"github.com/dagc/dagc/optimizer/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

// offerPass lists the moves of a node that takes its rows wherever they are.
func (s *Search) offerPass() {
	o := &s.offer
	in := &o.in[0]
	if o.Helper == dag.Share {
		if in.local != in.alive {
			s.add(props.Anyhow(o.Tasks)).in[0] = s.arrive(0, 0, props.Anyhow(o.Tasks))
		}
		in.local = in.alive
	}
	if single := s.havingIf(o.MayStay && o.Tasks > 1 && in.Hint <= plan.Forward, props.Anyhow(1)); single != 0 {
		s.add(props.Anyhow(1)).in[0] = arrival{stay: single, stayCost: sideBytes(o.Node, 1) - sideBytes(o.Node, o.Tasks)}
		if o.Pinned {
			in.shippable &^= single
		}
	}
	if o.Sorted == nil {
		s.passThrough(0, arrival{})
		return
	}
	// A sort's order can only be carried to other tasks by its keys.
	s.stayThrough(0, in.local, arrival{})
	if in.shippable&^in.local != 0 && o.Sorted.Order != nil || in.Hint == plan.Range && o.Sorted.Order != nil {
		to := s.table.Range(o.In[0], o.Sorted.Order, o.Tasks)
		s.add(s.down(0, to)).in[0] = s.arrive(0, 0, to)
	}
}

func (s *Search) havingIf(condition bool, p props.Partitioning) set {
	if !condition {
		return 0
	}
	return s.having(0, p)
}

// passThrough lists the moves in which one input keeps its partitioning or gets one for later readers.
// other is how the second input arrives, if there is one.
func (s *Search) passThrough(side int, other arrival) {
	o := &s.offer
	in := &o.in[side]
	stay := in.local
	if !in.From.Replicated {
		stay &= in.shippable | s.solutionStates(side)
	}
	s.stayThrough(side, stay, other)
	mustShip := in.shippable&^stay != 0 || in.Hint > plan.Forward
	if mustShip && (in.Hint != plan.Broadcast || o.Tasks == 1 && o.Role == dag.Pair) {
		to := props.Anyhow(o.Tasks)
		if in.Hint.Keyed() {
			to = s.target(side)
		}
		s.addSided(side, to, s.arrive(side, 0, to), other)
	}
	if o.Pinned {
		// Only a change in the number of tasks undoes the arrangement anyway.
		in.shippable &^= stay
	}
	s.shuffleEarly(side, other, mustShip)
}

func (s *Search) solutionStates(side int) set {
	if in := &s.offer.in[side]; in.From.Op.Kind == plan.SolutionSet {
		return in.alive
	}
	return 0
}

// stayThrough lists a move for each output that forwarding some of an input's states gives.
func (s *Search) stayThrough(side int, states set, other arrival) {
	in := &s.offer.in[side]
	if in.Hint > plan.Forward {
		return
	}
	first := len(s.moves)
next:
	for i := range states.all {
		out := s.down(side, in.states[i])
		for at := first; at < len(s.moves); at++ {
			if m := &s.moves[at]; s.offer.states[m.out] == out {
				m.in[side].stay |= 1 << i
				continue next
			}
		}
		m := s.add(out)
		m.in[side].stay, m.in[1-side] = 1<<i, other
	}
}

// shuffleEarly lists the shuffles that later readers want, where it may be cheaper to do them here.
func (s *Search) shuffleEarly(side int, other arrival, shipsAnyway bool) {
	o := &s.offer
	in := &o.in[side]
	pays := shipsAnyway || o.Rigid || s.Noise != nil || in.From.Shipped() < float64(o.Readers)*o.Shipped()
	if !pays || in.Hint != 0 {
		return
	}
	for _, want := range o.Wants {
		to, whole := s.table.Up(&o.Flow, side, want.Partitioning)
		if !whole && (to.Keys == 0 || to.Scheme != props.Hashed) || !o.Rigid && (want.Few || in.From.Idles(s.table, to)) {
			continue
		}
		if to.Scheme == props.Ranged && o.Role == dag.Close {
			continue // nothing samples a feedback channel
		}
		early := s.arrive(side, 0, to)
		early.shipCost += early.shipCost * nudge
		s.addSided(side, to, early, other)
	}
}

func (s *Search) addSided(side int, to props.Partitioning, own, other arrival) {
	if own.possible() {
		m := s.add(s.down(side, to))
		m.in[side], m.in[1-side] = own, other
	}
}

// tooCoarse reports whether a partitioning leaves tasks idle that one on all of the node's keys would not.
func (s *Search) tooCoarse(side int, p props.Partitioning) bool {
	in, keys := &s.offer.in[side], s.offer.Op.Keys[side]
	if !p.Keyed() || in.Hint == plan.Forward || !in.From.Idles(s.table, p) || s.table.Subset(s.table.Classes(&in.From.Out, keys), p.Keys) {
		return false
	}
	finest := in.From.Estimate.Distinct(keys)
	return !finest.Known || finest.Value > in.From.Estimate.Distinct(s.table.Cols(p.Keys)).Value
}

// target is the partitioning that the node would ask of an input for its own sake, under its hint.
func (s *Search) target(side int) props.Partitioning {
	o := &s.offer
	keys, facts := o.Op.Keys[side], o.In[side]
	switch hint := o.in[side].Hint; {
	case hint == plan.Broadcast && o.Role == dag.Pair || hint == plan.Rebalance:
		return props.Partitioning{Scheme: props.SchemeOf(hint), Tasks: o.Tasks}
	case hint == plan.Range && o.Op.Partitioner == "":
		if len(keys) == 0 {
			return s.table.Range(facts, o.Op.SortBy[side], o.Tasks)
		}
		return s.table.Range(facts, field.Ascending(keys), o.Tasks)
	default:
		return s.table.Shuffle(facts, keys, o.Op.Partitioner, o.Tasks)
	}
}

// offerGroup lists the moves of a node that needs equal keys in one task.
func (s *Search) offerGroup() {
	o := &s.offer
	in, keys, own := &o.in[0], o.Op.Keys[0], s.target(0)
	free := o.Op.Partitioner == ""
	forced := o.MayCombine && o.Hints().Combine != 0
	unique := free && o.In[0].UniqueOn(keys)

	first := len(s.moves)
	var stay set
	for i := range in.local.all {
		state := in.states[i]
		state.Partial = false
		grouped := state == own || o.Tasks == 1 || free && s.table.Groups(state, o.In[0], keys) && !s.tooCoarse(0, state)
		// A combiner keeps no partitioning but on its keys.
		if grouped || unique && (!forced || !state.Keyed()) {
			stay |= 1 << i
		}
	}
	s.stayThrough(0, stay, arrival{})
	for i := first; i < len(s.moves); i++ {
		s.moves[i].in[0].combineStaying = forced
	}
	if own.Keyed() || unique || o.Tasks == 1 {
		s.shipToGroup(own, forced)
	}
	if o.MayCombine && !forced && o.In[0].HasEqual() {
		s.groupOnEqualFields(stay)
	}
	if unique && !forced {
		s.shuffleEarly(0, arrival{}, false)
	} else if free {
		o.tried = append(o.tried[:0], own)
		for _, want := range o.Wants {
			if to, usable := s.table.UpAmong(&o.Flow, 0, want.Partitioning); usable && s.worthTrying(0, to, want.Few) {
				s.shipToGroup(to, forced)
			}
		}
	}
}

// groupOnEqualFields lists the moves that keep a partitioning on a field which only equals a key.
// They hold because no combiner comes between.
func (s *Search) groupOnEqualFields(stay set) {
	o := &s.offer
	for _, want := range o.Wants {
		if need, whole := s.table.Up(&o.Flow, 0, want.Partitioning); whole && want.Keyed() {
			in := s.arrive(0, stay&s.having(0, need), need)
			if o.Op.Partitioner != "" || want.Few || !s.table.Groups(need, o.In[0], o.Op.Keys[0]) || s.tooCoarse(0, need) {
				in.ship = 0
			}
			s.add(want.Partitioning).in[0] = in
		}
	}
}

// worthTrying reports whether a shuffle on some of the keys is new, and keeps the tasks busy.
func (s *Search) worthTrying(side int, to props.Partitioning, few bool) bool {
	o := &s.offer
	if slices.Contains(o.tried, to) {
		return false
	}
	o.tried = append(o.tried, to)
	if few && !o.Rigid && len(s.table.Cols(to.Keys)) < len(o.Op.Keys[side]) {
		return false
	}
	return o.Rigid || !s.tooCoarse(side, to)
}

// shipToGroup lists the move that ships to a grouping, with a combiner where that saves bytes.
func (s *Search) shipToGroup(to props.Partitioning, forced bool) {
	o := &s.offer
	in, plain := &o.in[0], s.arrive(0, 0, to)
	if to.Scheme == props.Ranged {
		plain.shipCost += plain.shipCost * nudge
	}
	if !o.MayCombine {
		s.addSided(0, to, plain, arrival{})
		return
	}
	for tasks, states := range in.byTasks(plain.ship) {
		a := plain
		cost := s.shipCost(s.combined(o.Node, in.From, tasks), plain.to)
		// Where the number of groups is only a guess, a combiner that seems to save nothing well may.
		if forced || cost < plain.shipCost*(1-4*nudge) || cost <= plain.shipCost && o.Estimate.Basis <= physical.Assumed {
			a.shipCost, a.combineShipping = cost, true
		}
		a.ship = states
		s.addSided(0, to, a, arrival{})
	}
}
