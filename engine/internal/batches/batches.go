// Package batches cuts, joins and keeps batches of rows.
package batches

import (
	"iter"
	"slices"
	"unsafe"

	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Chunks cuts a batch into parts of at most size rows. None of them is empty.
func Chunks(b *column.Batch, size int) iter.Seq[*column.Batch] {
	return func(yield func(*column.Batch) bool) {
		if 0 < b.Rows && b.Rows <= size {
			yield(b)
			return
		}
		for from := 0; from < b.Rows && yield(b.Slice(from, min(from+size, b.Rows))); {
			from += size
		}
	}
}

// Owned returns the same rows, holding on to no text but their own.
func Owned(b *column.Batch) *column.Batch {
	b = b.Slice(0, b.Rows)
	for c := range b.Columns {
		v := &b.Columns[c]
		v.Texts = slices.Clone(v.Texts)
		column.Own(v.Texts)
	}
	return b
}

// Memory is what a batch takes with its headers, which matter where a shuffle has left few rows in each.
func Memory(b *column.Batch) int64 {
	return b.Memory() + int64(unsafe.Sizeof(*b)) + int64(len(b.Columns))*int64(unsafe.Sizeof(column.Vector{}))
}

// Concat joins batches into one that shares their text.
func Concat(parts []*column.Batch, fields field.Schema) *column.Batch {
	all := &column.Batch{Columns: make([]column.Vector, len(fields))}
	for _, batch := range parts {
		all.Rows += batch.Rows
	}
	for c, f := range fields {
		v, at := column.Make(f.Type, all.Rows), 0
		for _, batch := range parts {
			part, into := &batch.Columns[c], v.Slice(at, all.Rows)
			copy(into.Ints, part.Ints)
			copy(into.Doubles, part.Doubles)
			copy(into.Wides, part.Wides)
			copy(into.Texts, part.Texts)
			for row, null := range part.Nulls {
				if null {
					v.SetNull(at + row)
				}
			}
			at += batch.Rows
		}
		all.Columns[c] = v
	}
	return all
}

// RunStarts lists the rows whose keys differ from those before them. before is the previous batch, if any.
func RunStarts(keys, before *column.Batch) (starts []int32) {
	if before == nil || !keyed.Equal(before, before.Rows-1, keys, 0) {
		starts = append(starts, 0)
	}
	for row := 1; row < keys.Rows; row++ {
		if !keyed.Equal(keys, row-1, keys, row) {
			starts = append(starts, int32(row))
		}
	}
	return starts
}

// Bucket sorts rows by their ids, which are below count, and leaves out those whose id is negative. Rows with one id
// keep the given order, or their own if it is nil. starts holds the place at which each id begins, and then the end.
func Bucket(ids []int32, count int, order []int32) (rows, starts []int32) {
	starts = make([]int32, count+2)
	for _, id := range ids {
		if id >= 0 {
			starts[id+2]++
		}
	}
	for i := 1; i < len(starts); i++ {
		starts[i] += starts[i-1]
	}
	rows = make([]int32, starts[count+1])
	for i := range ids {
		row := int32(i)
		if order != nil {
			row = order[i]
		}
		if id := ids[row]; id >= 0 {
			rows[starts[id+1]] = row
			starts[id+1]++
		}
	}
	return rows, starts[:count+1]
}

// AllRows returns 0, 1, 2 and so on, for a number of rows.
func AllRows(count int) []int32 {
	rows := make([]int32, count)
	for i := range rows {
		rows[i] = int32(i)
	}
	return rows
}
