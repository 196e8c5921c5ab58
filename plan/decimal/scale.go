package decimal

import (
	"math"
	"math/bits"
	"strconv"
)

var powersOfTen = func() (powers [MaxDigits + 1]Int128) {
	powers[0] = FromInt64(1)
	for n := range MaxDigits {
		powers[n+1], _ = powers[n].Mul(FromInt64(10))
	}
	return powers
}()

// Pow10 returns ten to a power from 0 to MaxDigits.
func Pow10(n int) Int128 { return powersOfTen[n] }

// Fits reports whether x has at most so many digits.
func (x Int128) Fits(digits int) bool {
	x, limit := x.Abs(), &powersOfTen[digits]
	_, borrow := bits.Sub64(x.Low, limit.Low, 0)
	_, borrow = bits.Sub64(uint64(x.High), uint64(limit.High), borrow)
	return borrow != 0
}

// Rounding says where a number goes that lies between two others.
type Rounding uint8

// The ways to round.
const (
	Nearest Rounding = iota // and a half away from zero
	TowardZero
	Floor
	Ceiling
)

// DropDigits divides x by ten to a power from 0 to MaxDigits.
func (x Int128) DropDigits(digits int, rounding Rounding) Int128 {
	quotient, remainder := x.QuoRem(powersOfTen[digits])
	sign, rest := remainder.Sign(), remainder.Abs()
	if (rounding == Nearest && rest.Compare(powersOfTen[digits].Sub(rest)) >= 0) ||
		(rounding == Floor && sign < 0) || (rounding == Ceiling && sign > 0) {
		return quotient.Add(FromInt64(int64(sign)))
	}
	return quotient
}

// Rescale moves x from one scale to another, to the nearest. It reports whether the result fits in 128 bits.
func (x Int128) Rescale(from, to int) (Int128, bool) {
	if to < from {
		return x.DropDigits(from-to, Nearest), true
	}
	return x.Mul(powersOfTen[to-from])
}

// CompareScaled is Compare for numbers of two scales. It is exact, even where no one type holds both.
func CompareScaled(x Int128, xScale int, y Int128, yScale int) int {
	if xScale > yScale {
		return -CompareScaled(y, yScale, x, xScale)
	}
	if scaled, fits := x.Rescale(xScale, yScale); fits {
		return scaled.Compare(y)
	}
	return x.Sign()
}

// Float returns the double that is nearest to x at a scale.
func (x Int128) Float(scale int) float64 {
	if n, fits := x.Int64(); fits && ExactInFloat(n, scale) {
		return float64(n) / math.Pow10(scale)
	}
	var buffer [MaxDigits + 4]byte
	nearest, _ := strconv.ParseFloat(string(x.Append(buffer[:0], scale)), 64)
	return nearest
}

// ExactInFloat reports whether doubles hold both n and ten to the power of scale, so that their quotient is
// rounded only once.
func ExactInFloat(n int64, scale int) bool { return -1<<53 <= n && n <= 1<<53 && scale <= 22 }

// FromFloat rounds a double to a scale, and reports whether it has at most MaxDigits then.
func FromFloat(f float64, scale int) (Int128, bool) {
	units := math.Round(f * math.Pow10(scale))
	if math.IsNaN(units) || math.Abs(units) >= 1e38 {
		return Int128{}, false
	}
	high := math.Floor(math.Abs(units) / (1 << 64))
	return Int128{uint64(math.Abs(units) - high*(1<<64)), int64(high)}.negatedIf(units < 0), true
}
