package expr

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// operand is a vector, or a constant that stands for one: row i is at i&mask.
type operand struct {
	column.Vector
	mask int
}

func (f frame) operand(e *Expr, t field.Type) operand {
	if e.Op == Literal && e.Value.Valid {
		return operand{Vector: convertAll(column.Repeat(e.Value, 1), t)}
	}
	return operand{f.evalAs(e, t), -1}
}

// eitherNull merges two lists of nulls into one that the caller may change.
func eitherNull(a, b []bool) []bool {
	if a == nil {
		a, b = b, a
	}
	a = slices.Clone(a)
	for i, null := range b {
		a[i] = a[i] || null
	}
	return a
}

func (f frame) compare(op Op, left, right *Expr) column.Vector {
	t := commonType(left, right)
	a, b := f.operand(left, t), f.operand(right, t)
	out := column.Make(field.Bool, f.n)
	out.Nulls = eitherNull(a.Nulls, b.Nulls)
	// Bit 0 of accepts is the result for less, bit 1 for equal, and bit 2 for greater.
	accepts := [...]int64{0b010, 0b101, 0b001, 0b011, 0b100, 0b110}[op-Equal]
	switch {
	case t == field.String && (op == Equal || op == NotEqual):
		for i := range out.Ints {
			out.Ints[i] = oneIf((a.Texts[i&a.mask] == b.Texts[i&b.mask]) == (op == Equal))
		}
	case t == field.String:
		for i := range out.Ints {
			out.Ints[i] = accepts >> (cmp.Compare(a.Texts[i&a.mask], b.Texts[i&b.mask]) + 1) & 1
		}
	case t == field.Double:
		for i := range out.Ints {
			out.Ints[i] = accepts >> rank(column.Ordinal(a.Doubles[i&a.mask]), column.Ordinal(b.Doubles[i&b.mask])) & 1
		}
	default:
		for i := range out.Ints {
			out.Ints[i] = accepts >> rank(a.Ints[i&a.mask], b.Ints[i&b.mask]) & 1
		}
	}
	return out
}

// rank is 0, 1 or 2 as a is less than, equal to or greater than b. It does not branch.
func rank(a, b int64) uint8 { return uint8(oneIf(a >= b) + oneIf(a > b)) }

// literalSet holds the list of an IN that is all literals, sorted and of the tested type.
type literalSet struct {
	numbers []int64
	texts   []string
	hasNull bool
}

func newLiteralSet(list []*Expr, t field.Type) *literalSet {
	set := &literalSet{}
	for _, item := range list {
		v, _ := convert(item.Value, t)
		switch {
		case item.Op != Literal:
			return nil
		case !v.Valid:
			set.hasNull = true
		case t == field.String:
			set.texts = append(set.texts, v.Text)
		case t == field.Double:
			set.numbers = append(set.numbers, column.Ordinal(v.Double))
		default:
			set.numbers = append(set.numbers, v.Int)
		}
	}
	slices.Sort(set.numbers)
	slices.Sort(set.texts)
	return set
}

func (f frame) in(e *Expr) column.Vector {
	t := commonType(e.Args...)
	if e.set == nil {
		f, tested := f.withLocal(e.Args[0])
		equalities := make([]*Expr, len(e.Args)-1)
		for i, item := range e.Args[1:] {
			equalities[i] = node(Equal, field.Bool, NewCast(tested, t), item)
		}
		return f.eval(NewOr(equalities...))
	}
	v, out := f.evalAs(e.Args[0], t), column.Make(field.Bool, f.n)
	out.Nulls = slices.Clone(v.Nulls)
	for i := range out.Ints {
		var found bool
		switch {
		case t != field.String:
			_, found = slices.BinarySearch(e.set.numbers, v.Ordinal(i))
		case len(e.set.texts) <= 8:
			found = slices.Contains(e.set.texts, v.Texts[i])
		default:
			_, found = slices.BinarySearch(e.set.texts, v.Texts[i])
		}
		if out.Ints[i] = oneIf(found); !found && e.set.hasNull {
			out.SetNull(i)
		}
	}
	return out
}

func (f frame) arithmetic(op Op, t field.Type, left, right *Expr) column.Vector {
	out := column.Make(t, f.n)
	if t == field.Double {
		a, b := f.operand(left, t), f.operand(right, t)
		out.Nulls = eitherNull(a.Nulls, b.Nulls)
		calculateDoubles(op, out.Doubles, &a, &b)
		return out
	}
	a, b := f.operand(left, left.Type), f.operand(right, right.Type)
	out.Nulls = eitherNull(a.Nulls, b.Nulls)
	low, high := rangeOf(t)
	for i := range out.Ints {
		x, y := a.Ints[i&a.mask], b.Ints[i&b.mask]
		if op == Modulo && y == 0 {
			out.SetNull(i)
			continue
		}
		z, ok := calculate(op, x, y)
		if (!ok || z < low || z > high) && !out.IsNull(i) {
			failf("%s %s %s does not fit in %s",
				column.Format(a.Value(i&a.mask)), operators[op].symbol, column.Format(b.Value(i&b.mask)), aType(t))
		}
		out.Ints[i] = z
	}
	return out
}

// Dates and timestamps stay within the years 0 to 9999, which text can spell.
const firstDay, lastDay = -719528, 2932896

func rangeOf(t field.Type) (low, high int64) {
	switch t {
	case field.Int:
		return math.MinInt32, math.MaxInt32
	case field.Date:
		return firstDay, lastDay
	default:
		return math.MinInt64, math.MaxInt64
	}
}

func calculate(op Op, x, y int64) (z int64, ok bool) {
	switch op {
	case Add:
		z = x + y
		return z, (z > x) == (y > 0)
	case Subtract:
		z = x - y
		return z, (z < x) == (y > 0)
	case Multiply:
		high, _ := bits.Mul64(uint64(x), uint64(y))
		z = x * y
		return z, int64(high)-(x>>63&y)-(y>>63&x) == z>>63
	default:
		return x % y, true
	}
}

func calculateDoubles(op Op, out []float64, a, b *operand) {
	x, y, xMask, yMask := a.Doubles, b.Doubles, a.mask, b.mask
	switch op {
	case Add:
		for i := range out {
			out[i] = x[i&xMask] + y[i&yMask]
		}
	case Subtract:
		for i := range out {
			out[i] = x[i&xMask] - y[i&yMask]
		}
	case Multiply:
		for i := range out {
			out[i] = x[i&xMask] * y[i&yMask]
		}
	case Divide:
		for i := range out {
			out[i] = x[i&xMask] / y[i&yMask]
		}
	default:
		for i := range out {
			out[i] = math.Mod(x[i&xMask], y[i&yMask])
		}
	}
}
