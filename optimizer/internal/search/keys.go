package search

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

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

// worthTrying reports whether a shuffle on some of the keys is new, and keeps the tasks busy.
func (s *Search) worthTrying(side int, to props.Partitioning, few bool) bool {
	o := &s.offer
	switch {
	case !o.firstTry(to):
		return false
	case o.Rigid:
		return true
	case few && len(s.table.Cols(to.Keys)) < len(o.Op.Keys[side]):
		return false
	default:
		return !s.tooCoarse(side, to)
	}
}

// tooCoarse reports whether a partitioning leaves tasks idle that one on all of the node's keys would not.
func (s *Search) tooCoarse(side int, p props.Partitioning) bool {
	in, keys := &s.offer.in[side], s.offer.Op.Keys[side]
	if in.Hint == plan.Forward || !in.From.Idles(s.table, p) {
		return false
	}
	if s.table.Subset(s.table.Classes(&in.From.Out, keys), p.Keys) {
		return false // none is finer
	}
	finest := in.From.Estimate.Distinct(keys)
	return !finest.Known || finest.Value > in.From.Estimate.Distinct(s.table.Cols(p.Keys)).Value
}
