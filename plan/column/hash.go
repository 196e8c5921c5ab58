package column

import (
	"github.com/dgryski/go-metro"

	"github.com/dagc/dagc/plan/field"
)

// Hashes returns a hash of each row, the same in every run. Rows that are equal hash alike, be they ints or longs.
func (b *Batch) Hashes() []uint64 {
	const seed = 0x9e3779b97f4a7c15 // so that 0 does not hash to 0
	return b.HashesWith(seed, func(text string) uint64 { return metro.Hash64Str(text, 0) })
}

// HashesWith gives different integers in one column different hashes. Under another seed, other keys collide.
func (b *Batch) HashesWith(seed uint64, hashText func(string) uint64) []uint64 {
	hashes, nullBits := make([]uint64, b.Rows), Mix(^seed)
	for c := range b.Columns {
		v := &b.Columns[c]
		storage := v.Type.Storage()
		if v.Nulls == nil && storage == field.Ints {
			for i, n := range v.Ints {
				hashes[i] = Mix(hashes[i] + seed + uint64(n))
			}
			continue
		}
		for i := range hashes {
			var bits uint64
			switch {
			case v.IsNull(i):
				bits = nullBits
			case storage == field.Wides:
				bits = v.Wides[i].Low + Mix(nullBits+uint64(v.Wides[i].High)) // With the seed itself, it could trade places with an earlier key.
			case storage != field.Texts:
				bits = uint64(v.Ordinal(i))
			case len(v.Texts[i]) < 8:
				bits = packed(v.Texts[i])
			default:
				bits = hashText(v.Texts[i])
			}
			hashes[i] = Mix(hashes[i] + seed + bits)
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

// Mix spreads each bit of x over the whole result. No two numbers have the same one.
func Mix(x uint64) uint64 {
	const odd = 0xd6e8feb86659fd93
	x = (x ^ x>>32) * odd
	x = (x ^ x>>32) * odd
	return x ^ x>>32
}
