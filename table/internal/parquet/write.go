package parquet

import (
	"io"
	"slices"
	"unsafe"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// A row group ends at either limit: it is held in memory until then, and is the unit of parallel reading.
const (
	groupRows  = 30 * column.BatchRows
	groupBytes = 16 << 20
)

// Writer writes batches as Snappy-compressed Parquet, with every column optional.
type Writer struct {
	out    *pq.GenericWriter[any]
	values []pq.Value
	// rows and bytes are those of the open row group.
	rows, bytes int64
}

// NewWriter starts a file.
func NewWriter(out io.Writer, fields field.Schema) *Writer {
	return &Writer{out: pq.NewGenericWriter[any](out, pq.NewSchema("schema", newRoot(fields)), pq.Compression(&pq.Snappy))}
}

// root keeps the order of its fields, which a Group would sort by name.
type root struct {
	pq.Group
	fields []pq.Field
}

func (r root) Fields() []pq.Field { return r.fields }

func newRoot(fields field.Schema) root {
	r := root{Group: pq.Group{}}
	for _, f := range fields {
		r.Group[f.Name] = pq.Optional(nodeOf(f.Type))
		r.fields = append(r.fields, pq.Group{f.Name: r.Group[f.Name]}.Fields()...)
	}
	return r
}

func nodeOf(t field.Type) pq.Node {
	switch t {
	case field.Bool:
		return pq.Leaf(pq.BooleanType)
	case field.Long:
		return pq.Int(64)
	case field.Double:
		return pq.Leaf(pq.DoubleType)
	case field.Date:
		return pq.Date()
	case field.Timestamp:
		return pq.TimestampAdjusted(pq.Microsecond, false)
	case field.String:
		return pq.Encoded(pq.String(), &pq.Plain) // the one encoding that every reader knows
	default:
		return pq.Int(32)
	}
}

// Write adds a batch's rows.
func (w *Writer) Write(batch *column.Batch) error {
	w.values = slices.Grow(w.values[:0], batch.Rows)[:batch.Rows]
	for c, out := range w.out.ColumnWriters() {
		v := &batch.Columns[c]
		for row := range w.values {
			if v.IsNull(row) {
				w.values[row] = pq.NullValue().Level(0, 0, c)
			} else {
				w.values[row] = encode(v, row).Level(0, 1, c)
			}
		}
		if _, err := out.WriteRowValues(w.values); err != nil {
			return err
		}
	}
	if w.rows, w.bytes = w.rows+int64(batch.Rows), w.bytes+batch.Bytes(); w.rows < groupRows && w.bytes < groupBytes {
		return nil
	}
	w.rows, w.bytes = 0, 0
	return w.out.Flush()
}

func encode(v *column.Vector, row int) pq.Value {
	switch v.Type {
	case field.Bool:
		return pq.BooleanValue(v.Ints[row] != 0)
	case field.Long, field.Timestamp:
		return pq.Int64Value(v.Ints[row])
	case field.Double:
		return pq.DoubleValue(v.Doubles[row])
	case field.String:
		return pq.ByteArrayValue(unsafe.Slice(unsafe.StringData(v.Texts[row]), len(v.Texts[row])))
	default:
		return pq.Int32Value(int32(v.Ints[row]))
	}
}

// Append adds the row groups of a whole file that another writer wrote.
func (w *Writer) Append(part *io.SectionReader) error {
	file, err := pq.OpenFile(part, part.Size())
	if err != nil {
		return err
	}
	for _, group := range file.RowGroups() {
		if _, err := w.out.WriteRowGroup(group); err != nil {
			return err
		}
	}
	return nil
}

// Close writes the last row group and the footer.
func (w *Writer) Close() error { return w.out.Close() }
