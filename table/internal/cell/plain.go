package cell

import (
	"encoding/binary"
	"math/bits"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
)

// digitWord loads one to eight bytes, which have room after them, as the digits of an eight-digit number.
// It also returns the high bit of each byte that is no digit. A loop would mispredict its end for every cell.
func digitWord(text []byte) (digits, others uint64) {
	digits = (binary.LittleEndian.Uint64(text[:8]) ^ 0x3030303030303030) << (uint(64-8*len(text)) & 63)
	return digits, ((digits + 0x7676767676767676) | digits) & 0x8080808080808080
}

// wordValue adds up digits in pairs, then in fours, then all.
func wordValue(digits uint64) int64 {
	digits = (digits * (10<<8 + 1) >> 8) & 0x00ff00ff00ff00ff
	digits = (digits * (100<<16 + 1) >> 16) & 0x0000ffff0000ffff
	return int64(digits * (10000<<32 + 1) >> 32)
}

// plainInteger reads an optional minus and so few digits that they cannot overflow.
func plainInteger(text []byte, maxDigits int) (int64, bool) {
	sign := int64(1)
	if len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if uint(len(text)-1) < 8 {
		digits, others := digitWord(text)
		return sign * wordValue(digits), others == 0
	}
	var n int64
	for _, b := range text {
		if b -= '0'; b > 9 {
			return 0, false
		}
		n = n*10 + int64(b)
	}
	return sign * n, len(text) > 0 && len(text) <= maxDigits
}

var powersOfTen = [16]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15}

// plainDigits reads up to 15 digits with an optional minus and mark, and counts those after the mark.
func plainDigits(text []byte, mark byte) (n int64, decimals int, ok bool) {
	sign := int64(1)
	if len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if uint(len(text)-1) < 8 {
		digits, others := digitWord(text)
		if others == 0 {
			return sign * wordValue(digits), 0, true
		}
		at := uint(bits.TrailingZeros64(others)) & 56 // the first bit of the mark
		usual := others&(others-1) == 0 && byte(digits>>at) == mark^'0' && at < 56
		digits = digits&(0xffffffffffffff00<<at) | digits&(1<<at-1)<<8
		return sign * wordValue(digits), int(7 - at/8), usual
	}
	if len(text) == 0 || len(text) >= len(powersOfTen) {
		return 0, 0, false
	}
	for i, b := range text {
		if digit := b - '0'; digit <= 9 {
			n = n*10 + int64(digit)
		} else if b == mark && decimals == 0 && i < len(text)-1 {
			decimals = len(text) - 1 - i
		} else {
			return 0, 0, false
		}
	}
	return sign * n, decimals, true
}

// plainDouble reads what plainDigits does. Such a number and its power of ten are both exact, so their quotient is
// rounded correctly.
func plainDouble(text []byte, mark byte) (float64, bool) {
	n, decimals, ok := plainDigits(text, mark)
	return float64(n) / powersOfTen[decimals&15], ok && (n != 0 || text[0] != '-')
}

// plainDecimal reads what plainDigits does, where it needs no rounding to be a decimal of up to 18 digits.
func plainDecimal(text []byte, mark byte, precision, scale int) (int64, bool) {
	n, decimals, ok := plainDigits(text, mark)
	missing := scale - decimals
	if !ok || missing < 0 {
		return 0, false
	}
	return n * int64(decimal.Pow10(missing).Low), uint64(max(n, -n)) < decimal.Pow10(precision-missing).Low
}

// plainDate reads YYYY-MM-DD.
func plainDate(text []byte) (int64, bool) {
	if len(text) != 10 || text[4] != '-' || text[7] != '-' {
		return 0, false
	}
	return column.Days(twoDigits(text[0:])*100+twoDigits(text[2:]), twoDigits(text[5:]), twoDigits(text[8:]))
}

// twoDigits returns a number that makes any date invalid where text does not start with two digits.
func twoDigits(text []byte) int {
	if tens, ones := text[0]-'0', text[1]-'0'; tens <= 9 && ones <= 9 {
		return int(tens)*10 + int(ones)
	}
	return -1e6
}

// plainTimestamp reads YYYY-MM-DD HH:MM:SS, perhaps with a T, and with up to six digits of a fraction.
func plainTimestamp(text []byte) (int64, bool) {
	const length = len("YYYY-MM-DD HH:MM:SS")
	if len(text) < length || (text[10] != ' ' && text[10] != 'T') || text[13] != ':' || text[16] != ':' {
		return 0, false
	}
	days, ok := plainDate(text[:10])
	hour, minute, second := twoDigits(text[11:]), twoDigits(text[14:]), twoDigits(text[17:])
	micros := days*column.MicrosPerDay + int64((hour*60+minute)*60+second)*1e6
	ok = ok && uint(hour) < 24 && uint(minute) < 60 && uint(second) < 60
	if len(text) == length {
		return micros, ok
	}
	fraction := text[length+1:]
	if text[length] != '.' || uint(len(fraction)-1) >= 6 {
		return 0, false
	}
	digits, others := digitWord(fraction)
	return micros + wordValue(digits)*int64(powersOfTen[6-len(fraction)]), ok && others == 0
}

// withoutUTC drops the usual ways to end a timestamp in UTC.
func withoutUTC(text []byte) []byte {
	for _, zone := range [...]string{"Z", "+00", "+00:00"} {
		if at := len(text) - len(zone); at >= 0 && string(text[at:]) == zone {
			return text[:at]
		}
	}
	return text
}

func plainBool(text []byte) (int64, bool) {
	if string(text) == "true" {
		return 1, true
	}
	return 0, string(text) == "false"
}

// zeroPadded reports whether a number starts with a zero that says nothing, as codes such as 02134 do.
func zeroPadded[T string | []byte](text T) bool {
	if len(text) > 0 && text[0] == '-' {
		text = text[1:]
	}
	return len(text) > 1 && text[0] == '0' && text[1]-'0' <= 9
}
