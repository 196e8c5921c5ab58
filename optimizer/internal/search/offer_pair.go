package search

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

// offerPair lists the moves of a join, co_group or cross.
func (s *Search) offerPair() {
	o := &s.offer
	if o.Tasks == 1 {
		m := s.add(props.Anyhow(1))
		for side := range m.in {
			m.in[side] = s.arrive(side, o.in[side].local, s.target(side))
		}
		return
	}
	if o.Op.Kind != plan.Cross {
		s.coPartition()
	}
	if o.Op.Kind == plan.CoGroup {
		return
	}
	for _, side := range [...]int{plan.Right, plan.Left} {
		if everywhere := s.broadcast(side); everywhere.possible() {
			s.passThrough(1-side, everywhere)
		}
	}
}

// coPartition lists the moves that bring partners together by their keys, or by any matching part of them.
func (s *Search) coPartition() {
	o := &s.offer
	var own [2]props.Partitioning
	byRange := o.Op.Partitioner == "" && (o.in[plan.Left].Hint == plan.Range || o.in[plan.Right].Hint == plan.Range)
	for side := range own {
		if byRange {
			own[side] = s.table.Range(o.In[side], field.Ascending(o.Op.Keys[side]), o.Tasks)
		} else {
			own[side] = s.table.Shuffle(o.In[side], o.Op.Keys[side], o.Op.Partitioner, o.Tasks)
		}
	}
	s.addCoPartitioned(own)
	if own[plan.Left].Scheme != props.Hashed {
		return
	}
	for side := range own {
		in := &o.in[side]
		o.tried = append(o.tried[:0], own[side])
		for i := range in.local.all {
			if state := in.states[i]; state.Repeatable() && state != own[side] {
				s.match(side, state, false)
			}
		}
		for _, want := range o.Wants {
			if len(o.Op.Keys[side]) == 1 && want.Scheme == props.Hashed {
				continue // it could only be own again
			}
			if to, usable := s.table.UpAmong(&o.Flow, side, want.Partitioning); usable {
				s.match(side, to, want.Few)
			}
		}
	}
}

// match lists the move in which one side has a partitioning, and the other its counterpart.
func (s *Search) match(side int, p props.Partitioning, few bool) {
	if other, ok := s.table.Across(&s.offer.Flow, side, p); ok && s.worthTrying(side, p, few) {
		var both [2]props.Partitioning
		both[side], both[1-side] = p, other
		s.addCoPartitioned(both)
	}
}

func (s *Search) addCoPartitioned(to [2]props.Partitioning) {
	var in [2]arrival
	for side := range in {
		var stay set
		// Ranges that were cut apart from each other do not match.
		if to[side].Scheme != props.Ranged {
			stay = s.having(side, to[side])
		}
		if in[side] = s.arrive(side, stay, to[side]); !in[side].possible() {
			return
		}
	}
	left, right := s.down(plan.Left, to[plan.Left]), s.down(plan.Right, to[plan.Right])
	if left.Keyed() || !right.Keyed() {
		s.add(left).in = in
	}
	if right.Keyed() && right != left {
		s.add(right).in = in
	}
}

// broadcast returns how a side comes to be in every task, if it may.
func (s *Search) broadcast(side int) arrival {
	o := &s.offer
	in, other := &o.in[side], &o.in[1-side]
	if o.Op.JoinType.Preserves(side) || !in.From.Replicated && (other.From.Replicated || o.Op.Partitioner != "") {
		return arrival{}
	}
	penalty := 1.0
	if !s.g.Model.Fits(in.From.Estimate.Estimate) && in.Hint != plan.Broadcast && !in.From.Replicated {
		noChoice := other.Hint == plan.Forward || other.Hint == plan.Rebalance ||
			o.Op.Kind == plan.Cross && (!s.g.Model.Fits(other.From.Estimate.Estimate) || other.Hint != 0)
		if !noChoice {
			return arrival{}
		}
		penalty = forcedPenalty
	}
	to := props.Everywhere(o.Tasks)
	a := s.arrive(side, s.having(side, to), to)
	a.shipCost *= penalty
	return a
}
