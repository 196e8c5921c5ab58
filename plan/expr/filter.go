package expr

import (
	"math"
	"slices"
	"sync"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// A condition is not computed as a column where only its rows are wanted, as in a filter or a CASE. Each test
// narrows a list of rows instead, and reads a column where it lies, so the later conjuncts see only what is left.

// Filter returns the rows for which the condition e is true. Here a conjunct that is null settles its row too.
func (e *Expr) Filter(inputs ...*column.Batch) (rows []int32, err error) {
	defer syntax.Catch(&err)
	f := frameOver(inputs)
	if e == nil {
		return slices.Clone(f.rows), nil
	}
	return f.where(e, true, make([]int32, len(f.rows))), nil
}

var firstRows = sync.OnceValue(func() []int32 { return countTo(column.BatchRows) })

// allRows lists the rows from 0 up to n. The caller must not change them.
func allRows(n int) []int32 {
	if n > column.BatchRows {
		return countTo(n)
	}
	return firstRows()[:n:n]
}

func countTo(n int) []int32 {
	rows := make([]int32, n)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}

// where returns those of the frame's rows for which a condition has the wanted value, and so is not null.
// It writes them into a slice that has room for all, and may be the frame's own.
func (f frame) where(e *Expr, want bool, into []int32) []int32 {
	switch {
	case len(f.rows) == 0:
		return into[:0]
	case e.Op == Not:
		return f.where(e.Args[0], !want, into)
	case e.Op == And && want, e.Op == Or && !want:
		for _, arg := range e.Args {
			f.rows = f.where(arg, want, into)
		}
		return f.rows
	case e.Op == And, e.Op == Or:
		return f.whereAny(e.Args, want, into)
	case e.Op == IsNull:
		return f.whereNull(e.Args[0], want, into)
	case e.Op == In && e.set != nil:
		if e.set.ready().hasNull && !want {
			f.eval(e.Args[0]) // for its failure
			return into[:0]
		}
		return f.test(e.Args[0], e.set.typ, into, func(v *column.Vector, rows, into []int32) []int32 {
			return e.set.where(v, want, rows, into)
		})
	case e.Op == Like && isText(e.Args[1]) && len(e.Args) == 2:
		return f.test(e.Args[0], field.String, into, func(v *column.Vector, rows, into []int32) []int32 {
			return compilePattern(e.Args[1].Value.Text, "").where(v.Texts, want, rows, into)
		})
	case e.Op.Compares():
		if rows, done := f.whereCompared(e, want, into); done {
			return rows
		}
	}
	wanted := oneIf(want)
	return f.test(e, field.Bool, into, func(v *column.Vector, rows, into []int32) []int32 {
		return inRange(v.Ints, wanted, wanted, true, rows, into)
	})
}

// whereAny tries each condition on the rows that none before it has taken.
func (f frame) whereAny(conditions []*Expr, want bool, into []int32) []int32 {
	open, taken, room := f.owningRows(), make([]bool, f.inputs[0].Rows), make([]int32, len(f.rows))
	for i, condition := range conditions {
		if i > 0 {
			open.rows = untaken(open.rows, taken)
		}
		mark(taken, open.where(condition, want, room))
	}
	return keep(f.rows, into, func(row int32) bool { return taken[row] })
}

func mark(taken []bool, rows []int32) {
	for _, row := range rows {
		taken[row] = true
	}
}

// untaken narrows some rows in place.
func untaken(rows []int32, taken []bool) []int32 {
	return keep(rows, rows, func(row int32) bool { return !taken[row] })
}

// keep writes the rows that pass a test into a slice. It does not branch on the test, and is inlined with it.
func keep(rows, into []int32, passes func(row int32) bool) []int32 {
	n := 0
	for _, row := range rows {
		into[n] = row
		if passes(row) {
			n++
		}
	}
	return into[:n]
}

// A rowTest keeps some rows of a vector. It need not mind nulls.
type rowTest func(v *column.Vector, rows, into []int32) []int32

// test runs a test on the values of e as a type, and drops the nulls.
func (f frame) test(e *Expr, t field.Type, into []int32, test rowTest) []int32 {
	if e.Op == Column && e.Type.Joins(t) {
		v := f.column(e)
		return notNull(v, test(v, f.rows, into))
	}
	v := f.evalAs(e, t)
	return f.rowsAt(notNull(&v, test(&v, allRows(len(f.rows)), make([]int32, len(f.rows)))), into)
}

// rowsAt turns positions among the frame's rows into those rows.
func (f frame) rowsAt(positions, into []int32) []int32 {
	for i, at := range positions {
		into[i] = f.rows[at]
	}
	return into[:len(positions)]
}

func notNull(v *column.Vector, rows []int32) []int32 {
	nulls := v.Nulls
	if nulls == nil {
		return rows
	}
	return keep(rows, rows, func(row int32) bool { return !nulls[row] })
}

func (f frame) whereNull(e *Expr, want bool, into []int32) []int32 {
	among := func(nulls []bool, rows, into []int32) []int32 {
		switch {
		case nulls != nil:
			return keep(rows, into, func(row int32) bool { return nulls[row] == want })
		case want:
			return into[:0]
		default:
			return into[:copy(into, rows)]
		}
	}
	if e.Op == Column {
		return among(f.column(e).Nulls, f.rows, into)
	}
	return f.rowsAt(among(f.eval(e).Nulls, allRows(len(f.rows)), make([]int32, len(f.rows))), into)
}

// whereCompared has the common comparisons: of a value with a constant, and of two columns of integers.
func (f frame) whereCompared(e *Expr, want bool, into []int32) (rows []int32, done bool) {
	op, left, right, t := e.Op, e.Args[0], e.Args[1], comparedAs(e.Args...)
	if left.Op == Literal {
		op, left, right = op.Mirrored(), right, left
	}
	if op == NotEqual {
		op, want = Equal, !want
	}
	switch constant := right.Op == Literal && right.Value.Valid; {
	case t == field.Decimal || t.Storage() == field.Wides:
		return nil, false
	case constant && t == field.String && op == Equal:
		return f.test(left, t, into, func(v *column.Vector, rows, into []int32) []int32 {
			return equalTexts(v.Texts, right.Value.Text, want, rows, into)
		}), true
	case constant && t != field.String:
		value, _ := convert(right.Value, t)
		low, high, inside := rangeWhere(op, ordinalOf(value))
		return f.test(left, t, into, func(v *column.Vector, rows, into []int32) []int32 {
			if t.Floating() {
				return doublesInRange(v.Doubles, low, high, inside == want, rows, into)
			}
			return inRange(v.Ints, low, high, inside == want, rows, into)
		}), true
	case t.Storage() == field.Ints && left.Op == Column && right.Op == Column && left.Type.Joins(right.Type):
		a, b := f.column(left), f.column(right)
		return notNull(a, notNull(b, compareInts(op, a.Ints, b.Ints, want, f.rows, into))), true
	default:
		return nil, false
	}
}

// rangeWhere restates a comparison with a constant as lying inside or outside a range.
func rangeWhere(op Op, constant int64) (low, high int64, inside bool) {
	switch op {
	case Equal:
		return constant, constant, true
	case LessEqual, Greater:
		return math.MinInt64, constant, op == LessEqual
	default:
		return constant, math.MaxInt64, op == GreaterEqual
	}
}

func inRange(values []int64, low, high int64, want bool, rows, into []int32) []int32 {
	span := uint64(high - low)
	return keep(rows, into, func(row int32) bool { return (uint64(values[row]-low) <= span) == want })
}

func doublesInRange(values []float64, low, high int64, want bool, rows, into []int32) []int32 {
	span := uint64(high - low)
	return keep(rows, into, func(row int32) bool { return (uint64(column.Ordinal(values[row])-low) <= span) == want })
}

func compareInts(op Op, a, b []int64, want bool, rows, into []int32) []int32 {
	switch op {
	case Equal:
		return keep(rows, into, func(row int32) bool { return (a[row] == b[row]) == want })
	case Greater, LessEqual:
		a, b = b, a
	}
	want = want == (op == Less || op == Greater)
	return keep(rows, into, func(row int32) bool { return (a[row] < b[row]) == want })
}

// equalTexts first looks at the length and the first byte, which spares most calls to compare memory.
func equalTexts(texts []string, constant string, want bool, rows, into []int32) []int32 {
	if constant == "" {
		return keep(rows, into, func(row int32) bool { return (texts[row] == "") == want })
	}
	return keep(rows, into, func(row int32) bool {
		text := texts[row]
		return (len(text) == len(constant) && text[0] == constant[0] && (len(text) == 1 || text == constant)) == want
	})
}
