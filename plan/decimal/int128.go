// Package decimal does exact arithmetic on numbers of up to 38 digits.
//
// A decimal is held as a whole number of its smallest unit: 12.50 at scale 2 is 1250. The scale is no part of
// the value. It belongs to the column's type, so most arithmetic is that of integers.
package decimal

import (
	"cmp"
	"math/big"
	"math/bits"
)

// MaxDigits is the most digits that an Int128 always holds.
const MaxDigits = 38

// Int128 is a signed integer of 128 bits, in two's complement.
type Int128 struct {
	Low  uint64
	High int64
}

// FromInt64 widens an integer.
func FromInt64(n int64) Int128 { return Int128{uint64(n), n >> 63} }

// Int64 returns x, and whether it fits.
func (x Int128) Int64() (int64, bool) { return int64(x.Low), x.High == int64(x.Low)>>63 }

// FromBigEndian reads an integer in two's complement, and reports whether it fits.
func FromBigEndian(bytes []byte) (x Int128, fits bool) {
	if len(bytes) > 0 {
		x = FromInt64(int64(int8(bytes[0])) >> 7)
	}
	for _, b := range bytes {
		if x.High>>55 != x.High>>63 {
			return x, false
		}
		x = Int128{x.Low<<8 | uint64(b), x.High<<8 | int64(x.Low>>56)}
	}
	return x, true
}

// Big returns x as an integer without a bound.
func (x Int128) Big() *big.Int {
	n := big.NewInt(x.High)
	return n.Lsh(n, 64).Add(n, new(big.Int).SetUint64(x.Low))
}

// Sign returns -1, 0 or 1.
func (x Int128) Sign() int { return x.Compare(Int128{}) }

// Compare returns -1, 0 or 1 as x is less than, equal to or greater than y.
func (x Int128) Compare(y Int128) int {
	if x.High != y.High {
		return cmp.Compare(x.High, y.High)
	}
	return cmp.Compare(x.Low, y.Low)
}

// Add returns x + y. It wraps around on overflow, but the sum of two numbers of 38 digits then has 39.
func (x Int128) Add(y Int128) Int128 {
	low, carry := bits.Add64(x.Low, y.Low, 0)
	return Int128{low, x.High + y.High + int64(carry)}
}

// Sub returns x - y, and wraps around as Add does.
func (x Int128) Sub(y Int128) Int128 {
	low, borrow := bits.Sub64(x.Low, y.Low, 0)
	return Int128{low, x.High - y.High - int64(borrow)}
}

// Neg returns -x.
func (x Int128) Neg() Int128 { return Int128{}.Sub(x) }

// Abs returns the magnitude of x.
func (x Int128) Abs() Int128 { return x.negatedIf(x.High < 0) }

func (x Int128) negatedIf(negate bool) Int128 {
	if negate {
		return x.Neg()
	}
	return x
}

// Product returns a * b, which always fits.
func Product(a, b int64) Int128 {
	high, low := bits.Mul64(uint64(a), uint64(b))
	return Int128{low, int64(high) - (a >> 63 & b) - (b >> 63 & a)}
}

// Mul returns x * y, and whether it fits.
func (x Int128) Mul(y Int128) (Int128, bool) {
	a, aFits := x.Int64()
	if b, bFits := y.Int64(); aFits && bFits {
		return Product(a, b), true
	}
	long, short := x.Abs(), y.Abs()
	if short.High != 0 {
		long, short = short, long
	}
	carried, low := bits.Mul64(long.Low, short.Low)
	lost, high := bits.Mul64(uint64(long.High), short.Low)
	high, carry := bits.Add64(high, carried, 0)
	fits := short.High == 0 && lost == 0 && carry == 0 && int64(high) >= 0
	return Int128{low, int64(high)}.negatedIf(x.High^y.High < 0), fits
}

// QuoRem divides as Go does: toward zero, with a remainder that has the sign of x. y is not zero.
func (x Int128) QuoRem(y Int128) (quotient, remainder Int128) {
	n, d := x.Abs(), y.Abs()
	if d.High == 0 {
		quotient.High = int64(uint64(n.High) / d.Low)
		quotient.Low, remainder.Low = bits.Div64(uint64(n.High)%d.Low, n.Low, d.Low)
	} else {
		// The top 64 bits of the divisor give a quotient that is right, or one too great (Hacker's Delight, 9-5).
		dropped := uint(bits.Len64(uint64(d.High)))
		top := uint64(d.High)<<(64-dropped) | d.Low>>dropped
		estimate, _ := bits.Div64(uint64(n.High), n.Low, top)
		quotient.Low = max(estimate>>dropped, 1) - 1
		taken, _ := quotient.Mul(d)
		remainder = n.Sub(taken)
		if remainder.Compare(d) >= 0 {
			quotient.Low++
			remainder = remainder.Sub(d)
		}
	}
	return quotient.negatedIf(x.High^y.High < 0), remainder.negatedIf(x.High < 0)
}
