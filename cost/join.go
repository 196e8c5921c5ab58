package cost

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
)

func joined(op *plan.Operator, inputs []*Estimate) Estimate {
	var sides, keys [2][]Column
	var buffers [2][4]Column
	for side, in := range inputs[:2] {
		sides[side] = in.Columns()
		keys[side] = in.keys(buffers[side][:0], op.Keys[side])
	}
	match := Matching([2]float64{inputs[0].Rows, inputs[1].Rows}, keys)
	if op.Where != nil {
		share, known := Selectivity(op.Where, sides)
		match = match.Where(share)
		match.Known = match.Known && known
	}
	e := Estimate{origin: max(inputs[0].origin, inputs[1].origin)}
	e.Rows, e.Basis = match.Output(op.JoinType), basis(match.Known, inputs...)
	if op.JoinType.Filters() && !inputs[1].Known() {
		e.Rows, e.Basis = inputs[0].Rows, basis(false, inputs[0])
	}
	e.columns = selected(op.Select, sides)
	for c, item := range op.Select {
		if item.Op != expr.Column {
			continue
		}
		side, column := int(item.Side), &e.columns[c]
		if key := slices.Index(op.Keys[side], item.Col); key >= 0 && (op.JoinType == plan.Inner || op.JoinType == plan.Semi) {
			*column = column.Meet(keys[1-side][key])
		} else {
			*column = column.Thinned(match.Rows[side], match.Kept(op.JoinType, side))
		}
		if op.JoinType.Pads(side) {
			column.Nulls = max(column.Nulls, min(match.Rows[1-side]*(1-match.Found[1-side])/max(e.Rows, 1), 1))
		}
	}
	return e.withColumns(e.columns)
}
