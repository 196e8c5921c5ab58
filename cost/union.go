package cost

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

func union(op *plan.Operator, inputs []*Estimate) Estimate {
	var e Estimate
	e.Basis = physical.Derived
	described := false
	for _, in := range inputs {
		e.Estimate, e.origin = Sum(e.Estimate, in.Estimate), min(e.origin+in.origin, MaxRows)
		described = described || in.columns != nil
	}
	inPlace := slices.IsSorted(op.Forwards[0])
	if first := inputs[0]; inPlace && e.Rows-first.Rows <= 1 { // such as the total of no rows, beside grouping sets
		e.expansion = first.expansion
	}
	if described {
		e.columns = make([]Column, len(op.Fields))
		for c := range e.columns {
			e.columns[c] = inputs[0].Columns()[op.Forwards[0][c]]
			rows := inputs[0].Rows
			for i, in := range inputs[1:] {
				rows += in.Rows
				e.columns[c].absorb(&in.Columns()[op.Forwards[i+1][c]], in.Rows/max(rows, 1))
			}
		}
	}
	return e
}

// Sum is the size of two data sets together.
func Sum(a, b physical.Estimate) physical.Estimate {
	sum := physical.Estimate{Rows: a.Rows + b.Rows, Bytes: a.Bytes + b.Bytes, Basis: min(a.Basis, b.Basis)}
	if sum.Rows > MaxRows {
		sum.Rows, sum.Bytes = MaxRows, sum.Bytes/sum.Rows*MaxRows
	}
	if sum.Known() && a.Most+b.Most > 0 {
		sum.Least, sum.Most = min(a.Low().Rows+b.Low().Rows, sum.Rows), min(a.High().Rows+b.High().Rows, MaxRows)
	}
	return sum
}

// absorb adds the rows of another column, which make up a share of the whole. Both are supposed to draw
// from the same values, unless their ranges lie apart.
func (c *Column) absorb(other *Column, share float64) {
	ranged := c.Spread == other.Spread && c.Spread != Unbounded
	switch {
	case c.Distinct == 0 || other.Distinct == 0:
		c.Distinct, c.Domain = 0, 0
	case ranged && (c.High < other.Low || other.High < c.Low):
		c.Distinct, c.Domain = min(c.Distinct+other.Distinct, MaxRows), min(c.Domain+other.Domain, MaxRows)
	default:
		c.Domain = max(c.Domain, other.Domain)
		c.Distinct = min(c.Distinct+other.Distinct, cmp.Or(c.Domain, MaxRows))
	}
	c.Low, c.High = min(c.Low, other.Low), max(c.High, other.High)
	if !ranged {
		c.Spread = Unbounded
	}
	*c = c.detached()
	c.unique, c.nullsCounted, c.assumed = false, c.nullsCounted && other.nullsCounted, c.assumed || other.assumed
	c.Origin = min(c.Origin+other.Origin, MaxRows)
	c.Nulls += (other.Nulls - c.Nulls) * share
	c.Width += (other.Width - c.Width) * share
}
