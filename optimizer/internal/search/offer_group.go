package search

import (
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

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
		cost := s.combinedCost(o.Node, in.From, tasks, plain.to)
		saves := cost < plain.shipCost*(1-4*nudge)
		// Where the number of groups is only a guess, a combiner that seems to save nothing well may.
		maySave := cost <= plain.shipCost && o.Estimate.Basis <= physical.Assumed
		if forced || saves || maySave {
			a.shipCost, a.combineShipping = cost, true
		}
		a.ship = states
		s.addSided(0, to, a, arrival{})
	}
}
