package parquet

import (
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// values are those of a page or a dictionary, from which rows are gathered.
type values struct {
	vector column.Vector
	// A page's strings stay as bytes, and only those of the rows that are read are copied.
	bytes   []byte
	offsets []uint32
}

// misfit is a value that the field's type does not hold.
type misfit struct {
	// index counts within what was being decoded.
	index int
	text  string
}

func (m *misfit) Error() string { return m.text }

// bulk returns a page's values without its nulls, unless they need decoding one by one. They may share the page's
// memory, or that of a buffer which it grows.
func (l *leaf) bulk(page pq.Page, buffer *[]int64) (_ values, ok bool) {
	if !l.verbatim {
		return values{}, false
	}
	data, v := page.Data(), column.Vector{Type: l.Type}
	switch l.stored.Type().Kind() {
	case pq.ByteArray:
		bytes, offsets := data.ByteArray()
		return values{vector: v, bytes: bytes, offsets: offsets}, true
	case pq.Double:
		v.Doubles = data.Double()
	case pq.Int64:
		v.Ints = data.Int64()
	default:
		narrow := data.Int32()
		*buffer = slices.Grow((*buffer)[:0], len(narrow))
		v.Ints = (*buffer)[:len(narrow)]
		for i, n := range narrow {
			v.Ints[i] = int64(n)
		}
	}
	limit := limitOf(l.Type)
	return values{vector: v}, limit == 0 || !slices.ContainsFunc(v.Ints, func(n int64) bool { return !within(n, limit) })
}

// oneByOne decodes any page, with its nulls.
func (l *leaf) oneByOne(page pq.Page) (column.Vector, error) {
	all, reader := column.Vector{Type: l.Type}, page.Values()
	scratch := make([]pq.Value, min(page.NumValues(), 1024))
	for left := int(page.NumValues()); left > 0; {
		n, err := reader.ReadValues(scratch[:min(left, len(scratch))])
		if n == 0 || (err != nil && !errors.Is(err, io.EOF)) {
			return all, fmt.Errorf("the file is damaged: a page lacks values: %w", err)
		}
		v, faulty := l.vector(scratch[:n])
		if faulty >= 0 {
			return all, &misfit{all.Len() + faulty, l.explain(scratch[faulty])}
		}
		all.Append(&v)
		left -= n
	}
	return all, nil
}

// vector decodes values, and returns the index of the first that does not fit, or -1. Strings share their memory.
func (l *leaf) vector(values []pq.Value) (v column.Vector, faulty int) {
	v = column.Make(l.Type, len(values))
	for i := range values {
		if values[i].IsNull() {
			v.SetNull(i)
		} else if !l.decode(&v, i, &values[i]) {
			return v, i
		}
	}
	return v, -1
}

// explain says why a value does not fit.
func (l *leaf) explain(value pq.Value) string {
	has, decode := decoderOf(l.stored)
	own, text := column.Make(has, 1), value.String()
	switch valid := decode(&own, 0, &value); {
	case valid:
		text = column.Format(own.Value(0))
	case has.Temporal() && (value.Kind() == pq.Int32 && !within(int64(value.Int32()), math.MaxInt32-1) ||
		value.Kind() == pq.Int64 && !within(value.Int64(), math.MaxInt64-1)):
		return fmt.Sprintf("the %s is infinite, and only finite ones can be read", has)
	case has.Temporal():
		return fmt.Sprintf("the %s is more than 290,000 years from now, and cannot be read", has)
	case unsigned(l.stored):
		text = fmt.Sprint(value.Uint64())
	}
	return fmt.Sprintf("%.60q is not a valid %s", text, l.Type)
}

// slice copies some neighbouring values.
func (s *values) slice(from, to int) (column.Vector, error) {
	if s.offsets == nil {
		v := s.vector.Slice(from, to)
		v.Ints, v.Doubles, v.Texts = slices.Clone(v.Ints), slices.Clone(v.Doubles), slices.Clone(v.Texts)
		v.Wides, v.Nulls = slices.Clone(v.Wides), slices.Clone(v.Nulls)
		return v, nil
	}
	v, offsets := column.Make(field.String, to-from), s.offsets[from:to+1]
	block := string(s.bytes[offsets[0]:offsets[to-from]])
	for i := range v.Texts {
		v.Texts[i] = block[offsets[i]-offsets[0] : offsets[i+1]-offsets[0]]
	}
	return v, checkTexts(block, v.Texts)
}

// gather copies the values with the given indexes. A negative one yields a null.
func (s *values) gather(picks []int32) (column.Vector, error) {
	if s.offsets == nil {
		return s.vector.Gather(picks), nil
	}
	size := 0
	for _, i := range picks {
		if i >= 0 {
			size += int(s.offsets[i+1] - s.offsets[i])
		}
	}
	var block strings.Builder
	block.Grow(min(size, len(s.bytes)))
	v := column.Make(field.String, len(picks))
	for row, i := range picks {
		if i < 0 {
			v.SetNull(row)
			continue
		}
		start := block.Len()
		block.Write(s.bytes[s.offsets[i]:s.offsets[i+1]])
		v.Texts[row] = block.String()[start:]
	}
	return v, checkTexts(block.String(), v.Texts)
}

// checkTexts finds a text that is not UTF-8, among some that make up a block.
func checkTexts(block string, texts []string) error {
	if utf8.ValidString(block) && !slices.ContainsFunc(texts, func(text string) bool { return text != "" && !utf8.RuneStart(text[0]) }) {
		return nil
	}
	i := slices.IndexFunc(texts, func(text string) bool { return !utf8.ValidString(text) })
	return &misfit{i, fmt.Sprintf("%.60q is not a valid string", texts[i])}
}
