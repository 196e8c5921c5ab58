package column

import (
	"cmp"
	"math"

	"github.com/dagc/dagc/plan/field"
)

// Bounds returns the least and the greatest value, which are null where there is none.
// Only finite doubles count, since a range is of no use otherwise.
func (v *Vector) Bounds() (least, greatest field.Value) {
	var low, high int
	switch v.Type.Storage() {
	case field.Doubles:
		low, high = bounds(v.Doubles, func(row int) bool { return v.IsNull(row) || !(math.Abs(v.Doubles[row]) <= math.MaxFloat64) })
	case field.Wides:
		low, high = v.wideBounds()
	case field.Texts:
		low, high = bounds(v.Texts, v.IsNull)
	default:
		low, high = bounds(v.Ints, v.IsNull)
	}
	if low < 0 {
		return field.Value{}, field.Value{}
	}
	return v.Value(low), v.Value(high)
}

func bounds[T cmp.Ordered](values []T, skip func(row int) bool) (low, high int) {
	low, high = -1, -1
	for row, value := range values {
		if (low < 0 || value < values[low]) && !skip(row) {
			low = row
		}
		if (high < 0 || value > values[high]) && !skip(row) {
			high = row
		}
	}
	return low, high
}

func (v *Vector) wideBounds() (low, high int) {
	low, high = -1, -1
	for row, value := range v.Wides {
		if v.IsNull(row) {
			continue
		}
		if low < 0 || value.Compare(v.Wides[low]) < 0 {
			low = row
		}
		if high < 0 || value.Compare(v.Wides[high]) > 0 {
			high = row
		}
	}
	return low, high
}
