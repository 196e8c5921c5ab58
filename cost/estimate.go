// Package cost holds the cost model, and estimates as pure functions that rewrites and visitors share.
package cost

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// GuessedRows is the size of a source that nothing is known of.
const GuessedRows = 1e9

// Estimate is what is expected of an operator's output.
type Estimate struct {
	physical.Estimate
	// Columns is nil, or has an entry for each output column.
	Columns []plan.ColumnStats
}

// Of estimates an operator's output from its inputs'. A head's input is its initial one, and an
// iteration's is its `next`, or for a delta iteration its initial solution.
func Of(op *plan.Operator, inputs []*Estimate) Estimate {
	e := physical.Estimate{Rows: GuessedRows}
	if len(inputs) > 0 {
		e = inputs[0].Estimate
	}
	if op.Stats != nil && op.Stats.Rows.Known {
		e.Rows, e.Basis = op.Stats.Rows.Value, physical.Stated
	}
	e.Bytes = e.Rows * op.Fields.Width()
	if op.Stats != nil {
		e.Bytes = op.Stats.Size.Or(e.Bytes)
	}
	return Estimate{Estimate: e}
}

// Distinct returns how many different values the columns hold together, where statistics tell.
func (e *Estimate) Distinct(cols []field.Col) plan.Amount {
	if e.Columns == nil {
		return plan.Amount{}
	}
	product := 1.0
	for _, c := range cols {
		if !e.Columns[c].Distinct.Known {
			return plan.Amount{}
		}
		product *= e.Columns[c].Distinct.Value
	}
	return plan.Known(min(product, e.Rows))
}

// Combined estimates what a combiner for target yields, running in the given number of tasks.
func Combined(target *plan.Operator, input, output physical.Estimate, tasks int) physical.Estimate {
	rows := min(input.Rows, float64(tasks)*output.Rows)
	like := input
	if !target.Opaque() {
		like = output
	}
	return physical.Estimate{
		Rows: rows, Bytes: rows * like.Bytes / max(like.Rows, 1), Basis: min(input.Basis, output.Basis, physical.Derived),
	}
}
