package synopsis

import (
	"slices"

	"github.com/dagc/dagc/plan/expr"
)

// View is a table's rows as they occur in one data set. It is a leaf, which has only been filtered, or another
// view of the same leaf that has been joined once more. It works out its weights when they are first needed, so
// goroutines may not share it.
type View struct {
	table *Table
	// leaf tells one use of a table from another.
	leaf *View
	// before is nil for a leaf, which has no edge either.
	before *View
	edge
	// joins counts the edges of the whole tree.
	joins int
	// rough reports that the weights rest on a part of some table's rows.
	rough bool

	weights  weights
	weighed  bool
	filtered bool
	// sent holds the view's messages, and matches what a leaf has in common with others.
	sent    []sentMessage
	matches []*leafMatch
	answers []answer
}

// An edge brings a view of another table across a bridge.
type edge struct {
	from *View
	crossing
}

type sentMessage struct {
	crossing
	message
}

// Ref is a column of a table, in some view of it. The zero Ref says nothing.
type Ref struct {
	View   *View
	Column *Column
}

// NewView returns all rows of a table.
func NewView(t *Table) *View {
	v := &View{table: t, rough: t.partial()}
	v.leaf = v
	return v
}

// Untouched reports whether the view has all rows of its table, each once.
func (v *View) Untouched() bool { return v == v.leaf && !v.filtered }

// Sampled returns how many rows of a sample the view's table and its own conditions rest on, unless that is all of them.
func (v *View) Sampled() (rows float64, partial bool) {
	switch {
	case !v.table.partial():
		return 0, false
	case v.leaf.filtered:
		return float64(len(v.leaf.weights.cells)), true
	default:
		return v.table.sample.Rows, true
	}
}

func (v *View) weigh() weights {
	switch {
	case v.weighed:
	case v.before == nil:
		v.weights = v.table.everything()
	default:
		v.weights = v.before.weigh().times(v.from.send(v.crossing))
	}
	v.weighed = true
	return v.weights
}

// send returns the share of the view's rows that a row of each cell on a bridge's far side joins with.
func (v *View) send(over crossing) message {
	for i := range v.sent {
		if v.sent[i].crossing == over {
			return v.sent[i].message
		}
	}
	m := over.bridge.carry(over.to, v.weigh())
	v.sent = append(v.sent, sentMessage{over, m})
	return m
}

// joined returns the view after one more join.
func (v *View) joined(e edge) *View {
	return &View{table: v.table, leaf: v.leaf, before: v, edge: e, joins: v.joins + e.from.joins + 1, rough: v.rough || e.from.rough}
}

// change returns the tree with each view that a function picks in place of what it was. It copies only what is above those.
func (v *View) change(pick func(*View) *View) *View {
	if picked := pick(v); picked != nil {
		return picked
	}
	if v.before == nil {
		return v
	}
	before, from := v.before.change(pick), v.from.change(pick)
	if before == v.before && from == v.from {
		return v
	}
	return before.joined(edge{from, v.crossing})
}

// A Filter is a condition that was tested on one view.
type Filter struct {
	Share
	// The leaf becomes kept, which is nil where too few rows of a sample are left to stand for those that pass.
	leaf, kept *View
	last       [2]*View
}

// fewestRows is how many rows of a sample must be left, for later estimates to rest on them.
const fewestRows = 40

// Test measures the share of a view's rows that meet a condition, whose columns are all in that view. Where only a
// sample tells, the guess stands unless that speaks against it. It reports false where nothing can be measured.
func (v *View) Test(condition *expr.Expr, columnOf func(*expr.Expr) Ref, guess float64) (Filter, bool) {
	var passed weights
	slack := 0.0
	if s := v.table.sample; s != nil {
		var drifting, ok bool
		if passed, drifting, ok = s.test(condition, columnOf); !ok {
			return Filter{}, false
		} else if drifting {
			slack = s.Gap
		}
	} else {
		shares := v.table.testModel(condition, columnOf)
		if shares == nil {
			return Filter{}, false
		}
		passed = room(len(shares))
		for cell, share := range shares {
			if share > 0 {
				passed.add(int32(cell), min(share, 1))
			}
		}
	}
	kept := &View{table: v.table, rough: v.leaf.rough, weights: passed, weighed: true, filtered: true}
	kept.leaf = kept
	if v.leaf.filtered || v.table.sample == nil {
		kept.weights = v.leaf.weigh().and(passed)
	}
	all, left := v.weigh(), kept.weights
	if v != v.leaf {
		left = all.and(passed)
	}
	f := Filter{Share: exactly(ratio(left.total, all.total)), leaf: v.leaf, kept: kept}
	switch {
	case v.table.sample == nil:
		f.Share = modelled(f.Value, kept.weights.total)
	case v.rough:
		f.Share = sampled(f.Value, len(left.cells), 1/float64(len(all.cells)+1), slack, guess)
	}
	f.Value, f.High = min(f.Value, 1), min(f.High, 1)
	if len(left.cells) == 0 || v.rough && len(left.cells) < fewestRows {
		f.kept = nil
	}
	return f, true
}

// Apply returns any view of the filter's input as it is after the filter.
func (f *Filter) Apply(v *View) *View {
	if v == nil || f.kept == nil {
		return v
	}
	if f.last[0] != v { // neighbouring columns share their view
		f.last = [2]*View{v, v.change(func(part *View) *View {
			if part == f.leaf {
				return f.kept
			}
			return nil
		})}
	}
	return f.last[1]
}

// SameRows reports whether two views are of one use of a table.
func (v *View) SameRows(other *View) bool { return v != nil && other != nil && v.leaf == other.leaf }

// A Renewal copies views, so that a data set can be joined with itself.
type Renewal struct{ old, fresh []*View }

// Apply returns a view that weighs the same, but is of another use of its tables.
func (r *Renewal) Apply(v *View) *View {
	if v == nil {
		return nil
	}
	if at := slices.Index(r.old, v); at >= 0 {
		return r.fresh[at]
	}
	fresh := &View{table: v.table, joins: v.joins, rough: v.rough, weights: v.weights, weighed: v.weighed, filtered: v.filtered}
	fresh.leaf = fresh
	if v.before != nil {
		fresh.before, fresh.edge = r.Apply(v.before), edge{r.Apply(v.from), v.crossing}
		fresh.leaf = fresh.before.leaf
	}
	r.old, r.fresh = append(r.old, v), append(r.fresh, fresh)
	return fresh
}
