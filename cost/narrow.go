package cost

import (
	"slices"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// A test is a condition that picks among the values of one column.
type test struct {
	col field.Col
	// share is what it keeps of the rows that earlier tests of the column left.
	share float64
	span  span
	// condition is nil for bounds.
	condition *expr.Expr
}

// narrow estimates a filter, and changes the columns to describe the rows that it keeps.
func narrow(condition *expr.Expr, columns []Column, rows float64) verdict {
	s := selectivity{sides: [2][]Column{columns}}
	var buffer [8]test
	tests := buffer[:0]
	v := s.judge(condition, func(t test) { tests = append(tests, t) })
	own := slices.Repeat([]float64{1}, len(columns))
	before := make([]float64, len(columns))
	for c := range columns {
		before[c] = columns[c].Distinct
	}
	for _, t := range tests {
		columns[t.col].pass(t)
		own[t.col] *= t.share
	}
	for c := range columns {
		column := &columns[c]
		joined := float64(column.alone) / max(before[c], 1)
		if own[c] > v.share {
			*column = column.Thinned(rows*own[c], v.share/own[c])
		}
		column.alone = float32(joined * min(column.Distinct, max(rows*v.share, 1)))
		for i := range s.filters {
			column.ref.View = s.filters[i].Apply(column.ref.View)
		}
	}
	return v
}

// pass leaves of a column the values that a test keeps.
func (c *Column) pass(t test) {
	if c.stated != nil && c.Distinct > 0 && t.condition != nil && (t.condition.Op == expr.Equal || t.condition.Op == expr.In) {
		t.share = float64(len(t.condition.Args)-1) / c.Distinct // frequent values are more of the rows than of the values
	}
	c.stated, c.padded = nil, false
	if t.condition != nil && t.condition.Op == expr.IsNull {
		c.Distinct, c.Nulls, c.nullsCounted = 1, 1, true
		return
	}
	if c.Distinct > 0 {
		kept := min(t.share/max(1-c.Nulls, 1e-9), 1)
		c.Distinct, c.Domain = max(c.Distinct*kept, 1), c.Domain*kept
		if c.Domain > 0 {
			c.Domain = max(c.Domain, 1)
		}
	}
	// Whatever else is unknown, a column that must equal a constant holds no other value.
	if t.condition != nil && (t.condition.Op == expr.Equal || t.condition.Op == expr.In) && c.Distinct == 0 {
		c.Distinct = float64(len(t.condition.Args) - 1)
	}
	if low, high := max(c.Low, t.span.low), min(c.High, t.span.high); c.Spread != Tailed && low <= high {
		c.Low, c.High = low, high
	}
	c.Nulls, c.nullsCounted = 0, true
}
