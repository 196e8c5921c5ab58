package keyed

import (
	"math/bits"
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Table numbers distinct keys from 0, in the order that it first sees them. Nulls equal each other.
// The zero Table is empty. Find may be called concurrently.
type Table struct {
	keys column.Batch
	// slots is open-addressed. An entry holds the high half of a hash and then a number plus one, or is zero.
	slots []uint64
	shift uint8
	texts int64 // bytes
}

const (
	tableSeed = 0x9e3779b97f4a7c15
	lowHalf   = 1<<32 - 1
)

// Len is the number of keys.
func (t *Table) Len() int { return t.keys.Rows }

// Keys returns the keys by number.
func (t *Table) Keys() *column.Batch { return &t.keys }

// Memory is about what the table takes, in bytes.
func (t *Table) Memory() int64 { return int64(8*len(t.slots)) + Capacity(&t.keys) + t.texts }

// Capacity is the memory of a batch that grows, without its text. Unlike Batch.Memory, it takes constant time.
func Capacity(b *column.Batch) int64 {
	total := 0
	for c := range b.Columns {
		v := &b.Columns[c]
		total += 8*(cap(v.Ints)+cap(v.Doubles)+2*cap(v.Texts)+2*cap(v.Wides)) + cap(v.Nulls)
	}
	return int64(total)
}

// Find returns the number of each row's key, or -1.
func (t *Table) Find(keys *column.Batch) []int32 {
	if t.Len() == 0 {
		return slices.Repeat([]int32{-1}, keys.Rows)
	}
	ids, mask := make([]int32, keys.Rows), uint64(len(t.slots)-1)
	for row, hash := range Hash(keys, tableSeed) {
		for at := hash >> t.shift; ; at = (at + 1) & mask {
			slot := t.slots[at]
			id := int32(slot&lowHalf) - 1
			if slot == 0 || ((slot^hash)>>32 == 0 && Equal(keys, row, &t.keys, int(id))) {
				ids[row] = id
				break
			}
		}
	}
	return ids
}

// Insert returns the number of each row's key, and the rows whose keys were new.
func (t *Table) Insert(keys *column.Batch) (ids, added []int32) {
	if t.slots == nil {
		t.keys = *keys.Gather(nil)
		t.reserve(8)
	}
	ids = make([]int32, keys.Rows)
	old := t.Len()
	for row, hash := range Hash(keys, tableSeed) {
		if 2*(old+len(added)) >= len(t.slots) {
			t.reserve(len(t.slots))
		}
		for at := hash >> t.shift; ; at = (at + 1) & uint64(len(t.slots)-1) {
			slot := t.slots[at]
			id := int(slot&lowHalf) - 1
			if slot == 0 {
				id, added = old+len(added), append(added, int32(row))
				t.slots[at] = hash&^lowHalf | uint64(id+1)
			} else if (slot^hash)>>32 != 0 || (id < old && !Equal(keys, row, &t.keys, id)) ||
				(id >= old && !Equal(keys, row, keys, int(added[id-old]))) {
				continue
			}
			ids[row] = int32(id)
			break
		}
	}
	t.keys.AppendRows(keys, added)
	t.texts += TextBytes(t.keys.Slice(old, t.Len()))
	return ids, added
}

// reserve makes room for a number of keys.
func (t *Table) reserve(keys int) {
	size := bits.Len(uint(2*keys - 1))
	old := t.slots
	t.slots, t.shift = make([]uint64, 1<<size), uint8(64-size)
	for _, slot := range old {
		if slot == 0 {
			continue
		}
		at := slot >> t.shift
		for t.slots[at] != 0 {
			at = (at + 1) & (1<<size - 1)
		}
		t.slots[at] = slot
	}
}

// TextBytes is the length of all of a batch's strings.
func TextBytes(b *column.Batch) (total int64) {
	for c := range b.Columns {
		if v := &b.Columns[c]; v.Type.Storage() == field.Texts {
			total += v.Bytes()
		}
	}
	return total
}
