package cell

import (
	"encoding/binary"
	"math"
	"math/bits"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/field"
)

// Printer adds the text of a row that is not null.
type Printer func(to []byte, v *column.Vector, row int) []byte

// PrinterOf returns a printer that writes what column.AppendFormat does, but the usual values several times as fast.
func PrinterOf(t field.Type) Printer {
	switch {
	case t.Integer():
		return func(to []byte, v *column.Vector, row int) []byte { return appendScaled(to, v.Ints[row], 0) }
	case t.IsDecimal() && t.Storage() == field.Ints:
		scale := t.Scale()
		return func(to []byte, v *column.Vector, row int) []byte { return appendScaled(to, v.Ints[row], scale) }
	case t == field.Double:
		return printDouble
	case t == field.Date:
		return printDate
	case t.Temporal():
		return printTimestamp
	default:
		return printAny
	}
}

func printAny(to []byte, v *column.Vector, row int) []byte {
	return column.AppendFormat(to, v.Value(row))
}

// wordDigits is the inverse of wordValue: it splits a number below 10^8 into fours, then pairs, then digits.
func wordDigits(n uint64) uint64 {
	word := n/10000 | n%10000<<32
	hundreds := (word * 10486 >> 20) & 0x0000007f0000007f
	word = hundreds | (word-100*hundreds)<<16
	tens := (word * 103 >> 10) & 0x000f000f000f000f
	return tens | (word-10*tens)<<8
}

// appendDigits pads a number with zeros to a length of at least one.
func appendDigits(to []byte, n uint64, length int) []byte {
	if n >= 1e8 || length > 8 {
		to, n, length = appendDigits(to, n/1e8, max(length-8, 1)), n%1e8, 8
	}
	word := wordDigits(n)
	zeros := min(bits.TrailingZeros64(word)/8, 8-length)
	to = binary.LittleEndian.AppendUint64(to, (word|0x3030303030303030)>>(8*zeros&63))
	return to[:len(to)-zeros]
}

// appendScaled writes a count of units with so many digits after the point.
func appendScaled(to []byte, units int64, scale int) []byte {
	n := uint64(units)
	if units < 0 {
		to, n = append(to, '-'), -n
	}
	if scale == 0 {
		return appendDigits(to, n, 1)
	}
	one := decimal.Pow10(scale).Low
	return appendDigits(append(appendDigits(to, n/one, 1), '.'), n%one, scale)
}

// printDouble takes a short cut for a number with up to four digits after the point and 15 in all. No two such
// numbers have the same double, so the one that gives it back is its shortest text.
func printDouble(to []byte, v *column.Vector, row int) []byte {
	const scale, one = 4, 1e4
	x := v.Doubles[row]
	units := int64(x*one + math.Copysign(0.5, x))
	if !(math.Abs(x) < 1e11) || units == 0 || float64(units)/one != x {
		return printAny(to, v, row)
	}
	return trimZeros(appendScaled(to, units, scale), scale-1)
}

func trimZeros(text []byte, most int) []byte {
	for ; most > 0 && text[len(text)-1] == '0'; most-- {
		text = text[:len(text)-1]
	}
	return text
}

// The first and the last day whose year has four digits.
const firstDay, lastDay = -719162, 2932896

func printDate(to []byte, v *column.Vector, row int) []byte {
	if days := v.Ints[row]; firstDay <= days && days <= lastDay {
		return appendDate(to, days)
	}
	return printAny(to, v, row)
}

func appendDate(to []byte, days int64) []byte {
	year, month, day := column.Time(days * column.MicrosPerDay).Date()
	d := wordDigits(uint64(year*10000+int(month)*100+day)) | 0x3030303030303030
	return append(binary.LittleEndian.AppendUint32(to, uint32(d)), '-', byte(d>>32), byte(d>>40), '-', byte(d>>48), byte(d>>56))
}

func printTimestamp(to []byte, v *column.Vector, row int) []byte {
	sinceFirst := uint64(v.Ints[row] - firstDay*column.MicrosPerDay)
	days, micros := sinceFirst/column.MicrosPerDay, sinceFirst%column.MicrosPerDay
	if days > lastDay-firstDay {
		return printAny(to, v, row)
	}
	seconds := micros / 1e6
	d := wordDigits(seconds/3600*10000+seconds/60%60*100+seconds%60) | 0x3030303030303030
	to = append(appendDate(to, int64(days)+firstDay), ' ', byte(d>>16), byte(d>>24), ':', byte(d>>32), byte(d>>40), ':', byte(d>>48), byte(d>>56))
	if micros%1e6 != 0 {
		to = trimZeros(appendDigits(append(to, '.'), micros%1e6, 6), 5)
	}
	if v.Type == field.TimestampTZ {
		to = append(to, "+00"...)
	}
	return to
}

// ByteSet holds some values of a byte.
type ByteSet [256]uint8

// Add puts in all bytes of a text.
func (s *ByteSet) Add(text string) {
	for i := range len(text) {
		s[text[i]] = 1
	}
}

// OccursIn reports whether a text has one of the bytes. Most have none, so it does not stop to look.
func (s *ByteSet) OccursIn(text string) bool {
	var found uint8
	for ; len(text) >= 4; text = text[4:] {
		found |= s[text[0]] | s[text[1]] | s[text[2]] | s[text[3]]
	}
	for i := range len(text) {
		found |= s[text[i]]
	}
	return found != 0
}
