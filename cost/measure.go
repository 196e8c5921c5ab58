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

// fewestPairs is how many pairs two samples must be expected to have, for their keys to be worth reading.
const fewestPairs = 30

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
		if last = view; slices.ContainsFunc(left, func(c Column) bool { return c.ref.View.SameRows(view) }) {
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

// measure corrects a match by the synopses of its keys. To follow is to take earlier joins into account.
func (m *Match) measure(keys [2][]Column, follow bool) {
	if m.Rows[0] == 0 || m.Rows[1] == 0 || m.measureKeys(keys, *m, follow) || len(keys[0]) == 1 || fromOneTable(keys) {
		return
	}
	// Keys from several tables are taken as independent, and the last that can be followed is.
	for i := range keys[0] {
		key := [2][]Column{keys[0][i : i+1], keys[1][i : i+1]}
		if key[0][0].unique || key[1][0].unique {
			m.measureKeys(key, byFormula(m.Rows, key), follow)
		}
	}
	m.Measured = false
}

// measureKeys multiplies the match by how far a guess at some of its keys is off.
func (m *Match) measureKeys(keys [2][]Column, guess Match, follow bool) bool {
	var buffers [2][4]synopsis.Ref
	refs := [2][]synopsis.Ref{buffers[0][:0], buffers[1][:0]}
	for side := range 2 {
		for i := range keys[side] {
			if key := &keys[side][i]; key.ref.View != nil && !key.resized && !key.assumed {
				refs[side] = append(refs[side], key.ref)
			}
		}
	}
	all := guess.Rows[0] * guess.Rows[1]
	covered := len(refs[0]) == len(keys[0]) && len(refs[1]) == len(keys[1])
	within := 1.0
	if len(keys[0]) == 1 {
		within = m.correctByBounds(&keys[0][0], &keys[1][0], covered)
	}
	if !covered || !worthMeasuring(keys, guess.Pairs*within/all) {
		return false
	}
	join, ok := synopsis.Meet(refs, guess.Pairs*within/all)
	if !ok {
		return false
	}
	if follow {
		join.Follow()
		m.join = new(join)
	}
	pairs := join.Value * all
	for side := range 2 {
		found, other := guess.Found[side]*within, &keys[1-side][0]
		if guess.unique[1-side] {
			found = 1
		} else if share, ok := join.Found(side); ok && other.alone > 0 {
			found = share * min(other.Distinct/float64(other.alone), 1)
		}
		m.Found[side] = min(ratio(m.Found[side], min(guess.Found[side]*within, 1))*min(found, pairs/m.Rows[side]), 1)
	}
	m.Pairs, m.Measured, m.doubt = ratio(m.Pairs, guess.Pairs*within)*pairs, true, doubtOfShare(join.Share)
	return true
}

func ratio(a, b float64) float64 {
	if b == 0 {
		return 1
	}
	return a / b
}

// correctByBounds returns how many times more pairs there are, because a filtered key lies more or less within the
// other's bounds than chance would have it. A calendar spans centuries, but the year that is asked for has sales.
func (m *Match) correctByBounds(left, right *Column, covered bool) (factor float64) {
	wide, narrow := left, right
	if right.High-right.Low > left.High-left.Low {
		wide, narrow = right, left
	}
	const exact = 1 << 53
	if wide.ref.View == nil || wide.ref.View.Untouched() || wide.Spread != Stepped || narrow.Spread != Stepped || max(-narrow.Low, narrow.High) > exact {
		return 1
	}
	if _, partial := wide.ref.View.Sampled(); covered && (partial || !isPartial(narrow)) {
		return 1 // the join itself tells more
	}
	even := (min(wide.High, narrow.High) - max(wide.Low, narrow.Low) + 1) / (wide.High - wide.Low + 1)
	if even <= 0 || even > 0.5 || wide.Domain*even < narrow.Domain/2 {
		return 1
	}
	factor = max(wide.ref.Within(int64(narrow.Low), int64(narrow.High), even), 1/max(wide.Origin, 1)) / even
	m.Pairs, m.Found = m.Pairs*factor, [2]float64{min(m.Found[0]*factor, 1), min(m.Found[1]*factor, 1)}
	return factor
}

func isPartial(c *Column) bool {
	_, partial := c.ref.View.Sampled()
	return partial
}

// worthMeasuring reports whether to read the keys of a large table, where a share of the pairs is expected to match.
func worthMeasuring(keys [2][]Column, share float64) bool {
	var rows [2]float64
	var partial [2]bool
	for side := range 2 {
		rows[side], partial[side] = keys[side][0].ref.View.Sampled()
	}
	for side := range 2 {
		// Nothing has changed the table that is referred to, so that each reference finds its one row.
		own, other := &keys[side][0], &keys[1-side][0]
		if (partial[0] || partial[1]) && own.unique && own.ref.View.Untouched() && own.Low <= other.Low && other.High <= own.High {
			return false
		}
	}
	unique := keys[0][0].unique || keys[1][0].unique || len(keys[0]) > 1
	return !partial[0] || !partial[1] || !unique || rows[0]*rows[1]*share >= fewestPairs
}
