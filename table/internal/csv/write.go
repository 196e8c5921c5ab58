package csv

import (
	"bufio"
	"io"
	"strings"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Writer writes rows with commas, and with quotes only where they are needed.
type Writer struct{ out *bufio.Writer }

// NewWriter returns a writer that starts with the header row, unless header is nil.
func NewWriter(out io.Writer, header field.Schema) *Writer {
	w := &Writer{out: bufio.NewWriterSize(out, 64<<10)}
	var line []byte
	for _, f := range header {
		line = append(appendText(line, f.Name), ',')
	}
	if line != nil {
		w.out.Write(append(line[:len(line)-1], '\n')) //nolint:errcheck // Close reports it
	}
	return w
}

// Write adds a batch's rows.
func (w *Writer) Write(batch *column.Batch) error {
	for row := range batch.Rows {
		line := w.out.AvailableBuffer()
		for c := range batch.Columns {
			if c > 0 {
				line = append(line, ',')
			}
			if v := &batch.Columns[c]; v.Type == field.String && !v.IsNull(row) {
				line = appendText(line, v.Texts[row])
			} else {
				line = column.AppendFormat(line, v.Value(row))
			}
		}
		if len(line) == 0 { // readers skip a blank line
			line = append(line, `""`...)
		}
		if _, err := w.out.Write(append(line, '\n')); err != nil {
			return err
		}
	}
	return nil
}

// Append adds the rows that another writer wrote without a header.
func (w *Writer) Append(part *io.SectionReader) error {
	_, err := w.out.ReadFrom(part)
	return err
}

// Close writes what is left.
func (w *Writer) Close() error { return w.out.Flush() }

func appendText(line []byte, text string) []byte {
	plain := text != "" && text[0] != ' ' // a leading space could pass for padding
	for i := 0; plain && i < len(text); i++ {
		b := text[i]
		plain = b > ',' || (b != ',' && b != '"' && b != '\n' && b != '\r' && b != '\x1a')
	}
	if plain {
		return append(line, text...)
	}
	line = append(line, '"')
	line = append(line, strings.ReplaceAll(text, `"`, `""`)...)
	return append(line, '"')
}
