package write

import (
	"bytes"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dagc/dagc/plan/field"
)

// emptyFooter returns the footer of a file without rows, as the library writes it.
func emptyFooter(fields field.Schema) (format.FileMetaData, error) {
	r := root{Group: pq.Group{}}
	for _, f := range fields {
		r.Group[f.Name] = pq.Optional(nodeOf(f.Type))
		r.fields = append(r.fields, pq.Group{f.Name: r.Group[f.Name]}.Fields()...)
	}
	var empty bytes.Buffer
	if err := pq.NewGenericWriter[any](&empty, pq.NewSchema("schema", r)).Close(); err != nil {
		return format.FileMetaData{}, err
	}
	file, err := pq.OpenFile(bytes.NewReader(empty.Bytes()), int64(empty.Len()))
	if err != nil {
		return format.FileMetaData{}, err
	}
	return *file.Metadata(), nil
}

// root keeps the order of its fields, which a Group would sort by name.
type root struct {
	pq.Group
	fields []pq.Field
}

func (r root) Fields() []pq.Field { return r.fields }

// storedAs is the physical type of a field type.
func storedAs(t field.Type) pq.Type {
	const int32Digits = 9
	switch {
	case t == field.Bool:
		return pq.BooleanType
	case t == field.Double:
		return pq.DoubleType
	case t == field.Float:
		return pq.FloatType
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
		return pq.Decimal(t.Scale(), t.Precision(), storedAs(t))
	case field.Date:
		return pq.Date()
	case field.Timestamp, field.TimestampTZ:
		return pq.TimestampAdjusted(pq.Microsecond, t == field.TimestampTZ)
	case field.String:
		return pq.String()
	default:
		return pq.Leaf(storedAs(t))
	}
}
