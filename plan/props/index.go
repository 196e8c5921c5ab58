package props

import (
	"slices"

	"github.com/dagc/dagc/plan/field"
)

// To follow one class through an operator is a search of its keys or forwards. That is fastest for the usual
// few keys, but quadratic for thousands. So whoever follows a long list first asks for an indexed Flow.

// flowIndex holds the answers to those searches, by class.
type flowIndex struct {
	keys, forwards [2]field.Positions
	// keysAcross has those keys of an inner join whose other half is forwarded.
	keysAcross [2]field.Positions
	// sources finds, for an output class, the first of its columns that a side forwards.
	sources [2]field.Positions
	// keyColumns has the first input's keys by column, and forwardedKeys its forwards of only those.
	keyColumns, forwardedKeys field.Positions
}

// forClasses returns the flow, made ready to follow so many classes. The result must not be changed.
func (f *Flow) forClasses(classes int) *Flow {
	if classes <= field.ShortList || f.index != nil {
		return f
	}
	return f.indexed()
}

func (f *Flow) indexed() *Flow {
	x := &flowIndex{keyColumns: field.PositionsIn(f.Op.Keys[0])}
	for side, in := range f.In {
		if in == nil {
			continue
		}
		forwards := f.Forwards[side]
		x.keys[side], x.forwards[side] = in.Positions(f.Op.Keys[side]), in.Positions(forwards)
		sources, keys := slices.Clone(forwards), slices.Clone(forwards)
		for out, col := range forwards {
			if col != field.None {
				sources[out] = field.Col(out)
			}
			if !x.keyColumns.Has(col) {
				keys[out] = field.None
			}
		}
		x.sources[side] = f.Out.Positions(sources)
		if side == 0 {
			x.forwardedKeys = in.Positions(keys)
		}
	}
	indexed := *f
	indexed.index = x
	for side := 0; side < 2 && f.equatesKeys(); side++ {
		keys := slices.Clone(f.Op.Keys[side])
		for i := range keys {
			if indexed.across(side, i) == field.None {
				keys[i] = field.None
			}
		}
		x.keysAcross[side] = f.In[side].Positions(keys)
	}
	return &indexed
}

// Positions finds classes among some columns, as Index does.
func (f *Facts) Positions(cols []field.Col) field.Positions {
	if f.same == nil {
		return field.PositionsIn(cols)
	}
	classes := slices.Clone(cols)
	for i, col := range cols {
		if col != field.None {
			classes[i] = f.same[col]
		}
	}
	return field.PositionsIn(classes)
}

// keyOf returns the position of the first of a side's keys that is in a class, or -1.
func (f *Flow) keyOf(side int, class field.Col) int {
	if f.index != nil {
		return f.index.keys[side].Of(class)
	}
	return f.In[side].Index(f.Op.Keys[side], class)
}

// firstKeyForwardedAcross is keyOf for the keys whose other half is forwarded.
func (f *Flow) firstKeyForwardedAcross(side int, class field.Col) int {
	if f.index != nil {
		return f.index.keysAcross[side].Of(class)
	}
	for i, key := range f.Op.Keys[side] {
		if f.In[side].Class(key) == class && f.across(side, i) != field.None {
			return i
		}
	}
	return -1
}

func (f *Flow) isKeyColumn(col field.Col) bool {
	if f.index != nil {
		return f.index.keyColumns.Has(col)
	}
	return slices.Contains(f.Op.Keys[0], col)
}

// firstForward returns the first output that forwards a column of a class, perhaps only a key column, or -1.
func (f *Flow) firstForward(side int, class field.Col, keysOnly bool) int {
	switch {
	case f.index != nil && keysOnly:
		return f.index.forwardedKeys.Of(class)
	case f.index != nil:
		return f.index.forwards[side].Of(class)
	}
	in := f.In[side]
	for out, col := range f.Forwards[side] {
		if col != field.None && in.Class(col) == class && (!keysOnly || f.isKeyColumn(col)) {
			return out
		}
	}
	return -1
}

// firstSource returns the first output of a class that is forwarded from a side, or -1.
func (f *Flow) firstSource(side int, class field.Col) int {
	if f.index != nil {
		return f.index.sources[side].Of(class)
	}
	for out, other := range f.Out.same {
		if other == class && f.Forwards[side][out] != field.None {
			return out
		}
	}
	return -1
}
