// Package cost says how large each operator's output is expected to be, and what a plan costs.
//
// Of estimates one operator from its inputs, by the table in estimators.go. An estimate has rows, bytes
// and, where statistics tell, a description of each column. Estimates are pure functions, so the rewrites
// and the search get the same figures. Model turns sizes into network, disk and CPU costs.
package cost

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

const (
	// guessedRows is the size of a source that nothing is known of.
	guessedRows = 1e9
	// MaxRows bounds every derived estimate, so that a chain of crosses stays finite.
	MaxRows = 1e24
)

// Estimate is what is expected of an operator's output.
type Estimate struct {
	physical.Estimate
	// columns is nil where nothing is known of any column. It is never changed, so estimates share it.
	columns []Column
	// origin stands in for each column's Origin where columns is nil.
	origin float64
	// plain is what Columns made up where columns is nil, so that the readers of a wide row share it.
	plain []Column
	op    *plan.Operator
	// expansion is set on the output of an expand, and on a union that adds a few rows to one.
	expansion *expansion
}

// Of estimates an operator's output from its inputs'. A head's input is its initial one, and an
// iteration's is its `next`, or for a delta iteration its initial solution.
func Of(op *plan.Operator, inputs []*Estimate) Estimate {
	stats := op.Stats
	if stats != nil && stats.Rows.Known && stats.Size.Known && !describesColumns(op, inputs) {
		size := physical.Estimate{Rows: stats.Rows.Value, Bytes: stats.Size.Value, Basis: basisOf(stats)}
		return Estimate{Estimate: size, origin: size.Rows, op: op}
	}
	estimate := estimatorOf(op)
	if estimate == nil {
		estimate = guessed
	}
	e := estimate(op, inputs)
	if op.Kind != plan.Expand && op.Kind != plan.Union {
		e.expansion = nil
	}
	if op.Opaque() {
		e.describeOpaque(op, inputs)
	}
	e.op, e.plain = op, nil
	if stats != nil {
		e.override(op, inputs)
	}
	return e
}

func describesColumns(op *plan.Operator, inputs []*Estimate) bool {
	if op.Stats.Columns != nil || (op.Kind == plan.Source && op.Stats.Unique != nil) {
		return true
	}
	return slices.ContainsFunc(inputs, func(in *Estimate) bool { return in.columns != nil })
}

func basisOf(stats *plan.Stats) physical.Basis {
	if stats.Sampled {
		return physical.Sampled
	}
	return physical.Stated
}

// override applies what the program states. Selectivity counts per row of the first input, or of all a union's.
func (e *Estimate) override(op *plan.Operator, inputs []*Estimate) {
	stats := op.Stats
	width := stats.RowSize.Or(max(e.width()+e.statedWidths(op), 0))
	d, most := doubtOf(&e.Estimate), MaxRows
	if op.Kind == plan.Filter || op.JoinType.Filters() {
		most = inputs[0].High().Rows
	}
	switch {
	case stats.Planned:
		e.Rows, e.Basis = stats.Rows.Value, min(max(e.Basis, physical.Assumed), physical.Derived)
	case stats.Rows.Known:
		e.Rows, e.Basis, d = stats.Rows.Value, basisOf(stats), doubt{}
	case stats.Selectivity.Known && op.Kind == plan.Union:
		e.Rows = min(e.Rows*stats.Selectivity.Value, MaxRows)
	case stats.Selectivity.Known && len(inputs) > 0:
		e.Rows, e.Basis = min(inputs[0].Rows*stats.Selectivity.Value, MaxRows), min(inputs[0].Basis, physical.Derived)
		d = doubtOf(&inputs[0].Estimate)
	case stats.Size.Known:
		e.Rows, e.Basis, d = stats.Size.Value/max(width, 1), basisOf(stats), doubt{}
	}
	setRange(&e.Estimate, d, 0, most)
	if op.Kind == plan.Source {
		e.origin = e.Rows
	}
	e.Bytes = stats.Size.Or(e.Rows * width)
	if e.columns != nil || stats.Columns != nil || (stats.Unique != nil && !op.Opaque()) {
		e.stateColumns(op)
	}
}

// statedWidths is how much wider a row is for the widths that its columns state.
func (e *Estimate) statedWidths(op *plan.Operator) float64 {
	extra := 0.0
	for c := range op.Stats.Columns {
		if stated := op.Stats.Columns[c].Width; stated.Known && e.columns != nil {
			extra += stated.Value - e.columns[c].Width
		} else if stated.Known {
			extra += stated.Value - op.Fields[c].Type.Width()
		}
	}
	return extra
}

// width is the mean size of a row.
func (e *Estimate) width() float64 {
	switch {
	case e.Rows > 0:
		return e.Bytes / e.Rows
	case e.columns != nil:
		return widthOf(e.columns)
	default:
		return e.op.Fields.Width()
	}
}

// Distinct returns how many different values the columns hold together, where statistics tell.
func (e *Estimate) Distinct(cols []field.Col) plan.Amount {
	if e.columns == nil {
		return plan.Amount{}
	}
	var buffer [4]Column
	keys := pick(buffer[:0], e.columns, cols)
	count, known := Groups(keys, e.Rows)
	if !known || anyAssumed(keys) {
		return plan.Amount{}
	}
	return plan.Known(count)
}

// Combined estimates what a combiner for target yields, running in the given number of tasks.
func Combined(target *plan.Operator, input, output physical.Estimate, tasks int) physical.Estimate {
	if target.Offset > 0 { // each task must keep the rows that are skipped, too
		output = physical.Estimate{Rows: float64(target.Limit) + float64(target.Offset), Basis: physical.Derived}
	}
	rows := min(input.Rows, float64(tasks)*output.Rows)
	like := input
	if target.Kind == plan.Aggregate || target.Kind == plan.Distinct {
		like = output
		// A task with few rows misses some of the groups. A small gain from that is no reason for a combiner.
		const leastGain = 0.35
		if met := float64(tasks) * drawn(output.Rows, input.Rows/float64(tasks)); output.Basis >= physical.Derived && met < (1-leastGain)*input.Rows {
			rows = min(max(met, output.Rows), rows)
		}
		like.Bytes += like.Rows * partialsBeyondResults(target.Aggregates)
	}
	basis := output.Basis
	if rows == input.Rows {
		basis = input.Basis
	}
	combined := physical.Estimate{Rows: rows, Bytes: rows * like.Bytes / max(like.Rows, 1), Basis: min(basis, physical.Derived)}
	if combined.Known() && input.Most+output.Most > 0 {
		// At best, each group's rows are in one task already.
		combined.Least, combined.Most = min(output.Low().Rows, rows), min(input.High().Rows, float64(tasks)*output.High().Rows, MaxRows)
	}
	return combined
}

// partialsBeyondResults is how much wider some aggregates' partial results are than their final ones.
func partialsBeyondResults(aggregates []expr.Aggregate) (width float64) {
	for _, a := range aggregates {
		if a.Type() == field.String {
			continue
		}
		for _, partial := range a.Partials() {
			width += partial.Type().Width()
		}
		width -= a.Type().Width()
	}
	return max(width, 0)
}
