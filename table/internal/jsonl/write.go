package jsonl

import (
	"fmt"
	"math"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/cell"
)

// Encoder writes each row as an object on a line of its own. What JSON has no value for is a string: a date, a
// timestamp, a NaN or an infinity.
type Encoder struct {
	fields field.Schema
	// keys holds what stands before each value, as in ,"name":
	keys     [][]byte
	printers []cell.Printer
	// special are the bytes that a string must escape or check.
	special cell.ByteSet
}

// NewEncoder returns the encoder of rows with some fields.
func NewEncoder(fields field.Schema) *Encoder {
	e := &Encoder{fields: fields, keys: make([][]byte, len(fields))}
	for c, f := range fields {
		if c > 0 {
			e.keys[c] = []byte{','}
		}
		e.keys[c], _ = jsontext.AppendQuote(e.keys[c], f.Name) // names are UTF-8
		e.keys[c] = append(e.keys[c], ':')
		e.printers = append(e.printers, cell.PrinterOf(f.Type))
	}
	for b := range e.special {
		if b < ' ' || b == '"' || b == '\\' || b >= utf8.RuneSelf {
			e.special[b] = 1
		}
	}
	return e
}

// Header returns nothing: each line names its fields.
func (*Encoder) Header() []byte { return nil }

// AppendRows adds a line for each row.
func (e *Encoder) AppendRows(text []byte, batch *column.Batch) (_ []byte, err error) {
	for row := range batch.Rows {
		text = append(text, '{')
		for c := range batch.Columns {
			text = append(text, e.keys[c]...)
			switch v := &batch.Columns[c]; {
			case v.IsNull(row):
				text = append(text, "null"...)
			case v.Type == field.String && !e.special.OccursIn(v.Texts[row]):
				text = append(append(append(text, '"'), v.Texts[row]...), '"')
			case v.Type == field.String:
				if text, err = jsontext.AppendQuote(text, v.Texts[row]); err != nil {
					return nil, fmt.Errorf("field %q has the text %.40q, which is not UTF-8", e.fields[c].Name, v.Texts[row])
				}
			case v.Type.Temporal() || (v.Type.Floating() && !finite(v.Doubles[row])):
				text = append(e.printers[c](append(text, '"'), v, row), '"')
			default:
				text = e.printers[c](text, v, row)
			}
		}
		text = append(text, '}', '\n')
	}
	return text, nil
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
