package parquet

import (
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// GroupRows counts the rows of each row group.
func (f *File) GroupRows() []int64 {
	rows := make([]int64, len(f.footer.RowGroups()))
	for group, stored := range f.footer.RowGroups() {
		rows[group] = max(stored.NumRows(), 0)
	}
	return rows
}

// Pick reads a field in some rows of a row group, which are given in order. It decodes only the pages that hold them.
func (f *File) Pick(want field.Field, group int, rows []int64) (v column.Vector, err error) {
	defer damaged(f.Path, &err)
	leaves, err := f.leaves(field.Schema{want})
	if err != nil {
		return v, err
	}
	in, err := f.Open()
	if err != nil {
		return v, err
	}
	defer in.Close()
	c := cursor{leaf: leaves[0], chunk: f.chunkReader(group, leaves[0], in), buffers: bufferPool.Get().(*buffers)}
	defer bufferPool.Put(c.buffers)
	defer c.close()
	distances := make([]int32, len(rows))
	for i, row := range rows {
		distances[i] = int32(row - rows[0])
	}
	return c.read(rows[0], distances)
}
