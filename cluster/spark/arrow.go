package spark

import (
	"encoding/binary"
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/dagc/dagc/plan/field"
)

// readArrowStrings reads the rows of an Arrow IPC stream whose columns are all strings. Spark casts a query's
// columns to those, which spares the client a whole Arrow library.
func readArrowStrings(stream []byte, columns int) (rows [][]field.Value, err error) {
	defer func() {
		if damage := recover(); damage != nil { // flatbuffers checks no offset but by Go's own bounds
			err = fmt.Errorf("the server sent rows that are not Arrow strings: %v", damage)
		}
	}()
	// The places of fields in the vtables of Arrow's Message and RecordBatch.
	const headerType, header, bodyLength, recordBatch = 6, 8, 10, 3
	const prefixBytes = 8 // a mark, and the length of the metadata
	for len(stream) > prefixBytes {
		metadata := stream[prefixBytes:][:binary.LittleEndian.Uint32(stream[4:])]
		envelope := flatbuffers.Table{Bytes: metadata, Pos: flatbuffers.GetUOffsetT(metadata)}
		body := stream[prefixBytes+len(metadata):][:envelope.GetInt64Slot(bodyLength, 0)]
		if envelope.GetByteSlot(headerType, 0) == recordBatch {
			var batch flatbuffers.Table
			envelope.Union(&batch, flatbuffers.UOffsetT(envelope.Offset(header)))
			rows = append(rows, batchStrings(batch, body, columns)...)
		}
		stream = stream[prefixBytes+len(metadata)+len(body):]
	}
	return rows, nil
}

func batchStrings(batch flatbuffers.Table, body []byte, columns int) (rows [][]field.Value) {
	const length, buffers, compression = 4, 8, 10
	if batch.Offset(compression) != 0 {
		panic("they are compressed")
	}
	buffer := func(i int) []byte {
		at := batch.Vector(flatbuffers.UOffsetT(batch.Offset(buffers))) + flatbuffers.UOffsetT(16*i)
		return body[batch.GetInt64(at):][:batch.GetInt64(at+8)]
	}
	for row := range int(min(batch.GetInt64Slot(length, 0), int64(len(body)))) {
		values := make([]field.Value, columns)
		for col := range values {
			valid, offsets, text := buffer(3*col), buffer(3*col + 1)[4*row:], buffer(3*col+2)
			values[col] = field.Value{
				Type: field.String, Valid: len(valid) == 0 || valid[row/8]>>(row%8)&1 == 1,
				Text: string(text[binary.LittleEndian.Uint32(offsets):binary.LittleEndian.Uint32(offsets[4:])]),
			}
		}
		rows = append(rows, values)
	}
	return rows
}
