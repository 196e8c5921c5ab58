package cost

import (
	"math"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// The estimators here count the rows of a user's function by rules of thumb. describeOpaque adds the rest.

// opaqueFilterKeeps is the share of rows that a user's filter is supposed to keep.
const opaqueFilterKeeps = 0.5

func oneForEachRow(_ *plan.Operator, inputs []*Estimate) Estimate {
	e := Estimate{Estimate: inputs[0].Estimate, origin: inputs[0].origin}
	e.Basis = basis(true, inputs...)
	return e
}

func aboutAsManyRows(_ *plan.Operator, inputs []*Estimate) Estimate {
	larger, other := inputs[0], inputs[len(inputs)-1]
	if other.Rows > larger.Rows {
		larger, other = other, larger
	}
	return anyNumber(Estimate{Estimate: larger.Estimate, origin: max(larger.origin, other.origin)}, inputs)
}

// anyNumber widens the range for a function that may yield any number of rows where one is expected.
func anyNumber(e Estimate, inputs []*Estimate) Estimate {
	e.Basis = min(e.Basis, basis(false, inputs...))
	setRange(&e.Estimate, offBy(10, 10).and(doubtOf(&e.Estimate)), 0, MaxRows)
	return e
}

func someOfTheRows(_ *plan.Operator, inputs []*Estimate) Estimate {
	return inputs[0].share(verdict{share: opaqueFilterKeeps, counted: 1})
}

func oneForEachGroup(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	return Estimate{Estimate: grouped(in, op.Keys[0]), origin: in.origin}
}

func aboutOneForEachGroup(op *plan.Operator, inputs []*Estimate) Estimate {
	e := oneForEachGroup(op, inputs)
	e.Basis = min(e.Basis, basis(false, inputs...))
	return e
}

func oneForEachPair(op *plan.Operator, inputs []*Estimate) Estimate {
	e := pair(op, inputs).estimate(op, inputs)
	e.Basis = basis(op.Kind == plan.Cross, inputs...)
	return e
}

// describeOpaque gives a function's rows their width, and their columns' statistics. A field that is not
// forwarded, but has the name and type of an input's, is taken to be much like that one.
func (e *Estimate) describeOpaque(op *plan.Operator, inputs []*Estimate) {
	in, last := inputs[0], inputs[len(inputs)-1]
	switch {
	case in.columns != nil || last.columns != nil:
		e.columns = throughFunction(op, inputs, e.Rows)
		e.Bytes = e.Rows * widthOf(e.columns)
	case len(inputs) == 1 && op.Fields.Equal(in.op.Fields):
		e.Bytes = e.Rows * in.width()
	case in.hasUsualWidth() && last.hasUsualWidth():
		e.Bytes = e.Rows * op.Fields.Width()
	default:
		e.Bytes = e.Rows * widthOf(throughFunction(op, inputs, e.Rows))
	}
}

// hasUsualWidth reports whether the rows are as wide as their types alone would suggest.
func (e *Estimate) hasUsualWidth() bool { return math.Abs(e.width()-e.op.Fields.Width()) < 1e-6 }

func throughFunction(op *plan.Operator, inputs []*Estimate, rows float64) []Column {
	columns := make([]Column, len(op.Fields))
	for c, f := range op.Fields {
		columns[c] = Column{Origin: rows, Width: f.Type.Width()}
	}
	described := make([]bool, len(columns))
	take := func(c int, in *Estimate, from field.Col, assumed bool) {
		if from == field.None || described[c] {
			return
		}
		columns[c], described[c] = in.Columns()[from], true
		columns[c].unique = columns[c].unique && !assumed && (op.Kind == plan.Map || op.Kind == plan.Filter)
		if assumed {
			columns[c] = columns[c].detached()
			columns[c].assumed, columns[c].Spread, columns[c].nullsCounted = true, Unbounded, false
		}
		if op.Kind == plan.Filter {
			columns[c] = columns[c].Thinned(in.Rows, opaqueFilterKeeps)
		}
	}
	for side, forwards := range op.Forwards {
		for c, from := range forwards {
			take(c, inputs[side], from, false)
		}
	}
	for _, in := range inputs {
		for c, from := range op.Fields.In(in.op.Fields) {
			if from != field.None && in.op.Fields[from].Type == op.Fields[c].Type {
				take(c, in, from, true)
			}
		}
	}
	capDistinct(columns, rows)
	return columns
}
