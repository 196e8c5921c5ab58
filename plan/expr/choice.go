package expr

import (
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// AND, OR, CASE and COALESCE compute each argument only for the rows that are still open. They gather their
// result in a vector with a place for every row of the inputs.

func (f frame) connective(e *Expr) column.Vector {
	settling := oneIf(e.Op == Or)
	out, open := column.Repeat(NewBool(e.Op == And).Value, f.inputs[0].Rows), f.owningRows()
	for _, arg := range e.Args {
		v, still := open.eval(arg), open.rows[:0]
		for i, row := range open.rows {
			if v.IsNull(i) {
				out.SetNull(int(row))
			} else if v.Ints[i] == settling {
				out.Ints[row] = settling
				if out.Nulls != nil {
					out.Nulls[row] = false
				}
				continue
			}
			still = append(still, row)
		}
		open.rows = still
	}
	return f.pick(&out)
}

// cases starts from a constant ELSE in every row, so that the usual CASE of one condition never lists the other rows.
func (f frame) cases(e *Expr) column.Vector {
	last, rows := len(e.Args)-1, f.inputs[0].Rows
	otherwise := NewCast(e.Args[last], e.Type)
	var out column.Vector
	if otherwise.Op == Literal {
		out = column.Repeat(otherwise.Value, rows)
	} else {
		out = column.Make(e.Type, rows)
	}
	open, chosen, taken, room := f.owningRows(), f, make([]bool, rows), make([]int32, len(f.rows))
	for i := 0; i < last && len(open.rows) > 0; i += 2 {
		chosen.rows = open.where(e.Args[i], true, room)
		chosen.store(e.Args[i+1], &out)
		if i+2 == last && otherwise.Op == Literal {
			return f.pick(&out)
		}
		mark(taken, chosen.rows)
		open.rows = untaken(open.rows, taken)
	}
	open.store(otherwise, &out)
	return f.pick(&out)
}

func (f frame) coalesce(e *Expr) column.Vector {
	first := f.evalAs(e.Args[0], e.Type)
	if !slices.Contains(first.Nulls, true) {
		return first
	}
	out, open := column.Make(e.Type, f.inputs[0].Rows), f.owningRows()
	scatter(&out, f.rows, &first)
	nulls := out.Nulls
	for _, arg := range e.Args[1:] {
		open.rows = keep(open.rows, open.rows, func(row int32) bool { return nulls[row] })
		open.store(arg, &out)
	}
	if !slices.Contains(nulls, true) {
		out.Nulls = nil
	}
	return f.pick(&out)
}

// owningRows returns the frame with a list of rows that the caller may change.
func (f frame) owningRows() frame {
	f.rows = slices.Clone(f.rows)
	return f
}

// store computes e, and puts the results at the frame's rows of a vector.
func (f frame) store(e *Expr, out *column.Vector) {
	if len(f.rows) == 0 {
		return
	}
	if e.Op == Literal {
		v := convertAll(column.Repeat(e.Value, 1), out.Type)
		place(out, f.rows, &v, 0)
		return
	}
	v := f.evalAs(e, out.Type)
	scatter(out, f.rows, &v)
}

func scatter(out *column.Vector, rows []int32, v *column.Vector) { place(out, rows, v, -1) }

// place puts the value at i&mask of a vector at the i-th of some rows.
func place(out *column.Vector, rows []int32, v *column.Vector, mask int) {
	switch out.Type.Storage() {
	case field.Doubles:
		placeValues(out.Doubles, rows, v.Doubles, mask)
	case field.Texts:
		placeValues(out.Texts, rows, v.Texts, mask)
	case field.Wides:
		placeValues(out.Wides, rows, v.Wides, mask)
	default:
		placeValues(out.Ints, rows, v.Ints, mask)
	}
	switch {
	case v.Nulls != nil && out.Nulls == nil:
		out.Nulls = make([]bool, out.Len())
		fallthrough
	case v.Nulls != nil:
		placeValues(out.Nulls, rows, v.Nulls, mask)
	case out.Nulls != nil:
		placeValues(out.Nulls, rows, []bool{false}, 0)
	}
}

func placeValues[T any](out []T, rows []int32, values []T, mask int) {
	for i, row := range rows {
		out[row] = values[i&mask]
	}
}
