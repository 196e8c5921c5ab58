package cost

import (
	"math"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/synopsis"
)

// Where columns have synopses, conditions and joins are measured on them. The formulas of selectivity.go and keys.go
// still run first: they give the guess that a small sample is weighed against, and they stand where nothing can be measured.

// addViews lets the columns of a data set refer to their synopses.
func addViews(columns []Column, stated []plan.ColumnStats, rows float64) {
	var last synopsis.Ref
	for c := range stated {
		p := stated[c].Synopsis
		if p == nil {
			continue
		}
		if last.View == nil || last.Column.Table() != p.Table() {
			same := func(earlier Column) bool { return earlier.ref.View != nil && earlier.ref.Column.Table() == p.Table() }
			if at := slices.IndexFunc(columns[:c], same); at >= 0 {
				last = columns[at].ref
			} else {
				last.View = synopsis.NewView(p.Table())
			}
		}
		last.Column = p
		columns[c].ref, columns[c].alone = last, float32(columns[c].Distinct)
		columns[c].resized = math.Abs(math.Log(max(rows, 1)/max(p.Table().Rows, 1))) > math.Log(1.5)
	}
}

// detached returns a column whose rows are no longer those of its table.
func (c Column) detached() Column {
	c.ref, c.stated = synopsis.Ref{}, nil
	return c
}

// A Renewal lets a data set's columns stand for another use of it, as a join with itself needs.
type Renewal struct{ views synopsis.Renewal }

// Of returns one of the data set's columns for the new use.
func (r *Renewal) Of(c Column) Column {
	c.ref.View = r.views.Apply(c.ref.View)
	return c
}

// apart returns the columns of a join's sides, with the right's renewed if both sides stem from the same rows.
func apart(left, right []Column) [2][]Column {
	var last *synopsis.View
	for i := range right {
		view := right[i].ref.View
		if view == nil || view == last {
			continue
		}
		last = view
		if slices.ContainsFunc(left, func(c Column) bool { return c.ref.View.SameRows(view) }) {
			var renewal Renewal
			right = slices.Clone(right)
			for c := range right {
				right[c] = renewal.Of(right[c])
			}
			break
		}
	}
	return [2][]Column{left, right}
}

// Commonest returns the column's most frequent value, and its share of the rows. The share is 0 where that is
// unknown. It may read a sample of the column.
func (c *Column) Commonest() (value field.Value, share float64) {
	if c.stated != nil {
		for _, f := range c.stated.Frequent {
			if f.Share > share {
				value, share = f.Value, f.Share
			}
		}
	}
	if share == 0 && c.ref.View != nil && !c.unique {
		return c.ref.Commonest()
	}
	return value, share
}

func (s *selectivity) refOf(c *expr.Expr) synopsis.Ref { return s.sides[c.Side][c.Col].ref }

// viewOf returns the view that has all of a condition's columns, or nil.
func (s *selectivity) viewOf(condition *expr.Expr) (view *synopsis.View) {
	for c := range condition.Columns() {
		own := s.refOf(c).View
		if own == nil || (view != nil && !view.SameRows(own)) {
			return nil
		}
		view = own
	}
	return view
}

// measure adds to a conjunction the conditions that synopses can test, table by table, and returns the others.
func (s *selectivity) measure(c *conjunction, conditions []*expr.Expr, tested func(test)) (rest []*expr.Expr) {
	if s.guessing || !slices.ContainsFunc(conditions, func(e *expr.Expr) bool { return s.viewOf(e) != nil }) {
		return conditions
	}
	for left := slices.Clone(conditions); len(left) > 0; {
		view := s.viewOf(left[0])
		if view == nil {
			rest, left = append(rest, left[0]), left[1:]
			continue
		}
		var group []*expr.Expr
		left = slices.DeleteFunc(left, func(e *expr.Expr) bool {
			if view.SameRows(s.viewOf(e)) {
				group = append(group, e)
				return true
			}
			return false
		})
		if s.measureTogether(c, view, group, tested) {
			continue
		}
		// One condition that cannot be tested need not keep the others from it.
		testable := slices.DeleteFunc(slices.Clone(group), func(e *expr.Expr) bool {
			if len(group) > 1 {
				if _, ok := view.Test(e, s.refOf, 1); ok {
					return false
				}
			}
			rest = append(rest, e)
			return true
		})
		if len(testable) > 0 && !s.measureTogether(c, view, testable, tested) {
			rest = append(rest, testable...)
		}
	}
	return rest
}

