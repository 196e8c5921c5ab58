package keyed

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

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

// SortMemory is what Sort takes for each row, in bytes.
const SortMemory = 20

// Sort returns the rows of b in an order. Rows that tie keep their places.
func Sort(b *column.Batch, order field.Order) []int32 {
	type entry struct {
		prefix int64
		row    int32
	}
	keys, entries := b.Pick(order.Cols()), make([]entry, b.Rows)
	for row := range entries {
		entries[row] = entry{prefixOf(&keys.Columns[0], row, order[0]), int32(row)}
	}
	slices.SortFunc(entries, func(x, y entry) int {
		if x.prefix != y.prefix {
			return cmp.Compare(x.prefix, y.prefix)
		}
		return cmp.Or(Compare(order, keys, int(x.row), keys, int(y.row)), cmp.Compare(x.row, y.row))
	})
	rows := make([]int32, len(entries))
	for i, e := range entries {
		rows[i] = e.row
	}
	return rows
}

// prefixOf settles most comparisons without a look at the columns: where prefixes differ, the values do likewise.
func prefixOf(v *column.Vector, row int, key field.SortKey) (prefix int64) {
	switch storage := v.Type.Storage(); {
	case v.IsNull(row) && key.NullsFirst:
		return math.MinInt64
	case v.IsNull(row):
		return math.MaxInt64
	case storage == field.Texts:
		var start [8]byte
		copy(start[:], v.Texts[row])
		prefix = int64(binary.BigEndian.Uint64(start[:]) ^ 1<<63)
	case storage == field.Wides:
		var fits bool
		if prefix, fits = v.Wides[row].Int64(); !fits {
			prefix = math.MaxInt64 ^ v.Wides[row].High>>63 // the nearer end of the range
		}
	default:
		prefix = v.Ordinal(row)
	}
	if key.Desc {
		return ^prefix
	}
	return prefix
}
