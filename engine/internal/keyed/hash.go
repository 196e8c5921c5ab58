// Package keyed hashes, compares, sorts and indexes rows by their keys.
package keyed

import (
	"github.com/dgryski/go-metro"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Spread deals rows to a number of targets by a hash of their keys, the same in every run. Keys that are equal go to
// one target, be they ints or longs. Another seed deals them otherwise.
func Spread(keys *column.Batch, targets int, seed uint64) []int32 {
	dealt := make([]int32, keys.Rows)
	for row, hash := range hash(keys, mix(seed), func(text string) uint64 { return metro.Hash64Str(text, seed) }) {
		dealt[row] = int32(hash >> 32 * uint64(targets) >> 32)
	}
	return dealt
}

// hash gives different integers in one column different hashes. Under another seed, other keys collide.
func hash(keys *column.Batch, seed uint64, hashText func(string) uint64) []uint64 {
	hashes, nullBits := make([]uint64, keys.Rows), mix(^seed)
	for c := range keys.Columns {
		v := &keys.Columns[c]
		storage := v.Type.Storage()
		if v.Nulls == nil && storage == field.Ints {
			for i, n := range v.Ints {
				hashes[i] = mix(hashes[i] + seed + uint64(n))
			}
			continue
		}
		for i := range hashes {
			var bits uint64
			switch {
			case v.IsNull(i):
				bits = nullBits
			case storage == field.Wides:
				bits = v.Wides[i].Low + mix(nullBits+uint64(v.Wides[i].High)) // With the seed itself, it could trade places with an earlier key.
			case storage != field.Texts:
				bits = uint64(v.Ordinal(i))
			case len(v.Texts[i]) < 8:
				bits = packed(v.Texts[i])
			default:
				bits = hashText(v.Texts[i])
			}
			hashes[i] = mix(hashes[i] + seed + bits)
		}
	}
	return hashes
}

// packed puts a text of less than 8 bytes into one number.
func packed(text string) uint64 {
	bits := uint64(1)
	for i := range len(text) {
		bits = bits<<8 | uint64(text[i])
	}
	return bits
}

// mix spreads each bit of x over the whole result. No two numbers have the same one.
func mix(x uint64) uint64 {
	const odd = 0xd6e8feb86659fd93
	x = (x ^ x>>32) * odd
	x = (x ^ x>>32) * odd
	return x ^ x>>32
}
