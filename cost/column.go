package cost

import (
	"math"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/synopsis"
)

// Column is what is expected of one column's values.
type Column struct {
	// Distinct counts the different values, and is 0 where unknown.
	Distinct float64
	// Domain counts the values that those are drawn from, and is 0 where unknown. A condition on this
	// column narrows it, and one on another column does not.
	Domain float64
	// Origin is the number of rows of the data set where the column began.
	Origin float64
	// names is 0, or the rows of a source in which the column, or one that it was joined with, is unique.
	names float64
	// Nulls is the share of rows that hold null.
	Nulls float64
	// Width is the mean size in bytes.
	Width float64
	// Low and High bound the values where Spread is not Unbounded.
	Low, High float64
	Spread    Spread
	// nullsCounted says that statistics tell the share of nulls, so that 0 means none.
	nullsCounted bool
	// padded says that an outer join may have added nulls.
	padded bool
	// unique says that no value stands in two rows, or next to none.
	unique bool
	// assumed marks a description that holds only if a user's function left the column's values alone.
	assumed bool

	// ref is the column's synopsis, where it has one that still describes these rows.
	ref synopsis.Ref
	// resized says that the source is stated to be far larger or smaller than its synopsis, whose keys then tell nothing.
	resized bool
	// alone is what Distinct was before any join.
	alone float32
	// within is 0, or the small part of its table that lies within the bounds of a key that it was joined with.
	within float32
	// stated has the frequent values, until a condition has picked among the values.
	stated *plan.ColumnStats
}

// Spread is how a column's values lie between its bounds.
type Spread uint8

// The spreads.
const (
	Unbounded Spread = iota
	// Stepped values are whole numbers, each as likely as the next.
	Stepped
	// Even values are any numbers, each as likely as the next.
	Even
	// Tailed values are sums or counts. They thin out from Low on, and High is their mean.
	Tailed
)

// Columns describes each column of the output. The result must not be changed.
func (e *Estimate) Columns() []Column {
	if e.columns != nil {
		return e.columns
	}
	if e.plain == nil {
		e.plain = e.plainColumns()
	}
	return e.plain
}

// plainColumns describes columns of which only the types are known.
func (e *Estimate) plainColumns() []Column {
	fields := e.op.Fields
	columns := make([]Column, len(fields))
	for c, f := range fields {
		columns[c] = Column{Origin: e.origin, Width: f.Type.Width()}
	}
	fitWidths(columns, fields, nil, e.width())
	return columns
}

// fitWidths makes the columns as wide as a row. Strings of unstated width take up the difference where they can.
func fitWidths(columns []Column, fields field.Schema, stated []plan.ColumnStats, row float64) {
	loose := func(c int) bool { return fields[c].Type == field.String && (stated == nil || !stated[c].Width.Known) }
	var total, strings float64
	for c := range columns {
		total += columns[c].Width
		if loose(c) {
			strings += columns[c].Width
		}
	}
	if math.Abs(total-row) <= 1e-9*row || total == 0 {
		return
	}
	fixed := total - strings
	for c := range columns {
		if strings == 0 || row <= fixed {
			columns[c].Width *= row / total
		} else if loose(c) {
			columns[c].Width *= (row - fixed) / strings
		}
	}
}

// stateColumns applies what an operator's stats say of its columns, once its rows and bytes are settled.
func (e *Estimate) stateColumns(op *plan.Operator) {
	columns := slices.Clone(e.columns)
	if columns == nil {
		columns = e.plainColumns()
	}
	for c := range op.Stats.Columns {
		columns[c].state(&op.Stats.Columns[c], op.Fields[c].Type, e.Rows)
	}
	for _, key := range op.Stats.Unique {
		if len(key) == 1 && e.Known() {
			column := &columns[key[0]]
			column.Distinct, column.Domain, column.unique = e.Rows, max(column.Domain, e.Rows), true
		}
	}
	for c := range columns {
		if column := &columns[c]; column.unique && column.Nulls == 0 && op.Kind == plan.Source {
			column.names = column.Origin
		}
	}
	capDistinct(columns, e.Rows)
	addViews(columns, op.Stats.Columns, e.Rows)
	fitWidths(columns, op.Fields, op.Stats.Columns, e.width())
	e.columns = columns
}

