package csv

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

var errNotUTF8 = errors.New("the text is not UTF-8; save the file as UTF-8")

// decode makes a batch of the rows that were found.
func (r *reader) decode() (*column.Batch, error) {
	batch := &column.Batch{Rows: r.rows, Columns: make([]column.Vector, len(r.fields))}
	for c, f := range r.fields {
		v := &batch.Columns[c]
		*v = column.Make(f.Type, r.rows)
		decode := r.decodeValues
		if f.Type == field.String {
			decode = r.decodeTexts
		}
		if row, err := decode(v, c); err != nil {
			return nil, r.cellError(r.span(row, c), r.columns[c], err)
		}
	}
	return batch, nil
}

func (r *reader) span(row, c int) span { return r.spans[row*len(r.fields)+c] }

// decodeTexts copies a column's cells into one block of their own.
func (r *reader) decodeTexts(v *column.Vector, c int) (faulty int, err error) {
	size := 0
	for row := range v.Texts {
		s := r.span(row, c)
		size += int(s.end - s.start)
	}
	var block strings.Builder
	block.Grow(size)
	for row := range v.Texts {
		start := block.Len()
		block.Write(r.text(r.span(row, c)))
		text := block.String()[start:]
		if v.Texts[row] = text; text == "" {
			v.SetNull(row)
		} else if !utf8.RuneStart(text[0]) {
			return row, errNotUTF8
		}
	}
	if !utf8.ValidString(block.String()) {
		for utf8.ValidString(v.Texts[faulty]) {
			faulty++
		}
		return faulty, errNotUTF8
	}
	return 0, nil
}

// decodeValues tries the usual spelling of each cell, and leaves all others to the file's notation.
func (r *reader) decodeValues(v *column.Vector, c int) (faulty int, err error) {
	n := &r.file.notation
	for row := range r.rows {
		text, usual := r.text(r.span(row, c)), false
		switch v.Type {
		case field.Long:
			v.Ints[row], usual = plainInteger(text, 18)
		case field.Int:
			v.Ints[row], usual = plainInteger(text, 9)
		case field.Double:
			v.Doubles[row], usual = plainDouble(text, n.mark)
		case field.Date:
			if n.isoDates {
				v.Ints[row], usual = plainDate(text)
			}
		}
		if usual {
			continue
		}
		if text = bytes.TrimSpace(text); len(text) == 0 {
			v.SetNull(row)
		} else if value, ok := n.parse(v.Type, string(text)); ok {
			v.Set(row, value)
		} else {
			return row, &ValueError{Col: field.Col(c), Type: v.Type, Text: string(text), notation: n}
		}
	}
	return 0, nil
}

// plainInteger reads an optional minus and so few digits that they cannot overflow.
func plainInteger(text []byte, maxDigits int) (int64, bool) {
	sign := int64(1)
	if len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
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

// plainDouble reads up to 15 digits with an optional minus and mark. Such a number and its power of ten are both
// exact, so their quotient is rounded correctly.
func plainDouble(text []byte, mark byte) (float64, bool) {
	sign := 1.0
	if len(text) > 0 && text[0] == '-' {
		sign, text = -1, text[1:]
	}
	if len(text) == 0 || len(text) >= len(powersOfTen) {
		return 0, false
	}
	n, decimals := 0, 0
	for i, b := range text {
		if digit := b - '0'; digit <= 9 {
			n = n*10 + int(digit)
		} else if b == mark && decimals == 0 && i < len(text)-1 {
			decimals = len(text) - 1 - i
		} else {
			return 0, false
		}
	}
	return sign * float64(n) / powersOfTen[decimals], true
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
