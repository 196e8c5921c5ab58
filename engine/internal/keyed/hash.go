// Package keyed hashes, compares, sorts and indexes rows by their keys.
package keyed

import (
	"encoding/binary"
	"hash/maphash"

	"github.com/dgryski/go-metro"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Spread deals rows to a number of targets by a hash of their keys, the same in every run. Keys that are equal go to
// one target, be they ints or longs. Another seed deals them otherwise.
func Spread(keys *column.Batch, targets int, seed uint64) []int32 {
	dealt := make([]int32, keys.Rows)
	for row, hash := range hash(keys, mix(seed), nil) {
		dealt[row] = int32(hash >> 32 * uint64(targets) >> 32)
	}
	return dealt
}

// hash gives different integers in one column different hashes. Under another seed, other keys collide. Long texts
// hash faster with a seed of their own, but then differently in each run.
func hash(keys *column.Batch, seed uint64, textSeed *maphash.Seed) []uint64 {
	hashes, nullBits := make([]uint64, keys.Rows), mix(^seed)
	for c := range keys.Columns {
		v := &keys.Columns[c]
		switch storage := v.Type.Storage(); {
		case storage == field.Ints && v.Nulls == nil:
			for i, n := range v.Ints[:len(hashes)] {
				hashes[i] = mix(hashes[i] + seed + uint64(n))
			}
		case storage == field.Ints:
			for i, null := range v.Nulls[:len(hashes)] {
				bits := uint64(v.Ints[i])
				if null {
					bits = nullBits
				}
				hashes[i] = mix(hashes[i] + seed + bits)
			}
		case storage == field.Texts:
			hashTexts(hashes, v, seed, textSeed)
		default:
			for i := range hashes {
				bits := nullBits
				switch {
				case v.IsNull(i):
				case storage == field.Wides:
					bits = v.Wides[i].Low + mix(nullBits+uint64(v.Wides[i].High)) // With the seed itself, it could trade places with an earlier key.
				default:
					bits = uint64(v.Ordinal(i))
				}
				hashes[i] = mix(hashes[i] + seed + bits)
			}
		}
	}
	return hashes
}

func hashTexts(hashes []uint64, v *column.Vector, seed uint64, textSeed *maphash.Seed) {
	nulls, nullBits := v.Nulls, mix(^seed)
	for i, text := range v.Texts[:len(hashes)] {
		var bits uint64
		switch n := len(text); { // Up to 16 bytes are read as two pieces that may overlap.
		case nulls != nil && nulls[i]:
			bits = nullBits
		case n == 0:
		case n < 4:
			bits = uint64(text[0]) | uint64(text[n/2])<<8 | uint64(text[n-1])<<16 | uint64(n)<<24
		case n < 8:
			bits = uint64(load32(text)) | uint64(load32(text[n-4:]))>>(8*(8-n)&63)<<32 | uint64(n)<<56
		case n <= 16:
			bits = load64(text) + mix(load64(text[n-8:])+nullBits*uint64(2*n+1))
		case textSeed != nil:
			bits = maphash.String(*textSeed, text)
		default:
			bits = metro.Hash64Str(text, seed)
		}
		hashes[i] = mix(hashes[i] + seed + bits)
	}
}

func load32(text string) uint32 { return binary.LittleEndian.Uint32([]byte(text[:4])) }

func load64(text string) uint64 { return binary.LittleEndian.Uint64([]byte(text[:8])) }

// mix spreads each bit of x over the whole result. No two numbers have the same one.
func mix(x uint64) uint64 {
	const odd = 0xd6e8feb86659fd93
	x = (x ^ x>>32) * odd
	x = (x ^ x>>32) * odd
	return x ^ x>>32
}