func (c *Column) state(stats *plan.ColumnStats, t field.Type, rows float64) {
	if stats.Distinct.Known {
		c.Distinct = max(stats.Distinct.Value, 1)
		c.Domain, c.assumed = c.Distinct, false
	}
	if stats.Nulls.Known {
		c.Nulls, c.nullsCounted = min(stats.Nulls.Value/max(rows, 1), 1), true
	}
	if stats.Distinct.Known {
		c.unique = c.Distinct >= 0.97*rows*(1-c.Nulls) // counts of distinct values are a little off
	}
	c.Width = stats.Width.Or(c.Width)
	if stats.Frequent != nil {
		c.stated = stats
	}
	low, hasLow := position(stats.Min, t)
	high, hasHigh := position(stats.Max, t)
	if hasLow && hasHigh && low <= high {
		c.Low, c.High, c.Spread = low, high, spreadOf(t)
	}
}

func spreadOf(t field.Type) Spread {
	if t.Floating() || t == field.String || t.Scale() > 0 {
		return Even
	}
	return Stepped
}

const microsPerDay = 86400e6

// position places a constant on the line of a column's values. A string counts by its first bytes.
func position(v field.Value, column field.Type) (float64, bool) {
	switch {
	case !v.Valid:
		return 0, false
	case v.Type.Numeric():
		return v.Float(), math.Abs(v.Float()) < 1e150
	case v.Type == field.String:
		at := 0.0
		for i := min(len(v.Text), 6) - 1; i >= 0; i-- {
			at = (at + float64(v.Text[i])) / 256
		}
		return at, true
	case v.Type.Temporal() && v.Type != field.Date && column == field.Date:
		return float64(v.Int) / microsPerDay, true
	case v.Type == field.Date && column.Temporal() && column != field.Date:
		return float64(v.Int) * microsPerDay, true
	default:
		return float64(v.Int), true
	}
}

// Thinned describes the column after a share of its rows was kept, whatever their values.
func (c Column) Thinned(rows, share float64) Column {
	if c.Distinct > 1 && share < 1 {
		switch repeats := rows / c.Distinct; {
		case repeats <= 1:
			c.Distinct *= share
		case repeats*share < 20: // beyond that, no value is lost
			c.Distinct *= -math.Expm1(repeats * math.Log1p(-share))
		}
		c.Distinct = max(c.Distinct, 1)
	}
	return c
}

// pick appends some of the columns to a list.
func pick(list, columns []Column, cols []field.Col) []Column {
	for _, c := range cols {
		list = append(list, columns[c])
	}
	return list
}

func widthOf(columns []Column) float64 {
	width := 0.0
	for c := range columns {
		width += columns[c].Width
	}
	return width
}

// Described reports whether anything is known of single columns.
func (e *Estimate) Described() bool { return e.columns != nil }

// keys appends the descriptions of some columns to a list, without their widths where none is described.
func (e *Estimate) keys(list []Column, cols []field.Col) []Column {
	if e.columns != nil {
		return pick(list, e.columns, cols)
	}
	for range cols {
		list = append(list, Column{Origin: e.origin})
	}
	return list
}

func capDistinct(columns []Column, rows float64) {
	for c := range columns {
		columns[c].Distinct = min(columns[c].Distinct, max(rows, 1))
	}
}

// looksLikeCounts reports whether whole numbers start near zero, and have far fewer different values than
// they would if they were spread evenly. Counts of views, votes or followers do: most are small, and a few are huge.
func (c *Column) looksLikeCounts() bool {
	const sparse, nearZero = 8, 0.02
	return c.Domain > 0 && c.Domain*sparse < min(c.High-c.Low, c.Origin*(1-c.Nulls)) && math.Abs(c.Low) <= nearZero*c.High
}

func anyAssumed(columns []Column) bool {
	return slices.ContainsFunc(columns, func(c Column) bool { return c.assumed })
}
