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
	defer syntax.Catch(&err)
	return frame{inputs: inputs, n: inputs[0].Rows}.eval(e), nil
}

// Filter returns the rows for which the condition e is true. Here a conjunct that is null settles its row too.
func (e *Expr) Filter(inputs ...*column.Batch) (rows []int32, err error) {
	defer syntax.Catch(&err)
	f := frame{inputs: inputs, n: inputs[0].Rows}
	for _, conjunct := range e.Conjuncts() {
		v := f.eval(conjunct)
		f = f.narrow(trueRows(&v))
	}
	return f.rows, nil
}

// frame is the rows that are being evaluated. Results have one entry for each of them.
type frame struct {
	inputs []*column.Batch
	rows   []int32 // nil for all
	n      int
	// locals are values that were computed once, for all the rows of the inputs.
	locals []column.Vector
}

// narrow keeps the rows at some positions. It takes the slice over.
func (f frame) narrow(positions []int32) frame {
	if f.rows != nil {
		for i, at := range positions {
			positions[i] = f.rows[at]
		}
	}
	return frame{f.inputs, positions, len(positions), f.locals}
}

func (f frame) at(positions []int32) frame {
	if len(positions) == f.n {
		return f
	}
	return f.narrow(slices.Clone(positions))
}

func trueRows(v *column.Vector) []int32 {
	rows, n := make([]int32, len(v.Ints)), 0
	for i, x := range v.Ints {
		rows[n] = int32(i)
		n += int(x & 1)
	}
	if v.Nulls != nil {
		return slices.DeleteFunc(rows[:n], func(row int32) bool { return v.Nulls[row] })
	}
	return rows[:n]
}

func (f frame) eval(e *Expr) column.Vector {
	if f.n == 0 {
		return column.Vector{Type: e.Type}
	}
	switch e.Op {
	case Column:
		v := f.column(e)
		if f.n == v.Len() {
			return *v
		}
		return v.Gather(f.rows)
	case Literal:
		return column.Repeat(e.Value, f.n)
	case And, Or:
		return f.connective(e)
	case Not:
		return f.apply(e, unary(func(b int64) int64 { return b ^ 1 }), field.Bool)
	case IsNull:
		out := column.Make(field.Bool, f.n)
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

func (f frame) positions() []int32 {
	all := make([]int32, f.n)
	for i := range all {
		all[i] = int32(i)
	}
	return all
}

func (f frame) connective(e *Expr) column.Vector {
	settling := oneIf(e.Op == Or)
	out := column.Repeat(NewBool(e.Op == And).Value, f.n)
	open := f.positions()
	for _, arg := range e.Args {
		v, still := f.at(open).eval(arg), open[:0]
		for i, at := range open {
			if v.IsNull(i) {
				out.SetNull(int(at))
			} else if v.Ints[i] == settling {
				if out.Ints[at] = settling; out.Nulls != nil {
					out.Nulls[at] = false
				}
				continue
			}
			still = append(still, at)
		}
		open = still
	}
	return out
}

func (f frame) cases(e *Expr) column.Vector {
	out := column.Make(e.Type, f.n)
	open, args := f.positions(), e.Args
	for ; len(args) > 1 && len(open) > 0; args = args[2:] {
		condition := f.at(open).eval(args[0])
		var taken []int32
		taken, open = divide(open, func(i int) bool { return !condition.IsNull(i) && condition.Ints[i] == 1 })
		scatter(&out, taken, f.at(taken).evalAs(args[1], e.Type))
	}
	scatter(&out, open, f.at(open).evalAs(args[len(args)-1], e.Type))
	return out
}

func (f frame) coalesce(e *Expr) column.Vector {
	out := column.Make(e.Type, f.n)
	open := f.positions()
	for _, arg := range e.Args {
		v := f.at(open).evalAs(arg, e.Type)
		scatter(&out, open, v)
		open, _ = divide(open, v.IsNull)
	}
	return out
}

// divide parts positions by a test of their index. It takes the slice over.
func divide(positions []int32, test func(i int) bool) (yes, no []int32) {
	yes, no = make([]int32, 0, len(positions)), positions[:0]
	for i, at := range positions {
		if test(i) {
			yes = append(yes, at)
		} else {
			no = append(no, at)
		}
	}
	return yes, no
}

func scatter(out *column.Vector, positions []int32, v column.Vector) {
	for i, at := range positions {
		out.Set(int(at), v.Value(i))
	}
}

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
