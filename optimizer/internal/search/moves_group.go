package search

import (
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

// listGroupMoves lists the moves of a node that needs equal keys in one task.
func (s *Search) listGroupMoves() {
	n := &s.current
	in, keys, own := &n.in[0], n.Op.Keys[0], s.target(0)
	free := n.Op.Partitioner == ""
	forced := n.MayCombine && n.Hints().Combine != 0
	unique := free && n.In[0].UniqueOn(keys)

	first := len(s.moves)
	var stay set
	for i := range in.local.all {
		state := in.states[i]
		state.Partial = false
		grouped := state == own || n.Tasks == 1 || free && s.table.Groups(state, n.In[0], keys) && !s.tooCoarse(0, state)
		// A combiner keeps no partitioning but on its keys.
		if grouped || unique && (!forced || !state.Keyed()) {
			stay |= 1 << i
		}
	}
	s.stayThrough(0, stay, arrival{})
	for i := first; i < len(s.moves); i++ {
		s.moves[i].in[0].combineStaying = forced
	}
	if own.Keyed() || unique || n.Tasks == 1 {
		s.shipToGroup(own, forced)
	}
	if n.MayCombine && !forced && n.In[0].HasEqual() {
		s.groupOnEqualFields(stay)
	}
	if unique && !forced {
		s.shuffleEarly(0, arrival{}, false)
	} else if free {
		n.tried = append(n.tried[:0], own)
		for _, want := range n.Wants {
			if to, usable := s.table.UpAmong(&n.Flow, 0, want.Partitioning); usable && s.worthTrying(0, to, want.TooFewKeys) {
				s.shipToGroup(to, forced)
			}
		}
	}
}

// groupOnEqualFields lists the moves that keep a partitioning on a field which only equals a key.
// They hold because no combiner comes between.
func (s *Search) groupOnEqualFields(stay set) {
	n := &s.current
	for _, want := range n.Wants {
		if need, whole := s.table.Up(&n.Flow, 0, want.Partitioning); whole && want.Keyed() {
			in := s.arrive(0, stay&s.having(0, need), need)
			if n.Op.Partitioner != "" || want.TooFewKeys || !s.table.Groups(need, n.In[0], n.Op.Keys[0]) || s.tooCoarse(0, need) {
				in.ship = 0
			}
			s.add(want.Partitioning).in[0] = in
		}
	}
}

// shipToGroup lists the move that ships to a grouping, with a combiner where that saves bytes.
func (s *Search) shipToGroup(to props.Partitioning, forced bool) {
	n := &s.current
	in, plain := &n.in[0], s.arrive(0, 0, to)
	if to.Scheme == props.Ranged {
		plain.shipCost += plain.shipCost * tieBreak
	}
	if !n.MayCombine {
		s.addSided(0, to, plain, arrival{})
		return
	}
	for tasks, states := range in.byTasks(plain.ship) {
		a := plain
		cost := s.combinedCost(n.Node, in.From, tasks, plain.to)
		saves := cost < plain.shipCost*(1-4*tieBreak)
		// Where the number of groups is only a guess, a combiner that seems to save nothing well may.
		maySave := cost <= plain.shipCost && n.Estimate.Basis <= physical.Assumed
		if forced || saves || maySave {
			a.shipCost, a.combineShipping = cost, true
		}
		a.ship = states
		s.addSided(0, to, a, arrival{})
	}
}
