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

// MostBytes is the memory that a batch on its way should take at most, unless it has only one row.
const MostBytes = 2 << 20

// Within cuts a batch into parts of at most some bytes, or of one row. None of them is empty.
func Within(b *column.Batch, bytes int64) iter.Seq[*column.Batch] {
	return func(yield func(*column.Batch) bool) { within(b, bytes, yield) }
}

func within(b *column.Batch, bytes int64, yield func(*column.Batch) bool) bool {
	if b.Rows <= 1 {
		return b.Rows == 0 || yield(b)
	}
	count := int((b.Memory() + bytes - 1) / bytes)
	if count <= 1 {
		return yield(b)
	}
	for part := range Chunks(b, (b.Rows+count-1)/count) {
		if !within(part, bytes, yield) {
			return false
		}
	}
	return true
}

// Coalesced joins small batches into ones of about some rows.
func Coalesced(input iter.Seq[*column.Batch], rows int) iter.Seq[*column.Batch] {
	return func(yield func(*column.Batch) bool) {
		var pending Pending
		for batch := range input {
			if full := pending.Add(batch, rows); full != nil && !yield(full) {
				return
			}
		}
		if rest := pending.Flush(); rest != nil {
			yield(rest)
		}
	}
}

// Pending gathers small batches.
type Pending struct {
	parts []*column.Batch
	rows  int
	bytes int64
}

// Add returns all that it has once that is at least half of a batch of some rows, and otherwise nil.
func (p *Pending) Add(b *column.Batch, rows int) *column.Batch {
	p.parts, p.rows = append(p.parts, Detached(b)), p.rows+b.Rows
	if 2*p.rows < rows {
		if p.bytes += Memory(b); 2*p.bytes < MostBytes {
			return nil
		}
	}
	return p.Flush()
}

// Flush returns all that it has, or nil.
func (p *Pending) Flush() *column.Batch {
	if len(p.parts) == 0 {
		return nil
	}
	all := Concat(p.parts)
	clear(p.parts)
	*p = Pending{parts: p.parts[:0]}
	return all
}

// Owned returns the same rows, holding on to no text but their own.
func Owned(b *column.Batch) *column.Batch {
	b = b.Slice(0, b.Rows)
	for c := range b.Columns {
		b.Columns[c].Texts = slices.Clone(b.Columns[c].Texts)
	}
	return Own(b)
}

// Detached is Owned for a batch of few rows, which may well keep far more text alive than it has.
func Detached(b *column.Batch) *column.Batch {
	const few = 256
	if b.Rows >= few {
		return b
	}
	return Owned(b)
}

// Own is Owned in place, for a batch that nobody else has.
func Own(b *column.Batch) *column.Batch {
	for c := range b.Columns {
		column.Own(b.Columns[c].Texts)
	}
	return b
}

// Numberer counts rows.
type Numberer struct{ next int64 }

// Number returns a batch with one more column, which has the count of rows before each.
func (n *Numberer) Number(b *column.Batch) *column.Batch {
	numbers := column.Make(field.Long, b.Rows)
	for row := range numbers.Ints {
		numbers.Ints[row] = n.next + int64(row)
	}
	n.next += int64(b.Rows)
	return With(b, numbers)
}

// Unnumbered returns a batch without its last column.
func Unnumbered(b *column.Batch) *column.Batch {
	return &column.Batch{Rows: b.Rows, Columns: slices.Clip(b.Columns[:len(b.Columns)-1])}
}

// With returns a batch with one more column.
func With(b *column.Batch, v column.Vector) *column.Batch {
	return &column.Batch{Rows: b.Rows, Columns: append(slices.Clip(b.Columns), v)}
}

// Memory is what a batch takes with its headers, which matter where a shuffle has left few rows in each.
func Memory(b *column.Batch) int64 {
	return b.Memory() + int64(unsafe.Sizeof(*b)) + int64(len(b.Columns))*int64(unsafe.Sizeof(column.Vector{}))
}

// Concat joins one or more batches into one that shares their text.
func Concat(parts []*column.Batch) *column.Batch {
	if len(parts) == 1 {
		return parts[0]
	}
	all := &column.Batch{Columns: make([]column.Vector, len(parts[0].Columns))}
	for _, batch := range parts {
		all.Rows += batch.Rows
	}
	for c := range all.Columns {
		v, at := column.Make(parts[len(parts)-1].Columns[c].Type, all.Rows), 0
		for _, batch := range parts {
			part, into := &batch.Columns[c], v.Slice(at, all.Rows)
			copy(into.Ints, part.Ints)
			copy(into.Doubles, part.Doubles)
			copy(into.Wides, part.Wides)
			copy(into.Texts, part.Texts)
			v.SetNulls(at, part.Nulls)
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
	for row, changes := range keyed.Changes(keys) {
		if changes {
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
