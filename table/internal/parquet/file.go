// Package parquet reads Parquet files by row group, and writes them.
package parquet

import (
	"fmt"
	"os"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/names"
)

// File is a Parquet file whose footer has been read. It holds nothing open.
type File struct {
	path   string
	footer *pq.File
}

// Open reads a file's footer.
func Open(path string) (_ *File, err error) {
	defer damaged(path, &err)
	in, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer in.Close()
	info, err := in.Stat()
	if err != nil {
		return nil, err
	}
	footer, err := pq.OpenFile(in, info.Size(), pq.SkipPageIndex(true), pq.SkipBloomFilters(true), pq.ReadBufferSize(64<<10))
	if err != nil {
		return nil, fmt.Errorf("%s is not a whole Parquet file: %w", path, err)
	}
	return &File{path: path, footer: footer}, nil
}

// damaged turns into an error the panic with which the library meets some broken files.
func damaged(path string, err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%s is damaged: %v", path, cause)
	}
}

// Fields returns all of the file's columns. It has no need of a sample.
func (f *File) Fields(int) (field.Schema, error) {
	var fields field.Schema
	for _, stored := range f.footer.Root().Columns() {
		t, _ := decoderOf(stored)
		if t == field.Null && !allNull(stored) {
			return nil, fmt.Errorf("%w; list the `fields` to read without it", f.unsupported(stored))
		}
		fields = append(fields, field.Field{Name: stored.Name(), Type: t})
	}
	return fields, nil
}

func (f *File) unsupported(stored *pq.Column) error {
	kind := "a list, map or struct"
	if stored.Leaf() && !stored.Repeated() {
		kind = stored.Type().String()
	}
	return fmt.Errorf("%s: column %q is %s, which no field type holds", f.path, stored.Name(), kind)
}

// leaf is a column of the file, as a field wants it.
type leaf struct {
	field.Field
	index  int
	decode decoder
	// verbatim reports that decode would only copy.
	verbatim bool
	unsigned bool
}

// Header returns the names of all columns.
func (f *File) Header() (header []string) {
	for _, stored := range f.footer.Root().Columns() {
		header = append(header, stored.Name())
	}
	return header
}

// Columns finds each field's place in the header.
func (f *File) Columns(fields field.Schema) ([]int, error) {
	places, err := names.Match(f.Header(), fields)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.path, err)
	}
	return places, nil
}

func (f *File) leaves(fields field.Schema) ([]leaf, error) {
	columns := f.footer.Root().Columns()
	places, err := f.Columns(fields)
	if err != nil {
		return nil, err
	}
	leaves := make([]leaf, len(fields))
	for i, want := range fields {
		stored := columns[places[i]]
		has, decode := decoderOf(stored)
		if has == field.Null && !allNull(stored) {
			return nil, f.unsupported(stored)
		}
		if decode = convert(decode, has, want.Type); decode == nil && !allNull(stored) {
			return nil, fmt.Errorf("%s: column %q is a %s, and cannot be read as a %s", f.path, stored.Name(), has, want.Type)
		}
		leaves[i] = leaf{Field: want, index: stored.Index(), decode: decode, verbatim: verbatim(stored, want.Type), unsigned: unsigned(stored)}
	}
	return leaves, nil
}

// Splits returns a stream for each row group.
func (f *File) Splits(fields field.Schema) ([]column.Stream, error) {
	leaves, err := f.leaves(fields)
	if err != nil {
		return nil, err
	}
	var splits []column.Stream
	var first int64
	for _, group := range f.footer.RowGroups() {
		splits = append(splits, f.read(group, first, leaves))
		first += group.NumRows()
	}
	return splits, nil
}

// Sample returns the first batch of some row groups, and the number of rows in the file.
func (f *File) Sample(fields field.Schema, stretches int) (sample []*column.Batch, rows float64, err error) {
	splits, err := f.Splits(fields)
	count := min(len(splits), max(stretches/8, 1)) // a batch is far longer than a stretch of CSV
	for i := range count {
		for batch, err := range splits[i*len(splits)/count] {
			if err != nil {
				return nil, 0, err
			}
			sample = append(sample, batch)
			break
		}
	}
	return sample, float64(f.footer.NumRows()), err
}

// Bounds returns what the footer says of each field's least and greatest value and of its nulls.
func (f *File) Bounds(fields field.Schema) (_ []plan.ColumnStats, err error) {
	defer damaged(f.path, &err)
	leaves, err := f.leaves(fields)
	stats := make([]plan.ColumnStats, len(leaves))
	for i, l := range leaves {
		bounds, nulls := column.Vector{Type: l.Type}, int64(0)
		for _, group := range f.footer.RowGroups() {
			chunk := group.ColumnChunks()[l.index].(*pq.FileColumnChunk)
			nulls += chunk.NullCount()
			if least, greatest, ok := chunk.Bounds(); ok {
				if pair, faulty := l.vector([]pq.Value{least, greatest}); faulty < 0 {
					bounds.Append(&pair)
				}
			}
		}
		stats[i].Min, stats[i].Max = bounds.Bounds()
		stats[i].Nulls = plan.Amount{Value: float64(nulls), Known: nulls > 0} // a footer without a count says 0
	}
	return stats, err
}
