package expr

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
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

// comparedAs is the type in which values are compared. Literals take the type of the rest where they can, so
// that no column is converted. It is Decimal itself for exact numbers that no one type holds.
func comparedAs(args ...*Expr) field.Type {
	common := commonType(args...)
	if inMicros(common) && varyingType(args) == field.Date && !slices.ContainsFunc(args, hasTimeOfDay) {
		return field.Date
	}
	if !common.IsDecimal() {
		return common
	}
	for _, t := range [...]field.Type{varyingType(args), common} {
		if t != field.Null && !slices.ContainsFunc(args, func(arg *Expr) bool { return !arg.keepsValueAs(t) }) {
			return t
		}
	}
	return field.Decimal
}

func hasTimeOfDay(e *Expr) bool { return inMicros(e.Type) && e.Value.Int%microsPerDay != 0 }

// varyingType is the common type of the operands that are no literals.
func varyingType(args []*Expr) field.Type {
	varying := field.Null
	for _, arg := range args {
		if arg.Op != Literal {
			varying, _ = field.Common(varying, arg.Type)
		}
	}
	return varying
}

// keepsValueAs reports whether an integer or a decimal is sure to be exactly a value of another such type.
func (e *Expr) keepsValueAs(t field.Type) bool {
	if e.Op != Literal || !e.Value.Valid {
		return holds(t, e.Type)
	}
	v, fits := rescaled(e.Value, t)
	return fits && decimal.CompareScaled(v.Units(), t.Scale(), e.Value.Units(), e.Type.Scale()) == 0
}

func (f frame) compare(op Op, left, right *Expr) column.Vector {
	t := comparedAs(left, right)
	var a, b operand
	if t == field.Decimal {
		a, b = f.operand(left, left.Type), f.operand(right, right.Type)
	} else {
		a, b = f.operand(left, t), f.operand(right, t)
	}
	out := column.Make(field.Bool, len(f.rows))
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
	case t == field.Decimal:
		for i := range out.Ints {
			out.Ints[i] = accepts >> (decimal.CompareScaled(a.Units(i&a.mask), a.Type.Scale(), b.Units(i&b.mask), b.Type.Scale()) + 1) & 1
		}
	case t.Storage() == field.Wides:
		for i := range out.Ints {
			out.Ints[i] = accepts >> (a.Wides[i&a.mask].Compare(b.Wides[i&b.mask]) + 1) & 1
		}
	case t.Floating():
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

// AsKeys converts the two sides of an equality so that equal values are held alike, and no others are. Where no
// decimal holds both sides, a value that is too large to equal any of the other side's becomes null, and
// lossless is false.
func AsKeys(a, b *Expr) (keyA, keyB *Expr, lossless bool) {
	if a.Type.Joins(b.Type) {
		return a, b, true
	}
	t, _ := field.CommonKey(a.Type, b.Type)
	keyA, keyB = NewCast(a, t), NewCast(b, t)
	if !t.IsDecimal() || (holds(t, a.Type) && holds(t, b.Type)) {
		return keyA, keyB, true
	}
	return must(typedTryCast(a, t)), must(typedTryCast(b, t)), false
}
