// Package keyed hashes, compares, sorts and indexes rows by their keys.
package keyed

import (
	"github.com/dgryski/go-metro"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// nullBits is what a null adds to a hash.
const nullBits = 0x6e756c6c9e3779b9

// Hash returns a hash of each row of keys. Keys that are equal hash alike, be they ints or longs.
// Hashes under different seeds are unrelated.
func Hash(keys *column.Batch, seed uint64) []uint64 {
	hashes := make([]uint64, keys.Rows)
	for c := range keys.Columns {
		v := &keys.Columns[c]
		if v.Nulls == nil && v.Type.Storage() == field.Ints {
			for i, n := range v.Ints {
				hashes[i] = mix(hashes[i] + seed + uint64(n))
			}
			continue
		}
		for i := range hashes {
			hashes[i] = mix(hashes[i] + seed + bitsOf(v, i))
		}
	}
	return hashes
}

func bitsOf(v *column.Vector, row int) uint64 {
	if v.IsNull(row) {
		return nullBits
	}
	switch v.Type.Storage() {
	case field.Texts:
		return bitsOfText(v.Texts[row])
	case field.Wides:
		return v.Wides[row].Low + mix(uint64(v.Wides[row].High))
	default:
		return uint64(v.Ordinal(row))
	}
}

func bitsOfText(text string) uint64 {
	if len(text) >= 8 {
		return metro.Hash64Str(text, 0)
	}
	bits := uint64(1)
	for _, b := range []byte(text) {
		bits = bits<<8 | uint64(b)
	}
	return bits
}

// mix spreads each bit of x over the whole result.
func mix(x uint64) uint64 {
	const odd = 0xd6e8feb86659fd93
	x = (x ^ x>>32) * odd
	x = (x ^ x>>32) * odd
	return x ^ x>>32
}
