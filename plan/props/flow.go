package props

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Flow follows classes of columns through one operator.
type Flow struct {
	Op *plan.Operator
	// Forwards is as the operator's. A nil entry passes every column in its place.
	Forwards [2][]field.Col
	In       [2]*Facts
	Out      Facts
	// MayCombine says that a combiner may yet be put before the operator, which keeps only the keys.
	MayCombine bool

	index *flowIndex
}

// carries reports whether a side's columns reach the output as they are, and never as padding.
func (f *Flow) carries(side int) bool {
	return f.Op.Kind != plan.Join || !f.Op.JoinType.Pads(side) && (side == plan.Left || !f.Op.JoinType.Filters())
}

func (f *Flow) equatesKeys() bool { return f.Op.Kind == plan.Join && f.Op.JoinType == plan.Inner }

// Down returns the output class that holds an input class's values, or None.
func (f *Flow) Down(side int, class field.Col) field.Col {
	if !f.carries(side) {
		return field.None
	}
	out := f.forwarded(side, class)
	if out != field.None || !f.equatesKeys() {
		return out
	}
	if i := f.firstKeyForwardedAcross(side, class); i >= 0 {
		return f.across(side, i)
	}
	return field.None
}

// across returns the output class that holds the other side's half of a key, or None.
func (f *Flow) across(side, key int) field.Col {
	return f.forwarded(1-side, f.In[1-side].Class(f.Op.Keys[1-side][key]))
}

func (f *Flow) forwarded(side int, class field.Col) field.Col {
	forwards, in := f.Forwards[side], f.In[side]
	if forwards == nil {
		return f.Out.Class(class)
	}
	if in.same == nil && int(class) < len(forwards) && forwards[class] == class {
		return f.Out.Class(class)
	}
	keysOnly := in.same != nil && f.MayCombine && f.keyOf(0, class) >= 0
	if out := f.firstForward(side, class, keysOnly); out >= 0 {
		return f.Out.Class(field.Col(out))
	}
	return field.None
}

// Up returns the input class whose values an output class holds, or None.
func (f *Flow) Up(side int, class field.Col) field.Col {
	if !f.carries(side) {
		return field.None
	}
	in := f.source(side, class)
	if in == field.None && f.equatesKeys() {
		if i := f.keyOf(1-side, f.source(1-side, class)); i >= 0 {
			return f.In[side].Class(f.Op.Keys[side][i])
		}
	}
	return in
}

func (f *Flow) source(side int, class field.Col) field.Col {
	forwards := f.Forwards[side]
	if forwards == nil {
		return f.In[side].Class(class)
	}
	if forwards[class] != field.None {
		return f.In[side].Class(forwards[class])
	}
	if out := f.firstSource(side, class); out >= 0 {
		return f.In[side].Class(forwards[out])
	}
	return field.None
}

// A full join pads both sides, so neither side's keys say where a row lies. But coalesce(left key, right key)
// does: it is the key by which the row was shipped, from whichever side it came.

// mergesKeys reports whether a partitioning can only pass the operator by such merged keys. Only a few are followed.
func (f *Flow) mergesKeys(p Partitioning) bool {
	return f.Op.JoinType == plan.FullOuter && f.Op.Select != nil && p.Repeatable() &&
		len(f.Op.Keys[plan.Left]) <= field.ShortList && !f.repeatsKey(plan.Left) && !f.repeatsKey(plan.Right)
}

// repeatsKey reports whether two of a side's keys are equal, so that a class has no one counterpart on the other side.
func (f *Flow) repeatsKey(side int) bool {
	keys := f.Op.Keys[side]
	for i, key := range keys {
		if f.In[side].Index(keys, f.In[side].Class(key)) < i {
			return true
		}
	}
	return false
}

// mergedKey returns the place among the join's keys of the pair that an output column merges, or -1.
func (f *Flow) mergedKey(out int) int {
	e := f.Op.Select[out]
	if e.Op != expr.Call || e.Func != expr.Coalesce || len(e.Args) != 2 {
		return -1
	}
	a, b := e.Args[0], e.Args[1]
	if a.Op != expr.Column || b.Op != expr.Column || a.Side == b.Side {
		return -1
	}
	for i := range f.Op.Keys[plan.Left] {
		if f.Op.Keys[a.Side][i] == a.Col && f.Op.Keys[b.Side][i] == b.Col {
			return i
		}
	}
	return -1
}

// placedDown is Down for a key of a partitioning.
func (f *Flow) placedDown(p Partitioning, side int, class field.Col) field.Col {
	if !f.mergesKeys(p) {
		return f.Down(side, class)
	}
	for out := range f.Op.Select {
		if i := f.mergedKey(out); i >= 0 && f.In[side].Class(f.Op.Keys[side][i]) == class {
			return f.Out.Class(field.Col(out))
		}
	}
	return field.None
}

// placedUp is Up for a key of a partitioning.
func (f *Flow) placedUp(p Partitioning, side int, class field.Col) field.Col {
	if !f.mergesKeys(p) {
		return f.Up(side, class)
	}
	if i := f.mergedKey(int(class)); i >= 0 {
		return f.In[side].Class(f.Op.Keys[side][i])
	}
	return field.None
}
