// Package decimal does exact arithmetic on numbers of up to 38 digits.
//
// A decimal is held as a whole number of its smallest unit: 12.50 at scale 2 is 1250. The scale is no part of
// the value. It belongs to the column's type, so most arithmetic is that of integers.
package decimal

import (
	"cmp"
	"math/bits"
)

// Int128 is a signed integer of 128 bits, in two's complement.
type Int128 struct {
	Low  uint64
	High int64
}

// FromInt64 widens an integer.
func FromInt64(n int64) Int128 { return Int128{uint64(n), n >> 63} }

// Int64 returns x, and whether it fits.
func (x Int128) Int64() (int64, bool) { return int64(x.Low), x.High == int64(x.Low)>>63 }

// Compare returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int128) Compare(y Int128) int {
	if x.High != y.High {
		return cmp.Compare(x.High, y.High)
	}
	return cmp.Compare(x.Low, y.Low)
}

// Add returns x + y. It wraps around on overflow.
func (x Int128) Add(y Int128) Int128 {
	low, carry := bits.Add64(x.Low, y.Low, 0)
	return Int128{low, x.High + y.High + int64(carry)}
}
