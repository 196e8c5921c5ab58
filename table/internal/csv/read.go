package csv

import (
	"bytes"
	"errors"
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// reader turns a stretch of a file into batches. It first finds the wanted cells of many rows, then decodes
// them a column at a time.
type reader struct {
	*window
	fields  field.Schema
	columns []int // each field's place in the header

	rows  int
	spans []span // for each row, one for each field
	// cuts holds the position before each cell of a row, up to the one after the last wanted cell.
	cuts  []int32
	cells []cell
}

// read yields the rows between two offsets, each of which is where a row starts or the file ends.
func (f *File) read(from, to int64, fields field.Schema, columns []int) column.Stream {
	return func(yield func(*column.Batch, error) bool) {
		r, err := f.reader(from, to, fields, columns)
		if err != nil {
			yield(nil, err)
			return
		}
		defer r.close()
		for r.at() < to {
			batch, err := r.next()
			if err != nil {
				yield(nil, err)
				return
			}
			if batch.Rows > 0 && !yield(batch, nil) {
				return
			}
		}
	}
}

func (f *File) reader(from, to int64, fields field.Schema, columns []int) (*reader, error) {
	w, err := f.window(from, to)
	cuts := make([]int32, slices.Max(append([]int{-1}, columns...))+2)
	return &reader{window: w, fields: fields, columns: columns, cuts: cuts}, err
}

// next reads one batch, which is empty where the window held no whole row.
func (r *reader) next() (*column.Batch, error) {
	if err := r.slide(); err != nil {
		return nil, err
	}
	if err := r.findRows(column.BatchRows); err != nil {
		return nil, err
	}
	return r.decode()
}

func (r *reader) findRows(most int) error {
	r.rows, r.spans = 0, r.spans[:0]
	f, lines := r.file, r.lines
	simple := len(f.delimiter) == 1 && !f.padded && len(f.header) > 1
	quote := -1 // where the next one is
	for r.pos < len(lines) && r.rows < most {
		if quote < r.pos {
			quote = r.pos + indexOrLen(lines[r.pos:], '"')
		}
		end := r.pos + bytes.IndexByte(lines[r.pos:], f.newline)
		if simple && quote > end && bytes.Count(lines[r.pos:end], f.delimiter) == len(f.header)-1 {
			r.plainRow(end)
		} else if simple && quote < end && r.rowWithPlainStart(quote) {
			continue
		} else if len(f.header) > 1 && f.blank(lines[r.pos:end]) { // in a single column it is a null
			r.pos = end + 1
		} else if whole, err := r.anyRow(); !whole {
			return err
		}
	}
	return nil
}

func indexOrLen(data []byte, b byte) int {
	if i := bytes.IndexByte(data, b); i >= 0 {
		return i
	}
	return len(data)
}

// plainRow takes a row with the right number of cells, and no quote up to the last wanted one. It looks no further than it must.
func (r *reader) plainRow(end int) {
	cuts := r.cuts
	cuts[0] = int32(r.pos - 1)
	delimiters := cuts[1:]
	if last := len(r.file.header) - 1; len(delimiters) > last {
		delimiters[last] = int32(trimReturns(r.lines, r.pos, end))
		delimiters = delimiters[:last]
	}
	cutPlain(r.lines, r.pos, r.file.delimiter[0], delimiters)
	spans := r.spans
	for _, c := range r.columns {
		spans = append(spans, span{cuts[c] + 1, cuts[c+1]})
	}
	r.spans, r.rows, r.pos = spans, r.rows+1, end+1
}

// rowWithPlainStart takes a sound row whose first quote opens a cell after the wanted ones, as a last column
// of free text does.
func (r *reader) rowWithPlainStart(quote int) bool {
	f := r.file
	before := bytes.Count(r.lines[r.pos:quote], f.delimiter)
	if before < max(len(r.cuts)-1, 1) || r.lines[quote-1] != f.delimiter[0] {
		return false
	}
	rest, next, err := f.row(r.lines, quote, r.cells[:0])
	if r.cells = rest; err != nil || before+len(rest) != len(f.header) {
		return false
	}
	r.plainRow(next - 1)
	return true
}

// anyRow takes the next row, unless it is faulty or reaches beyond the window.
func (r *reader) anyRow() (whole bool, err error) {
	var next int
	r.cells, next, err = r.file.row(r.lines, r.pos, r.cells[:0])
	switch count := len(r.cells); {
	case errors.Is(err, errOpenQuote) && !r.drained():
		return false, nil
	case err != nil:
		return false, r.cellError(r.cells[count-1].span, count-1, err)
	case count != len(r.file.header):
		return false, r.widthError(count)
	}
	for _, c := range r.columns {
		r.cells[c] = cell{span: r.cells[c].unescape(r.lines)}
		r.spans = append(r.spans, r.cells[c].span)
	}
	r.rows, r.pos = r.rows+1, next
	return true, nil
}

func (r *reader) widthError(count int) error {
	advice := ""
	if count > len(r.file.header) {
		advice = "; a cell that holds the delimiter needs quotes"
	}
	return r.file.errorAt(r.at(), "the header has %d cells, and this row has %d%s", len(r.file.header), count, advice)
}
