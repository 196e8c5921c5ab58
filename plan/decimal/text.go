package decimal

import (
	"slices"
	"strconv"
	"strings"
)

// Append writes x with so many digits after the point, and at least one before it.
func (x Int128) Append(to []byte, scale int) []byte {
	if x.High < 0 {
		to = append(to, '-')
	}
	to = appendDigits(to, x.Abs(), scale+1)
	if scale > 0 {
		to = slices.Insert(to, len(to)-scale, '.')
	}
	return to
}

// appendDigits pads a magnitude with zeros to a length.
func appendDigits(to []byte, x Int128, length int) []byte {
	const inWord = 19
	if x.High != 0 {
		upper, lower := x.QuoRem(powersOfTen[inWord])
		to = appendDigits(to, upper.Abs(), length-inWord)
		x, length = lower.Abs(), inWord
	}
	var buffer [inWord + 1]byte
	digits := strconv.AppendUint(buffer[:0], x.Low, 10)
	for range length - len(digits) {
		to = append(to, '0')
	}
	return append(to, digits...)
}

// Parse reads a number such as -12.5 or 1.25e3, rounded to the nearest at a scale. It reports whether the text
// is a number that has at most MaxDigits then.
func Parse(text string, scale int) (x Int128, ok bool) {
	negative := strings.HasPrefix(text, "-")
	if negative || strings.HasPrefix(text, "+") {
		text = text[1:]
	}
	whole, rest := leadingDigits(text)
	fraction := ""
	if strings.HasPrefix(rest, ".") {
		fraction, rest = leadingDigits(rest[1:])
	}
	exponent, ok := parseExponent(rest)
	if !ok || len(whole)+len(fraction) == 0 {
		return x, false
	}
	digitAt := func(i int) int64 {
		switch {
		case i < 0 || i >= len(whole)+len(fraction):
			return 0
		case i < len(whole):
			return int64(whole[i] - '0')
		default:
			return int64(fraction[i-len(whole)] - '0')
		}
	}
	kept := len(whole) + exponent + scale
	for i := range kept {
		switch {
		case x.High == 0 && x.Low < 1e18:
			x.Low = x.Low*10 + uint64(digitAt(i))
		case x.Fits(MaxDigits - 1):
			x, _ = x.Mul(FromInt64(10))
			x = x.Add(FromInt64(digitAt(i)))
		default:
			return x, false
		}
	}
	if digitAt(kept) >= 5 {
		x = x.Add(FromInt64(1))
	}
	return x.negatedIf(negative), x.Fits(MaxDigits)
}

func leadingDigits(text string) (digits, rest string) {
	n := 0
	for n < len(text) && text[n]-'0' <= 9 {
		n++
	}
	return text[:n], text[n:]
}

// parseExponent reads what follows the digits: nothing, or such as e-3.
func parseExponent(text string) (int, bool) {
	if text == "" {
		return 0, true
	}
	const bits = 11 // enough for any double
	exponent, err := strconv.ParseInt(text[1:], 10, bits)
	return int(exponent), err == nil && (text[0] == 'e' || text[0] == 'E')
}
