package write

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"hash/crc32"
	"slices"

	"github.com/klauspost/compress/s2"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/field"
)

const pageRows = 4 * column.BatchRows

// chunkWriter adds one column of a row group to a block at a time. The rest of it is memory to use again.
type chunkWriter struct {
	block []byte
	chunk format.ColumnMetaData
	err   error

	// levels has a 1 for each row with a value, and one of the next three has those values.
	levels []byte
	ints   []int64
	texts  []string
	wides  []decimal.Int128

	indexes                   []int32
	page, encoded, compressed []byte
	header                    bytes.Buffer
	headers                   *thrift.Encoder
}

func newChunkWriter() *chunkWriter {
	w := &chunkWriter{}
	w.headers = thrift.NewEncoder((&thrift.CompactProtocol{}).NewWriter(&w.header))
	return w
}

// write adds column c of some batches, and returns its metadata.
func (w *chunkWriter) write(f field.Field, batches []*column.Batch, c int) format.ColumnMetaData {
	stored := *storedAs(f.Type).PhysicalType()
	w.chunk = format.ColumnMetaData{
		Type: stored, PathInSchema: []string{f.Name}, Codec: format.Snappy,
		Encoding: []format.Encoding{format.Plain, format.RLE}, DictionaryPageOffset: int64(len(w.block)),
	}
	w.levels, w.ints, w.texts, w.wides = w.levels[:0], w.ints[:0], w.texts[:0], w.wides[:0]
	for _, batch := range batches {
		v := &batch.Columns[c]
		w.addLevels(v.Nulls, batch.Rows)
		w.ints = appendPresent(appendPresent(w.ints, v.Ints, v.Nulls), bitsOf(v.Doubles), v.Nulls)
		w.texts = appendPresent(w.texts, v.Texts, v.Nulls)
		w.wides = appendPresent(w.wides, v.Wides, v.Nulls)
	}
	switch stored {
	case format.ByteArray:
		writeValues(w, w.texts, textValues)
		clear(w.texts)
	case format.FixedLenByteArray:
		writeValues(w, w.wides, wideValues)
	default:
		writeValues(w, w.ints, numberValues[stored])
	}
	return w.chunk
}

var allPresent = bytes.Repeat([]byte{1}, 512)

func (w *chunkWriter) addLevels(nulls []bool, rows int) {
	start := len(w.levels)
	for left := rows; left > 0; left -= len(allPresent) {
		w.levels = append(w.levels, allPresent[:min(left, len(allPresent))]...)
	}
	levels := w.levels[start:]
	for row, null := range nulls {
		if null {
			levels[row] = 0
		}
	}
}

func appendPresent[T any](to, values []T, nulls []bool) []T {
	if nulls == nil {
		return append(to, values...)
	}
	for row, value := range values {
		if !nulls[row] {
			to = append(to, value)
		}
	}
	return to
}

// writeValues adds the pages of a column: a dictionary and indexes into it where values repeat, else the values.
func writeValues[T any](w *chunkWriter, values []T, t valueType[T]) {
	w.chunk.NumValues = int64(len(w.levels))
	w.chunk.Statistics.NullCount = int64(len(w.levels) - len(values))
	w.indexes = slices.Grow(w.indexes[:0], len(values))[:len(values)]
	encoding, different := format.Plain, values
	if dictionary := t.dictionaryOf(values, w.indexes); dictionary != nil {
		encoding, different = format.RLEDictionary, dictionary
		w.chunk.Encoding = append(w.chunk.Encoding, encoding)
		w.page = t.appendPlain(w.page[:0], dictionary)
		w.addPage(&format.PageHeader{
			Type:                 format.DictionaryPage,
			DictionaryPageHeader: thrift.New(format.DictionaryPageHeader{NumValues: int32(len(dictionary)), Encoding: format.Plain}),
		})
	}
	if len(different) > 0 {
		w.chunk.Statistics.MinValue, w.chunk.Statistics.MaxValue = t.bounds(different)
	}
	w.chunk.DataPageOffset = int64(len(w.block))
	from := 0
	for levels := range slices.Chunk(w.levels, pageRows) {
		to := from + bytes.Count(levels, []byte{1})
		w.keep((&rle.Encoding{BitWidth: 1}).EncodeLevels(w.encoded, levels))
		w.page = append(binary.LittleEndian.AppendUint32(w.page[:0], uint32(len(w.encoded))), w.encoded...)
		if encoding == format.Plain {
			w.page = t.appendPlain(w.page, values[from:to])
		} else {
			w.keep((&rle.DictionaryEncoding{}).EncodeInt32(w.encoded, w.indexes[from:to]))
			w.page = append(w.page, w.encoded...)
		}
		w.addPage(&format.PageHeader{Type: format.DataPage, DataPageHeader: thrift.New(format.DataPageHeader{
			NumValues: int32(len(levels)), Encoding: encoding, DefinitionLevelEncoding: format.RLE, RepetitionLevelEncoding: format.RLE,
			Statistics: format.Statistics{NullCount: int64(len(levels) - (to - from))},
		})})
		from = to
	}
}

func (w *chunkWriter) keep(encoded []byte, err error) { w.encoded, w.err = encoded, cmp.Or(w.err, err) }

// addPage compresses w.page, and adds it to the block under a header.
func (w *chunkWriter) addPage(header *format.PageHeader) {
	w.compressed = s2.EncodeSnappy(w.compressed[:cap(w.compressed)], w.page)
	header.UncompressedPageSize, header.CompressedPageSize = int32(len(w.page)), int32(len(w.compressed))
	header.CRC = int32(crc32.ChecksumIEEE(w.compressed))
	w.header.Reset()
	w.err = cmp.Or(w.err, w.headers.Encode(header))
	w.block = append(append(w.block, w.header.Bytes()...), w.compressed...)
	w.chunk.TotalUncompressedSize += int64(w.header.Len() + len(w.page))
	w.chunk.TotalCompressedSize += int64(w.header.Len() + len(w.compressed))
}
