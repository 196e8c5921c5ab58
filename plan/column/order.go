package column

import (
	"cmp"
	"math"

	"github.com/dagc/dagc/plan/field"
)

// Ordinal maps doubles to integers that compare as SQL does: -0 equals 0, and NaN equals itself and is the greatest.
func Ordinal(x float64) int64 {
	if math.IsNaN(x) {
		return math.MaxInt64
	}
	n := int64(math.Float64bits(x))
	if n < 0 {
		return -(n & math.MaxInt64)
	}
	return n
}

// Ordinal returns an integer that compares as a row's value does, for a vector of Ints or Doubles.
func (v *Vector) Ordinal(row int) int64 {
	if v.Type.Floating() {
		return Ordinal(v.Doubles[row])
	}
	return v.Ints[row]
}

// CompareRows orders a row of v and one of other, which holds its values alike. Neither row is null.
func (v *Vector) CompareRows(row int, other *Vector, otherRow int) int {
	switch v.Type.Storage() {
	case field.Texts:
		return cmp.Compare(v.Texts[row], other.Texts[otherRow])
	case field.Wides:
		return v.Wides[row].Compare(other.Wides[otherRow])
	default:
		return cmp.Compare(v.Ordinal(row), other.Ordinal(otherRow))
	}
}
