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
		switch xNull, yNull := x.IsNull(i), y.IsNull(j); {
		case xNull || yNull:
			if xNull != yNull {
				return false
			}
		case x.Type == field.String:
			if x.Texts[i] != y.Texts[j] {
				return false
			}
		case x.Type == field.Double:
			if x.Ordinal(i) != y.Ordinal(j) {
				return false
			}
		case x.Ints[i] != y.Ints[j]:
			return false
		}
	}
	return true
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

// Compare orders a row of a and one of b, which hold an order's key columns and no others. Nulls come last.
func Compare(order field.Order, a *column.Batch, i int, b *column.Batch, j int) int {
	for c, key := range order {
		x, y := &a.Columns[c], &b.Columns[c]
		switch xNull, yNull := x.IsNull(i), y.IsNull(j); {
		case xNull && yNull:
		case xNull:
			return 1
		case yNull:
			return -1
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
		entries[row] = entry{prefixOf(&keys.Columns[0], row, order[0].Desc), int32(row)}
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
func prefixOf(v *column.Vector, row int, desc bool) (prefix int64) {
	switch {
	case v.IsNull(row):
		return math.MaxInt64
	case v.Type == field.String:
		var start [8]byte
		copy(start[:], v.Texts[row])
		prefix = int64(binary.BigEndian.Uint64(start[:]) ^ 1<<63)
	default:
		prefix = v.Ordinal(row)
	}
	if desc {
		return ^prefix
	}
	return prefix
}
