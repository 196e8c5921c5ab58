package parquet

import (
	"errors"
	"fmt"
	"io"
	"os"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan/column"
)

// read yields the rows of a row group, before which the file has the given number.
func (f *File) read(group pq.RowGroup, before int64, leaves []leaf) column.Stream {
	return func(yield func(*column.Batch, error) bool) {
		in, err := os.Open(f.path)
		if err != nil {
			yield(nil, err)
			return
		}
		defer in.Close()
		cursors := make([]cursor, len(leaves))
		for i, l := range leaves {
			cursors[i] = cursor{leaf: l, row: before, pages: group.ColumnChunks()[l.index].(*pq.FileColumnChunk).PagesFrom(in)}
			defer cursors[i].close()
		}
		values := make([]pq.Value, min(column.BatchRows, max(group.NumRows(), 0)))
		for left := group.NumRows(); left > 0; left -= column.BatchRows {
			batch, err := f.next(cursors, values[:min(left, column.BatchRows)])
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

// next reads as many rows as values has room for.
func (f *File) next(cursors []cursor, values []pq.Value) (_ *column.Batch, err error) {
	defer damaged(f.path, &err)
	batch := &column.Batch{Rows: len(values), Columns: make([]column.Vector, len(cursors))}
	for i := range cursors {
		c := &cursors[i]
		batch.Columns[i] = column.Make(c.Type, batch.Rows)
		if err := c.read(&batch.Columns[i], values); err != nil {
			return nil, fmt.Errorf("%s: row %d, column %q: %w", f.path, c.row+1, c.Name, err)
		}
	}
	return batch, nil
}

// cursor walks through the pages of one column of a row group.
type cursor struct {
	leaf
	pages  pq.Pages
	page   pq.Page
	values pq.ValueReader // nil between pages
	row    int64          // in the file
}

func (c *cursor) read(v *column.Vector, scratch []pq.Value) error {
	for at := 0; at < len(scratch); {
		if c.values == nil {
			if err := c.nextPage(); err != nil {
				return err
			}
		}
		n, err := c.values.ReadValues(scratch[at:])
		if errors.Is(err, io.EOF) {
			c.values = nil
		} else if err != nil {
			return err
		}
		if faulty := c.fill(v, at, scratch[at:at+n]); faulty >= 0 {
			c.row += int64(faulty)
			return fmt.Errorf("%.60q is not a valid %s", scratch[at+faulty].String(), c.Type)
		}
		at, c.row = at+n, c.row+int64(n)
	}
	return nil
}

func (c *cursor) nextPage() (err error) {
	pq.Release(c.page)
	if c.page, err = c.pages.ReadPage(); err != nil {
		return fmt.Errorf("the file is damaged: %w", err)
	}
	c.values = c.page.Values()
	return nil
}

func (c *cursor) close() {
	pq.Release(c.page)
	c.pages.Close()
}

// fill decodes values into a vector from a row on. It returns the index of one that does not fit, or -1.
func (l *leaf) fill(v *column.Vector, at int, values []pq.Value) (faulty int) {
	for i := range values {
		if values[i].IsNull() {
			v.SetNull(at + i)
		} else if !l.decode(v, at+i, &values[i]) {
			return i
		}
	}
	if v.Texts != nil {
		column.Own(v.Texts[at : at+len(values)]) // they point into a page that will be reused
	}
	return -1
}
