// Package props describes what is known of a data set: equal fields, unique keys, partitioning and order.
//
// Properties are stated over classes of equal columns, each named by its first column, so that they
// survive renames, inner-join keys and fields that are forwarded twice.
package props

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// maxUnique bounds the unique keys derived for one data set.
const maxUnique = 8

// Facts hold of a data set however it is shipped or sorted. The zero Facts know nothing.
type Facts struct {
	// same holds each column's class, or is nil where all columns differ.
	same []field.Col
	// Unique lists sets of classes on which no two rows agree. An empty set means one row at most.
	Unique [][]field.Col
}

// Class returns the first column that holds the same value as col, or is null with it, in every row.
func (f *Facts) Class(col field.Col) field.Col {
	if f.same == nil {
		return col
	}
	return f.same[col]
}

// Index returns the position of the first of cols that is in a class, or -1.
func (f *Facts) Index(cols []field.Col, class field.Col) int {
	for i, col := range cols {
		if f.Class(col) == class {
			return i
		}
	}
	return -1
}

// covers reports whether each of the classes has a member among cols.
func (f *Facts) covers(cols, classes []field.Col) bool {
	if len(classes) > field.ShortList {
		among := f.Positions(cols)
		return !slices.ContainsFunc(classes, func(class field.Col) bool { return !among.Has(class) })
	}
	for _, class := range classes {
		if f.Index(cols, class) < 0 {
			return false
		}
	}
	return true
}

// UniqueOn reports whether no two rows agree on all of cols.
func (f *Facts) UniqueOn(cols []field.Col) bool {
	for _, key := range f.Unique {
		if f.covers(cols, key) {
			return true
		}
	}
	return false
}

// HasEqual reports whether any two columns are known to be equal.
func (f *Facts) HasEqual() bool { return f.same != nil }

// SameClasses reports whether both know the same columns to be equal.
func (f *Facts) SameClasses(other *Facts) bool { return slices.Equal(f.same, other.same) }

// Derive returns the facts of an operator's output. Those of an iteration or a head are only what it states.
func Derive(op *plan.Operator, inputs []*Facts) Facts {
	if op.Kind == plan.Union {
		facts := inputs[0].Moved(op.Forwards[0])
		for i := 1; i < len(inputs); i++ {
			facts = facts.Meet(inputs[i], op.Forwards[i])
		}
		facts.AddStated(op)
		return facts
	}
	flow := Flow{Op: op}
	copy(flow.Forwards[:], op.Forwards)
	copy(flow.In[:], inputs)
	flow.Derive()
	return flow.Out
}

// Derive sets Out from the operator and its inputs. It is not for unions.
func (f *Flow) Derive() {
	f.Out = Facts{}
	if len(f.Op.Forwards) > 0 && (!f.MayCombine || !f.Op.Limited) {
		f.Out.same = f.forClasses(len(f.Op.Keys[0])).classes()
		f.deriveUnique()
	}
	f.Out.AddStated(f.Op)
}

// AddStated adds the unique keys that an operator promises.
func (f *Facts) AddStated(op *plan.Operator) {
	if op.Stats == nil {
		return
	}
	for _, key := range op.Stats.Unique {
		if f.same != nil {
			key = slices.Clone(key)
			for i, col := range key {
				key[i] = f.same[col]
			}
		}
		f.Unique = append(f.Unique, key)
	}
}

func (f *Flow) deriveUnique() {
	switch op := f.Op; op.Kind.Descriptor().Uniqueness {
	case plan.KeysUnique:
		if len(op.Keys[0]) > 0 || op.Kind == plan.Aggregate {
			f.keepUnique(0, op.Keys[0])
		}
	case plan.InputUnique:
		f.keepUnique(0, f.In[0].Unique...)
	case plan.PairsUnique:
		for side := range 2 {
			once := f.In[1-side].UniqueOn(op.Keys[1-side])
			if op.JoinType.Filters() {
				once = side == plan.Left
			}
			if once && !op.Opaque() && !op.JoinType.Pads(side) {
				f.keepUnique(side, f.In[side].Unique...)
			}
		}
	case plan.NoneUnique:
	}
}

// keepUnique adds those of an input's unique keys that reach the output.
func (f *Flow) keepUnique(side int, keys ...[]field.Col) {
	for _, key := range keys {
		var buffer [8]field.Col
		moved, flow := buffer[:0], f.forClasses(len(key))
		for _, col := range key {
			moved = append(moved, flow.Down(side, f.In[side].Class(col)))
		}
		if slices.Contains(moved, field.None) || f.Out.UniqueOn(moved) || len(f.Out.Unique) == maxUnique {
			continue
		}
		if !slices.Equal(moved, key) {
			key = append([]field.Col(nil), moved...)
		}
		f.Out.Unique = append(f.Out.Unique, key)
	}
}
