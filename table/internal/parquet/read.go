package parquet

import (
	"fmt"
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
		for left := group.NumRows(); left > 0; left -= column.BatchRows {
			batch, err := f.next(cursors, int(min(left, column.BatchRows)))
			if !yield(batch, err) || err != nil {
				return
			}
		}
	}
}

func (f *File) next(cursors []cursor, rows int) (_ *column.Batch, err error) {
	defer damaged(f.path, &err)
	batch := &column.Batch{Rows: rows, Columns: make([]column.Vector, len(cursors))}
	for i := range cursors {
		c := &cursors[i]
		if batch.Columns[i], err = c.read(rows); err != nil {
			return nil, fmt.Errorf("%s: row %d, column %q: %w", f.path, c.row+1, c.Name, err)
		}
	}
	return batch, nil
}
