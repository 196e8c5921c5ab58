// Package column holds rows as typed columns, and turns single values into text and back.
//
// Slice and Gather share text with their source, which is cheap for rows that pass through. Append and
// AppendRows copy it, so that rows which are kept hold on to nothing else.
package column

import (
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/field"
)

// Vector is one column. The Storage of its type names the one slice of values that is in use.
type Vector struct {
	Type field.Type
	// Ints holds values as field.Value.Int does, and bare NULLs.
	Ints    []int64
	Doubles []float64
	Texts   []string
	Wides   []decimal.Int128
	// Nulls is nil, or has an entry for each row. The value under a null means nothing.
	Nulls []bool
}

// Make returns a vector of n zero values.
func Make(t field.Type, n int) Vector {
	switch t.Storage() {
	case field.Wides:
		return Vector{Type: t, Wides: make([]decimal.Int128, n)}
	case field.Doubles:
		return Vector{Type: t, Doubles: make([]float64, n)}
	case field.Texts:
		return Vector{Type: t, Texts: make([]string, n)}
	default:
		return Vector{Type: t, Ints: make([]int64, n)}
	}
}

// Repeat returns a vector that holds one value n times.
func Repeat(value field.Value, n int) Vector {
	v := Make(value.Type, n)
	fillWith(v.Ints, value.Int)
	fillWith(v.Doubles, value.Double)
	fillWith(v.Texts, value.Text)
	fillWith(v.Wides, value.Units())
	if !value.Valid && n > 0 {
		v.Nulls = slices.Repeat([]bool{true}, n)
	}
	return v
}

func fillWith[T any](values []T, value T) {
	for i := range values {
		values[i] = value
	}
}

// Len is the number of rows.
func (v *Vector) Len() int { return len(v.Ints) + len(v.Doubles) + len(v.Texts) + len(v.Wides) }

// IsNull reports whether a row is null.
func (v *Vector) IsNull(row int) bool { return v.Nulls != nil && v.Nulls[row] }

// SetNull makes a row null.
func (v *Vector) SetNull(row int) {
	if v.Nulls == nil {
		v.Nulls = make([]bool, v.Len())
	}
	v.Nulls[row] = true
}

// Value returns one row's value.
func (v *Vector) Value(row int) field.Value {
	value := field.Value{Type: v.Type, Valid: !v.IsNull(row)}
	if !value.Valid {
		return value
	}
	switch v.Type.Storage() {
	case field.Wides:
		return field.ExactValue(v.Type, v.Wides[row])
	case field.Doubles:
		value.Double = v.Doubles[row]
	case field.Texts:
		value.Text = v.Texts[row]
	default:
		value.Int = v.Ints[row]
	}
	return value
}

// Units returns a row of an integer or a decimal, as field.Value.Units does.
func (v *Vector) Units(row int) decimal.Int128 {
	if len(v.Wides) > 0 {
		return v.Wides[row]
	}
	return decimal.FromInt64(v.Ints[row])
}

// Set replaces one row by a null or by a value of the vector's type.
func (v *Vector) Set(row int, value field.Value) {
	switch v.Type.Storage() {
	case field.Doubles:
		v.Doubles[row] = value.Double
	case field.Texts:
		v.Texts[row] = value.Text
	case field.Wides:
		v.Wides[row] = value.Units()
	default:
		v.Ints[row] = value.Int
	}
	if !value.Valid {
		v.SetNull(row)
	} else if v.Nulls != nil {
		v.Nulls[row] = false
	}
}

// Slice returns the rows from one index up to another, without copying.
func (v *Vector) Slice(from, to int) Vector {
	return Vector{
		Type: v.Type, Ints: cut(v.Ints, from, to), Doubles: cut(v.Doubles, from, to),
		Texts: cut(v.Texts, from, to), Wides: cut(v.Wides, from, to), Nulls: cut(v.Nulls, from, to),
	}
}

func cut[T any](values []T, from, to int) []T {
	if len(values) == 0 {
		return nil
	}
	return values[from:to:to]
}

// Gather returns the given rows in the given order. A negative index yields a null, as an outer join needs.
func (v *Vector) Gather(rows []int32) Vector {
	out := Make(v.Type, len(rows))
	out.fill(0, v, rows)
	return out
}

// AppendRows adds the given rows of a vector of the same type. A negative index adds a null.
func (v *Vector) AppendRows(from *Vector, rows []int32) {
	at := v.grow(len(rows))
	v.fill(at, from, rows)
	v.ownTexts(at)
}

