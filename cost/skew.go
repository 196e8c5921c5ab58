package cost

import (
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
	if nulls := e.columns[cols[0]].Nulls; Swamps(nulls, tasks) {
		return &physical.Skew{Key: "NULL", Share: nulls}
	}
	return nil
}
