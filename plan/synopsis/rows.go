package synopsis

import (
	"math/bits"
	"slices"

	"github.com/dagc/dagc/plan/column"
)

// A rowBridge joins two samples. Rows with equal keys share a slot, and slot 0 is for those without a partner.
type rowBridge struct {
	slots [2][]int32
	count int
}

func bridgeRows(k *keySet) bridge {
	var hashes [2][]uint64
	for side := range 2 {
		columns := slices.DeleteFunc(slices.Clone(k[side][:]), func(c *Column) bool { return c == nil })
		if !columns[0].table.sample.load(columns...) {
			return nil
		}
		hashes[side] = keyHashes(columns)
	}
	small := 0
	if len(hashes[1]) < len(hashes[0]) {
		small = 1
	}
	b, numbers := &rowBridge{}, newNumbering(len(hashes[small]))
	b.slots[small], b.slots[1-small] = make([]int32, len(hashes[small])), make([]int32, len(hashes[1-small]))
	for row, hash := range hashes[small] {
		b.slots[small][row] = numbers.add(hash)
	}
	for row, hash := range hashes[1-small] {
		b.slots[1-small][row] = *numbers.find(hash)
	}
	b.count = len(numbers.hashes)
	return b
}

// keyHashes hashes each row's keys, to 0 if one of them is null.
func keyHashes(columns []*Column) []uint64 {
	keys := &column.Batch{Rows: columns[0].values.Len()}
	for _, c := range columns {
		keys.Columns = append(keys.Columns, *c.values)
	}
	hashes := keys.Hashes()
	for _, c := range columns {
		for row, null := range c.values.Nulls {
			if null {
				hashes[row] = 0
			}
		}
	}
	return hashes
}

func (b *rowBridge) carry(to int, from weights) message {
	factors, slots, scale := make([]float32, b.count), b.slots[1-to], float32(1/from.total)
	for i, row := range from.cells {
		factors[slots[row]] += from.of[i] * scale
	}
	factors[0] = 0
	return message{b.slots[to], factors}
}

func (b *rowBridge) reach(to int, from weights) message {
	factors := make([]float32, b.count)
	for _, row := range from.cells {
		factors[b.slots[1-to][row]] = 1
	}
	factors[0] = 0
	return message{b.slots[to], factors}
}

// seenOf estimates what part of its table's keys a sample has, among those that some rows of the other side have.
func (b *rowBridge) seenOf(side int, rows, others weights) float64 {
	wanted, counts := b.reach(side, others), make([]int32, b.count)
	for _, row := range rows.cells {
		if slot := b.slots[side][row]; wanted.factors[slot] > 0 {
			counts[slot]++
		}
	}
	seen, unseen := countValues(counts)
	return (seen + 1) / (seen + unseen + 1)
}

// countValues counts the values that a sample has, from how often it has each, and by Chao's estimate those it missed.
func countValues(counts []int32) (seen, unseen float64) {
	var times [4]float64
	for _, count := range counts {
		times[min(count, 3)]++
	}
	return times[1] + times[2] + times[3], times[1] * max(times[1]-1, 0) / (2 * (times[2] + 1))
}

// A numbering gives different hashes the numbers from 1 on. The hash 0 has the number 0.
type numbering struct {
	places []int32
	hashes []uint64
}

func newNumbering(most int) *numbering {
	return &numbering{places: make([]int32, 2<<bits.Len(uint(most))), hashes: make([]uint64, 1, most+1)}
}

// find returns the place of a hash's number, which holds 0 if it has none.
func (n *numbering) find(hash uint64) *int32 {
	mask := uint64(len(n.places) - 1)
	for at := hash & mask; ; at = (at + 1) & mask {
		if place := &n.places[at]; *place == 0 || n.hashes[*place] == hash {
			return place
		}
	}
}

func (n *numbering) add(hash uint64) int32 {
	place := n.find(hash)
	if *place == 0 && hash != 0 {
		*place, n.hashes = int32(len(n.hashes)), append(n.hashes, hash)
	}
	return *place
}
