package cost

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// leastSkewedBytes is the size of a shuffle from which it matters how evenly it spreads.
const leastSkewedBytes = 1e6

// Swamps reports whether a key with a share of all rows gives its task at least twice the rows of the others.
func Swamps(share float64, tasks int) bool { return share*float64(tasks) >= 1 && tasks > 1 }

// Skew returns what makes a hash on some columns spread the rows unevenly over tasks, or nil if nothing
// is known to. partial says that the columns are only some of the keys that the reader needs together.
func (e *Estimate) Skew(cols []field.Col, tasks int, partial bool) *physical.Skew {
	switch {
	case e.Bytes < leastSkewedBytes || tasks == 1:
		return nil
	case partial && !e.Distinct(cols).Known:
		return &physical.Skew{}
	case len(cols) > 1 || e.columns == nil:
		return nil
	}
	heaviest := plan.Frequent{Share: e.columns[cols[0]].Nulls}
	for _, f := range e.SwampingValues(cols[0], tasks) {
		if f.Share > heaviest.Share {
			heaviest = f
		}
	}
	switch {
	case !Swamps(heaviest.Share, tasks):
		return nil
	case !heaviest.Value.Valid:
		return &physical.Skew{Key: "NULL", Share: heaviest.Share}
	default:
		return &physical.Skew{Key: expr.FormatValue(heaviest.Value), Share: heaviest.Share}
	}
}

// SwampingValues returns the values of a column that would each swamp a task. It may read a sample, and so
// looks only at data sets that are large enough for that to matter.
func (e *Estimate) SwampingValues(col field.Col, tasks int) (values []plan.Frequent) {
	if e.columns == nil || e.Bytes < leastSkewedBytes {
		return nil
	}
	c := &e.columns[col]
	// Frequencies are those of the column's table. A grouping on the way may have left too few repeats for them.
	add := func(f plan.Frequent) {
		if Swamps(f.Share, tasks) && f.Share*e.Rows <= e.Rows-c.Distinct+1 {
			if f.Value.Type.Integer() { // so that it reads without a cast
				f.Value = expr.NewInteger(f.Value.Int).Value
			}
			values = append(values, f)
		}
	}
	switch {
	case c.unique:
	case c.stated != nil && len(c.stated.Frequent) > 0:
		for _, f := range c.stated.Frequent {
			add(f)
		}
	default:
		value, share := c.Commonest()
		add(plan.Frequent{Value: value, Share: share})
	}
	return values
}
