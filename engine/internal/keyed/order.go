package keyed

import (
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Equal reports whether a row of a and one of b agree in every column. Nulls equal each other.
func Equal(a *column.Batch, i int, b *column.Batch, j int) bool {
	for c := range a.Columns {
		x, y := &a.Columns[c], &b.Columns[c]
		xNull, yNull := x.IsNull(i), y.IsNull(j)
		if xNull != yNull || (!xNull && !equalValues(x, i, y, j)) {
			return false
		}
	}
	return true
}

func equalValues(x *column.Vector, i int, y *column.Vector, j int) bool {
	switch x.Type.Storage() {
	case field.Ints:
		return x.Ints[i] == y.Ints[j]
	case field.Texts:
		return x.Texts[i] == y.Texts[j]
	case field.Wides:
		return x.Wides[i] == y.Wides[j]
	default:
		return x.Ordinal(i) == y.Ordinal(j)
	}
}

// HasNull reports whether a row is null in any column.
func HasNull(b *column.Batch, row int) bool {
	for c := range b.Columns {
		if b.Columns[c].IsNull(row) {
			return true
		}
	}
	return false
}

// Compare orders a row of a and one of b, which hold an order's key columns and no others.
func Compare(order field.Order, a *column.Batch, i int, b *column.Batch, j int) int {
	for c, key := range order {
		x, y := &a.Columns[c], &b.Columns[c]
		switch xNull, yNull := x.IsNull(i), y.IsNull(j); {
		case xNull && yNull:
		case xNull || yNull:
			if xNull == key.NullsFirst {
				return -1
			}
			return 1
		default:
			if sign := x.CompareRows(i, y, j); sign != 0 && key.Desc {
				return -sign
			} else if sign != 0 {
				return sign
			}
		}
	}
	return 0
}

// Before returns the rows of keys that come before the first row of bound.
func Before(order field.Order, keys, bound *column.Batch) (rows []int32) {
	for row := range keys.Rows {
		if Compare(order, keys, row, bound, 0) < 0 {
			rows = append(rows, int32(row))
		}
	}
	return rows
}

// eachUnequal calls found for each row of a that differs from the row of b which rows names. It skips a negative one.
// A row may be found more than once. It goes column by column, which is much faster than Equal for each row.
func eachUnequal(a, b *column.Batch, rows []int32, found func(row int)) {
	for c := range a.Columns {
		x, y := &a.Columns[c], &b.Columns[c]
		switch plain, storage := x.Nulls == nil && y.Nulls == nil, x.Type.Storage(); {
		case plain && storage == field.Ints:
			eachUnequalValue(x.Ints, y.Ints, rows, found)
		case plain && storage == field.Texts:
			eachUnequalValue(x.Texts, y.Texts, rows, found)
		default:
			for i, j := range rows {
				if j >= 0 && (x.IsNull(i) != y.IsNull(int(j)) || !x.IsNull(i) && !equalValues(x, i, y, int(j))) {
					found(i)
				}
			}
		}
	}
}

func eachUnequalValue[T comparable](x, y []T, rows []int32, found func(row int)) {
	for i, j := range rows {
		if j >= 0 && x[i] != y[j] {
			found(i)
		}
	}
}
