package parquet

import (
	"bytes"
	"encoding/binary"
	"io"
	"slices"
	"sync"
	"unsafe"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// A row group ends at either limit: it is held in memory until then, and is the unit of parallel reading.
const (
	GroupRows  = 30 * column.BatchRows
	GroupBytes = 24 << 20
)

// Encoder writes Snappy-compressed Parquet, with every column optional. A block is a whole file of one row group,
// which the library can copy into another file as it is.
type Encoder struct {
	schema  *pq.Schema
	writers sync.Pool
}

type groupWriter struct {
	*pq.GenericWriter[any]
	values []pq.Value
	// wides holds the bytes that values point to.
	wides []byte
}

// NewEncoder returns the encoder of rows with some fields.
func NewEncoder(fields field.Schema) *Encoder {
	return &Encoder{schema: pq.NewSchema("schema", newRoot(fields))}
}

// writer starts a file. Return it to the pool once that has ended well.
func (e *Encoder) writer(out io.Writer) *groupWriter {
	if w, ok := e.writers.Get().(*groupWriter); ok {
		w.Reset(out)
		return w
	}
	return &groupWriter{GenericWriter: pq.NewGenericWriter[any](out, e.schema, pq.Compression(&pq.Snappy))}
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

// storedAs is the physical type of a field type.
func storedAs(t field.Type) pq.Type {
	const int32Digits = 9
	switch {
	case t == field.Bool:
		return pq.BooleanType
	case t == field.Double:
		return pq.DoubleType
	case t == field.String:
		return pq.ByteArrayType
	case t.Storage() == field.Wides:
		return pq.FixedLenByteArrayType(16)
	case t.Width() == 8 && (!t.IsDecimal() || t.Precision() > int32Digits):
		return pq.Int64Type
	default:
		return pq.Int32Type
	}
}

func nodeOf(t field.Type) pq.Node {
	switch t.Base() {
	case field.Int, field.Long:
		return pq.Int(8 * int(t.Width()))
	case field.Decimal:
		return pq.Encoded(pq.Decimal(t.Scale(), t.Precision(), storedAs(t)), &pq.Plain)
	case field.Date:
		return pq.Date()
	case field.Timestamp, field.TimestampTZ:
		return pq.TimestampAdjusted(pq.Microsecond, t == field.TimestampTZ)
	case field.String:
		return pq.Encoded(pq.String(), &pq.Plain) // the one encoding that every reader knows
	default:
		return pq.Leaf(storedAs(t))
	}
}

// Encode appends the block of some rows to a buffer.
func (e *Encoder) Encode(buffer []byte, batches []*column.Batch) ([]byte, error) {
	out := bytes.NewBuffer(buffer)
	w := e.writer(out)
	for c, to := range w.ColumnWriters() {
		for _, batch := range batches {
			if _, err := to.WriteRowValues(w.valuesOf(&batch.Columns[c], c)); err != nil {
				return nil, err
			}
		}
	}
	if err := w.Close(); err != nil {
		return nil, err
	}
	e.writers.Put(w)
	return out.Bytes(), nil
}

// valuesOf converts column c. The result lasts until the next call.
func (w *groupWriter) valuesOf(v *column.Vector, c int) []pq.Value {
	values := slices.Grow(w.values[:0], v.Len())[:v.Len()]
	w.values = values
	switch storedAs(v.Type).Kind() {
	case pq.Boolean:
		for row, x := range v.Ints {
			values[row] = pq.BooleanValue(x != 0).Level(0, 1, c)
		}
	case pq.Int32:
		for row, x := range v.Ints {
			values[row] = pq.Int32Value(int32(x)).Level(0, 1, c)
		}
	case pq.Int64:
		for row, x := range v.Ints {
			values[row] = pq.Int64Value(x).Level(0, 1, c)
		}
	case pq.Double:
		for row, x := range v.Doubles {
			values[row] = pq.DoubleValue(x).Level(0, 1, c)
		}
	case pq.ByteArray:
		for row, text := range v.Texts {
			values[row] = pq.ByteArrayValue(unsafe.Slice(unsafe.StringData(text), len(text))).Level(0, 1, c)
		}
	default:
		w.wides = slices.Grow(w.wides[:0], 16*len(values))
		for row, x := range v.Wides {
			w.wides = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(w.wides, uint64(x.High)), x.Low)
			values[row] = pq.FixedLenByteArrayValue(w.wides[16*row:]).Level(0, 1, c)
		}
	}
	for row, null := range v.Nulls {
		if null {
			values[row] = pq.NullValue().Level(0, 0, c)
		}
	}
	return values
}

// Joiner joins blocks into a file.
type Joiner struct {
	encoder *Encoder
	out     *groupWriter
}

// NewFile starts a file.
func (e *Encoder) NewFile(out io.Writer) *Joiner { return &Joiner{e, e.writer(out)} }

// Append adds a block's row group, without encoding it again.
func (j *Joiner) Append(block []byte) error {
	file, err := pq.OpenFile(bytes.NewReader(block), int64(len(block)))
	if err != nil {
		return err
	}
	for _, group := range file.RowGroups() {
		if _, err := j.out.WriteRowGroup(group); err != nil {
			return err
		}
	}
	return nil
}

// Close writes the footer.
func (j *Joiner) Close() error {
	if err := j.out.Close(); err != nil {
		return err
	}
	j.encoder.writers.Put(j.out)
	return nil
}
