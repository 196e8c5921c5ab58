package spill

import (
	"encoding/binary"
	"unsafe"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/field"
)

// A batch is spilled as it lies in memory, since only this process reads it back. Every section starts at a multiple of
// 8 bytes, so the columns of a decoded batch are views of what was read.

const wordBytes = 8

func encode(out []byte, batch *column.Batch) []byte {
	out = put(out, []int64{int64(batch.Rows), int64(len(batch.Columns))})
	for c := range batch.Columns {
		v := &batch.Columns[c]
		out = put(out, []int64{int64(v.Type), int64(v.Len()), int64(len(v.Nulls))})
		out = put(put(put(put(out, v.Nulls), v.Ints), v.Doubles), v.Wides)
		for _, text := range v.Texts {
			out = binary.NativeEndian.AppendUint32(out, uint32(len(text)))
		}
		out = pad(out)
		for _, text := range v.Texts {
			out = append(out, text...)
		}
		out = pad(out)
	}
	return out
}

func decode(data []byte) *column.Batch {
	header := take[int64](&data, 2)
	batch := &column.Batch{Rows: int(header[0]), Columns: make([]column.Vector, header[1])}
	for c := range batch.Columns {
		v, header := &batch.Columns[c], take[int64](&data, 3)
		v.Type, v.Nulls = field.Type(header[0]), take[bool](&data, int(header[2]))
		switch rows := int(header[1]); v.Type.Storage() {
		case field.Ints:
			v.Ints = take[int64](&data, rows)
		case field.Doubles:
			v.Doubles = take[float64](&data, rows)
		case field.Wides:
			v.Wides = take[decimal.Int128](&data, rows)
		case field.Texts:
			v.Texts = takeTexts(&data, rows)
		}
	}
	return batch
}

func takeTexts(data *[]byte, count int) []string {
	lengths, total := take[uint32](data, count), 0
	for _, length := range lengths {
		total += int(length)
	}
	texts, all := make([]string, count), unsafe.String(unsafe.SliceData(take[byte](data, total)), total)
	for i, length := range lengths {
		texts[i], all = all[:length], all[length:]
	}
	return texts
}

// plain is a value without pointers.
type plain interface {
	bool | byte | uint32 | int64 | float64 | decimal.Int128
}

func put[T plain](out []byte, values []T) []byte {
	size := len(values) * int(unsafe.Sizeof(*new(T)))
	return pad(append(out, unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), size)...))
}

func take[T plain](data *[]byte, count int) []T {
	if count == 0 {
		return nil
	}
	values := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData(*data))), count)
	size := count * int(unsafe.Sizeof(values[0]))
	*data = (*data)[size+padding(size):]
	return values
}

func pad(out []byte) []byte { return append(out, make([]byte, padding(len(out)))...) }

func padding(size int) int { return -size & (wordBytes - 1) }