// Append adds all rows of a vector of the same type.
func (v *Vector) Append(from *Vector) {
	at := v.grow(from.Len())
	switch v.Type.Storage() {
	case field.Doubles:
		copy(v.Doubles[at:], from.Doubles)
	case field.Texts:
		copy(v.Texts[at:], from.Texts)
	case field.Wides:
		copy(v.Wides[at:], from.Wides)
	default:
		copy(v.Ints[at:], from.Ints)
	}
	v.SetNulls(at, from.Nulls)
	v.ownTexts(at)
}

// AppendValue adds one row.
func (v *Vector) AppendValue(value field.Value) {
	value.Text = strings.Clone(value.Text)
	v.Set(v.grow(1), value)
}

// grow adds n zero values, and returns where they start.
func (v *Vector) grow(n int) int {
	at := v.Len()
	switch v.Type.Storage() {
	case field.Doubles:
		v.Doubles = extend(v.Doubles, n)
	case field.Texts:
		v.Texts = extend(v.Texts, n)
	case field.Wides:
		v.Wides = extend(v.Wides, n)
	default:
		v.Ints = extend(v.Ints, n)
	}
	if v.Nulls != nil {
		v.Nulls = extend(v.Nulls, n)
	}
	return at
}

// extend doubles the capacity when it runs out: append's gentler growth copies a large table five times over.
func extend[T any](values []T, n int) []T {
	if len(values)+n > cap(values) {
		values = slices.Grow(values, max(n, len(values)))
	}
	return append(values, make([]T, n)...)
}

// fill copies the given rows over the zero values that start at an index.
func (v *Vector) fill(at int, from *Vector, rows []int32) {
	var padded bool
	switch v.Type.Storage() {
	case field.Doubles:
		padded = gather(v.Doubles[at:], from.Doubles, rows)
	case field.Texts:
		padded = gather(v.Texts[at:], from.Texts, rows)
	case field.Wides:
		padded = gather(v.Wides[at:], from.Wides, rows)
	default:
		padded = gather(v.Ints[at:], from.Ints, rows)
	}
	if !padded && from.Nulls == nil {
		return
	}
	nulls := make([]bool, len(rows))
	if from.Nulls != nil {
		gather(nulls, from.Nulls, rows)
	}
	for i := 0; padded && i < len(rows); i++ {
		nulls[i] = nulls[i] || rows[i] < 0
	}
	if v.Nulls == nil && v.Len() == len(nulls) && slices.Contains(nulls, true) {
		v.Nulls = nulls
	} else {
		v.SetNulls(at, nulls)
	}
}

// SetNulls copies marks of nulls to the rows from an index on.
func (v *Vector) SetNulls(at int, nulls []bool) {
	if v.Nulls == nil && slices.Contains(nulls, true) {
		v.Nulls = make([]bool, v.Len())
	}
	if v.Nulls != nil {
		copy(v.Nulls[at:], nulls)
	}
}

func gather[T any](to, from []T, rows []int32) (padded bool) {
	to = to[:len(rows)]
	for i, row := range rows {
		if row < 0 {
			padded = true
		} else {
			to[i] = from[row]
		}
	}
	return padded
}

func (v *Vector) ownTexts(at int) {
	if v.Type.Storage() == field.Texts {
		Own(v.Texts[at:])
	}
}

// Own moves texts into one new block of memory, so that they no longer keep alive what they were cut from.
func Own(texts []string) {
	size := 0
	for _, text := range texts {
		size += len(text)
	}
	var block strings.Builder
	block.Grow(size)
	for i, text := range texts {
		start := block.Len()
		block.WriteString(text)
		texts[i] = block.String()[start:]
	}
}

// Bytes is the size that plans count: the type's width for each row, and for strings their lengths.
func (v *Vector) Bytes() int64 {
	if v.Type.Storage() != field.Texts {
		return int64(v.Len()) * int64(v.Type.Width())
	}
	size := 0
	for row, text := range v.Texts {
		if !v.IsNull(row) {
			size += len(text)
		}
	}
	return int64(size)
}

// Memory is about what the rows take in this process.
func (v *Vector) Memory() int64 {
	const number, header = 8, 16
	if v.Type.Storage() == field.Texts {
		return int64(len(v.Nulls)+header*v.Len()) + v.Bytes()
	}
	return int64(len(v.Nulls) + number*(v.Len()+len(v.Wides)))
}
