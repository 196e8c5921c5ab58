package expr

import (
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// Eval computes e for each row of its inputs: one batch, or for a pair two of equal length.
// The result may share memory with them.
//
// AND, OR, CASE and COALESCE go from left to right, and never look at a row that is already settled.
func (e *Expr) Eval(inputs ...*column.Batch) (result column.Vector, err error) {
	if e.Op == Column && inputs[0].Rows > 0 {
		return inputs[e.Side].Columns[e.Col], nil
	}
	defer syntax.Catch(&err)
	return frameOver(inputs).eval(e), nil
}

// frame is the rows that are being evaluated. Results have one entry for each of them.
type frame struct {
	inputs []*column.Batch
	rows   []int32 // in ascending order
	// locals are values that were computed once, with a place for each row of the inputs.
	locals []column.Vector
}

func frameOver(inputs []*column.Batch) frame {
	return frame{inputs: inputs, rows: allRows(inputs[0].Rows)}
}

// pick returns the frame's rows of a vector that has all of the inputs'.
func (f frame) pick(v *column.Vector) column.Vector {
	if len(f.rows) == v.Len() {
		return *v
	}
	return v.Gather(f.rows)
}

func (f frame) eval(e *Expr) column.Vector {
	if len(f.rows) == 0 {
		return column.Vector{Type: e.Type}
	}
	switch e.Op {
	case Column:
		return f.pick(f.column(e))
	case Literal:
		return column.Repeat(e.Value, len(f.rows))
	case And, Or:
		return f.connective(e)
	case Not:
		return f.apply(e, unary(func(b int64) int64 { return b ^ 1 }), field.Bool)
	case IsNull:
		out := column.Make(field.Bool, len(f.rows))
		for i, null := range f.eval(e.Args[0]).Nulls {
			out.Ints[i] = oneIf(null)
		}
		return out
	case In:
		return f.in(e)
	case Like:
		return f.like(e)
	case Add, Subtract, Multiply, Divide, Modulo:
		return f.arithmetic(e.Op, e.Type, e.Args[0], e.Args[1])
	case Negate:
		return f.arithmetic(Multiply, e.Type, e.Args[0], newInteger(-1))
	case Concat:
		return f.apply(e, binary(func(a, b string) string { return a + b }), field.String)
	case Case:
		return f.cases(e)
	case Cast:
		return convertAll(f.eval(e.Args[0]), e.Type)
	case Call:
		return f.call(e)
	default:
		return f.compare(e.Op, e.Args[0], e.Args[1])
	}
}

func (f frame) column(e *Expr) *column.Vector {
	if e.Side == localSide {
		return &f.locals[e.Col]
	}
	return &f.inputs[e.Side].Columns[e.Col]
}

func (f frame) evalAs(e *Expr, t field.Type) column.Vector { return convertAll(f.eval(e), t) }

// Fold computes the constant parts of e, which may be nil, and drops the constants that leave an AND
// or OR undecided. A part that fails stays as it is, since no row may ever reach it.
func Fold(e *Expr) *Expr {
	if e == nil || len(e.Args) == 0 {
		return e
	}
	if e = e.mapArgs(Fold); e.Op == And || e.Op == Or {
		e = foldConnective(e)
	}
	if len(e.Args) == 0 || slices.ContainsFunc(e.Args, func(arg *Expr) bool { return arg.Op != Literal }) {
		return e
	}
	v, err := e.Eval(&column.Batch{Rows: 1})
	if err != nil || !printable(v.Value(0)) {
		return e
	}
	return NewLiteral(v.Value(0))
}

// printable keeps folding from writing a huge literal into a plan.
func printable(v field.Value) bool { return len(v.Text) <= 1<<12 }

func foldConnective(e *Expr) *Expr {
	settling, neutral := NewBool(e.Op == Or), NewBool(e.Op == And)
	if slices.ContainsFunc(e.Args, settling.Equal) {
		return settling
	}
	if !slices.ContainsFunc(e.Args, neutral.Equal) {
		return e
	}
	if rest := connect(e.Op, slices.DeleteFunc(slices.Clone(e.Args), neutral.Equal)); rest != nil {
		return NewCast(rest, field.Bool)
	}
	return neutral
}

// Project computes a column for each expression.
func Project(expressions []*Expr, inputs ...*column.Batch) (out *column.Batch, err error) {
	out = &column.Batch{Rows: inputs[0].Rows, Columns: make([]column.Vector, len(expressions))}
	for i := 0; i < len(expressions) && err == nil; i++ {
		out.Columns[i], err = expressions[i].Eval(inputs...)
	}
	return out, err
}
