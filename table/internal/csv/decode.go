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
