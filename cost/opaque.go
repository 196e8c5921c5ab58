package cost

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// The estimators here count the rows of a user's function by rules of thumb. describeOpaque adds the rest.

// opaqueFilterKeeps is the share of rows that a user's filter is supposed to keep.
const opaqueFilterKeeps = 0.5

func rowsOnly(rows float64, b physical.Basis, inputs []*Estimate) Estimate {
	return Estimate{Estimate: physical.Estimate{Rows: rows, Basis: b}, origin: max(inputs[0].origin, inputs[len(inputs)-1].origin)}
}

func oneForEachRow(_ *plan.Operator, inputs []*Estimate) Estimate {
	return rowsOnly(inputs[0].Rows, basis(true, inputs...), inputs)
}

func aboutAsManyRows(_ *plan.Operator, inputs []*Estimate) Estimate {
	return rowsOnly(max(inputs[0].Rows, inputs[len(inputs)-1].Rows), basis(false, inputs...), inputs)
}

func someOfTheRows(_ *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	return rowsOnly(atLeastOne(in.Rows*opaqueFilterKeeps, in.Rows), basis(false, in), inputs)
}

func oneForEachGroup(op *plan.Operator, inputs []*Estimate) Estimate {
	var buffer [4]Column
	groups := grouped(inputs[0], inputs[0].keys(buffer[:0], op.Keys[0]))
	return rowsOnly(groups.Rows, groups.Basis, inputs)
}

func aboutOneForEachGroup(op *plan.Operator, inputs []*Estimate) Estimate {
	e := oneForEachGroup(op, inputs)
	e.Basis = min(e.Basis, basis(false, inputs...))
	return e
}

func oneForEachPair(op *plan.Operator, inputs []*Estimate) Estimate {
	var buffers [2][4]Column
	left, right := inputs[plan.Left], inputs[plan.Right]
	keys := [2][]Column{left.keys(buffers[plan.Left][:0], op.Keys[plan.Left]), right.keys(buffers[plan.Right][:0], op.Keys[plan.Right])}
	rows := Matching([2]float64{left.Rows, right.Rows}, keys).Output(op.JoinType)
	return rowsOnly(rows, basis(op.Kind == plan.Cross, inputs...), inputs)
}

// describeOpaque gives a function's rows their width, and the statistics of the fields that it forwards.
func (e *Estimate) describeOpaque(op *plan.Operator, inputs []*Estimate) {
	in := inputs[0]
	if in.columns != nil || inputs[len(inputs)-1].columns != nil {
		e.columns = forwarded(op, inputs, e.Rows)
	}
	switch {
	case op.Kind == plan.Filter || op.Kind == plan.Reduce:
		e.Bytes = e.Rows * in.width()
	case e.columns != nil:
		e.Bytes = e.Rows * widthOf(e.columns)
	default:
		e.Bytes = e.Rows * op.Fields.Width()
	}
}

func forwarded(op *plan.Operator, inputs []*Estimate, rows float64) []Column {
	columns := make([]Column, len(op.Fields))
	for c, f := range op.Fields {
		columns[c] = Column{Origin: rows, Width: f.Type.Width()}
	}
	for side, forwards := range op.Forwards {
		in := inputs[side]
		for c, from := range forwards {
			if from == field.None || in.columns == nil {
				continue
			}
			columns[c] = in.columns[from]
			if op.Kind == plan.Filter {
				columns[c] = columns[c].Thinned(in.Rows, opaqueFilterKeeps)
			}
			columns[c].Distinct = min(columns[c].Distinct, max(rows, 1))
		}
	}
	return columns
}