func (s *selectivity) measureTogether(c *conjunction, view *synopsis.View, group []*expr.Expr, tested func(test)) bool {
	var guess conjunction
	var buffer [8]test
	tests, formulas := buffer[:0], selectivity{sides: s.sides, guessing: true}
	formulas.conjoin(&guess, group, func(t test) { tests = append(tests, t) })
	filter, ok := view.Test(expr.NewAnd(group...), s.refOf, guess.result())
	if !ok {
		return false
	}
	c.measured, c.doubt = c.measured*filter.Value, c.doubt.and(doubtOfShare(filter.Share))
	if tested != nil {
		s.filters = append(s.filters, filter)
		for _, t := range tests {
			tested(t)
		}
	}
	return true
}

func doubtOfShare(s synopsis.Share) doubt {
	const widest = 1e4
	if s.Value == 0 {
		return offBy(1, 1+min(s.High*1e9, widest))
	}
	return offBy(min(s.Value/s.Low, widest), min(s.High/s.Value, widest))
}

// fewestGrouped is the least number of rows, and of groups, for which counting the groups is worth reading their keys.
const fewestGrouped = 1000

// mostKeys bounds the keys of a grouping that are sorted by table, which takes quadratic time.
const mostKeys = 64

// eachTable visits the places of the keys that have synopses, table by table.
func eachTable(keys []Column, together func(a, b synopsis.Ref) bool, visit func(places []int, refs []synopsis.Ref)) {
	for i := range keys {
		with := func(other Column) bool { return together(keys[i].ref, other.ref) }
		if keys[i].ref.View == nil || len(keys) > mostKeys || slices.ContainsFunc(keys[:i], with) {
			continue
		}
		var places []int
		var refs []synopsis.Ref
		for k := i; k < len(keys); k++ {
			if with(keys[k]) {
				places, refs = append(places, k), append(refs, keys[k].ref)
			}
		}
		visit(places, refs)
	}
}

// combinations counts the values that some keys of one table have together, unless their own counts leave little doubt.
func combinations(keys []Column, places []int, refs []synopsis.Ref) (count float64, ok bool) {
	own := make([]float64, len(places))
	for i, k := range places {
		own[i] = max(keys[k].Domain, keys[k].Distinct)
		if keys[k].resized {
			return 0, false
		}
	}
	if slices.Max(own) > refs[0].Column.Table().Rows/2 || (len(refs) == 1 && refs[0].View.Untouched()) {
		return 0, false
	}
	return synopsis.Combinations(refs, own)
}

// CountedGroups is Groups, but counts the keys of each table together where a synopsis can.
func CountedGroups(keys []Column, rows float64) (count float64, known bool) {
	count, known = Groups(keys, rows)
	if count < fewestGrouped/10 || rows < fewestGrouped {
		return count, known
	}
	merged := slices.Clone(keys)
	eachTable(keys, synopsis.Ref.Together, func(places []int, refs []synopsis.Ref) {
		product := 1.0
		for _, k := range places {
			product *= keys[k].Distinct
		}
		if values, ok := combinations(keys, places, refs); ok && values < product {
			for _, k := range places {
				merged[k].Distinct = 1
			}
			merged[places[0]].Distinct = max(drawn(values, rows), 1)
		}
	})
	measured, _ := Groups(merged, rows)
	return min(measured, count), known
}

// groupViews gives the keys of a grouping views with one row for each of their values, where there can be such.
func groupViews(keys []Column) {
	views := make([]*synopsis.View, len(keys))
	eachTable(keys, func(a, b synopsis.Ref) bool { return a.View.SameRows(b.View) }, func(places []int, refs []synopsis.Ref) {
		isUnique := func(k int) bool { return keys[k].Domain > 0.97*keys[k].ref.Column.Table().Rows }
		view := refs[0].View.Alone()
		if view == nil || !slices.ContainsFunc(places, isUnique) {
			view = synopsis.Grouped(refs)
		}
		for _, k := range places {
			views[k] = view
		}
	})
	for k, view := range views {
		keys[k].ref.View, keys[k].stated = view, nil
		if view == nil {
			keys[k] = keys[k].detached()
		}
	}
}
