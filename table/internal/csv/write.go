package csv

import (
	"strings"
	"unicode"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/cell"
)

// Encoder writes rows with quotes only where they are needed. A null is an empty cell, and an empty string is "".
type Encoder struct {
	fields      field.Schema
	separator   byte
	spreadsheet bool
	// needsQuotes marks the bytes that a cell without quotes cannot hold.
	needsQuotes cell.ByteSet
	printers    []cell.Printer
}

// NewEncoder separates cells by commas or by tabs. For a spreadsheet, it keeps text from being taken for a formula.
func NewEncoder(fields field.Schema, tabs, spreadsheet bool) *Encoder {
	e := &Encoder{fields: fields, separator: ',', spreadsheet: spreadsheet}
	if tabs {
		e.separator = '\t'
	}
	e.needsQuotes.Add("\"\n\r\x1a" + string(e.separator))
	if spreadsheet {
		e.needsQuotes.Add(",;\t") // which of them it splits at depends on its settings
	}
	for _, f := range fields {
		printer := cell.PrinterOf(f.Type)
		if f.Type == field.String {
			printer = func(to []byte, v *column.Vector, row int) []byte { return e.appendText(to, v.Texts[row]) }
		}
		e.printers = append(e.printers, printer)
	}
	return e
}

// Header returns what stands before the first row.
func (e *Encoder) Header() (line []byte) {
	if e.spreadsheet {
		line = append(line, "\ufeff"...)
	}
	for c, f := range e.fields {
		if c > 0 {
			line = append(line, e.separator)
		}
		line = e.appendText(line, f.Name)
	}
	return append(line, '\n')
}

// AppendRows adds a line for each row.
func (e *Encoder) AppendRows(text []byte, batch *column.Batch) ([]byte, error) {
	for row := range batch.Rows {
		for c, printer := range e.printers {
			if c > 0 {
				text = append(text, e.separator)
			}
			if v := &batch.Columns[c]; !v.IsNull(row) {
				text = printer(text, v, row)
			}
		}
		text = append(text, '\n')
	}
	return text, nil
}

func (e *Encoder) appendText(line []byte, text string) []byte {
	if e.spreadsheet && readsAsFormula(text) {
		text = "'" + text
	}
	if text != "" && text[0] != ' ' && !e.needsQuotes.OccursIn(text) { // a leading space could pass for padding
		return append(line, text...)
	}
	line = append(line, '"')
	line = append(line, strings.ReplaceAll(text, `"`, `""`)...)
	return append(line, '"')
}

// readsAsFormula reports whether some spreadsheet would compute a cell, perhaps after trimming it.
func readsAsFormula(text string) bool {
	for _, r := range text {
		if strings.ContainsRune("=+-@\t\r\n＝＋－＠", r) {
			return true
		}
		if !unicode.IsSpace(r) && !unicode.IsControl(r) {
			break
		}
	}
	return false
}
