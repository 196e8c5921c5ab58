package cost

import "github.com/dagc/dagc/plan"

func union(op *plan.Operator, inputs []*Estimate) Estimate {
	var e Estimate
	e.Basis = basis(true, inputs...)
	described := true
	for _, in := range inputs {
		e.Rows, e.Bytes, e.origin = e.Rows+in.Rows, e.Bytes+in.Bytes, min(e.origin+in.origin, MaxRows)
		described = described && in.columns != nil
	}
	if described {
		e.columns = make([]Column, len(op.Fields))
		for c := range e.columns {
			e.columns[c] = inputs[0].columns[op.Forwards[0][c]]
			rows := inputs[0].Rows
			for i, in := range inputs[1:] {
				rows += in.Rows
				e.columns[c].absorb(&in.columns[op.Forwards[i+1][c]], in.Rows/max(rows, 1))
			}
		}
	}
	if e.Rows > MaxRows {
		e.Rows, e.Bytes = MaxRows, e.Bytes/e.Rows*MaxRows
	}
	return e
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
		c.Distinct = min(c.Distinct+other.Distinct, c.Domain)
	}
	c.Low, c.High = min(c.Low, other.Low), max(c.High, other.High)
	if !ranged {
		c.Spread = Unbounded
	}
	c.Origin = min(c.Origin+other.Origin, MaxRows)
	c.Nulls += (other.Nulls - c.Nulls) * share
	c.Width += (other.Width - c.Width) * share
}
