package write

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/parquet-go/parquet-go/format"
	"github.com/parquet-go/parquet-go/hashprobe"

	"github.com/dagc/dagc/plan/decimal"
)

// maxBoundBytes is the longest text that a footer holds as a bound.
const maxBoundBytes = 256

// valueType says how the values of one physical type are written.
type valueType[T any] struct {
	appendPlain func(to []byte, values []T) []byte
	// bounds gives the least and the greatest of one or more values as statistics have them, or nil for both.
	bounds func(values []T) (least, greatest []byte)
	// newNumbering is nil for a type that gets no dictionary.
	newNumbering func() numbering[T]
}

// numbering gives each value the number of different values that came before its first time.
type numbering[T any] func(values []T, numbers []int32)

// dictionaryOf returns the different values and sets the index of each value, or returns nil if too few repeat.
func (t valueType[T]) dictionaryOf(values []T, indexes []int32) (dictionary []T) {
	const step, sample, leastValues = 1024, 4096, 32
	if t.newNumbering == nil || len(values) < leastValues {
		return nil
	}
	number := t.newNumbering()
	for from := 0; from < len(values); from += step {
		to := min(from+step, len(values))
		number(values[from:to], indexes[from:to])
		for i, index := range indexes[from:to] {
			if int(index) == len(dictionary) {
				dictionary = append(dictionary, values[from+i])
			}
		}
		if len(dictionary) > len(values)/5 || (to == sample && len(dictionary) > sample*9/10) {
			return nil
		}
	}
	return dictionary
}

func newIntNumbering() numbering[int64] {
	const capacity, load = 64, 0.5
	table := hashprobe.NewInt64Table(capacity, load)
	return func(values []int64, numbers []int32) { table.Probe(values, numbers) }
}

func newMapNumbering[T comparable]() numbering[T] {
	known := map[T]int32{}
	return func(values []T, numbers []int32) {
		for i, value := range values {
			number, found := known[value]
			if !found {
				number = int32(len(known))
				known[value] = number
			}
			numbers[i] = number
		}
	}
}

// bitsOf views doubles as integers, under which 0.0 and -0.0 differ and a NaN equals itself.
func bitsOf(doubles []float64) []int64 {
	return unsafe.Slice((*int64)(unsafe.Pointer(unsafe.SliceData(doubles))), len(doubles))
}

// numberValues has the types whose values are held as int64.
var numberValues = [...]valueType[int64]{
	format.Boolean: {appendBits, func(v []int64) (_, _ []byte) { return intBounds(v, appendBits) }, nil},
	format.Int32:   {appendInt32s, func(v []int64) (_, _ []byte) { return intBounds(v, appendInt32s) }, newIntNumbering},
	format.Int64:   {appendInt64s, func(v []int64) (_, _ []byte) { return intBounds(v, appendInt64s) }, newIntNumbering},
	format.Float:   {appendFloats, func(v []int64) (_, _ []byte) { return doubleBounds(v, appendFloats) }, newIntNumbering},
	format.Double:  {appendInt64s, func(v []int64) (_, _ []byte) { return doubleBounds(v, appendInt64s) }, newIntNumbering},
}

func appendBits(to []byte, values []int64) []byte {
	for eight := range slices.Chunk(values, 8) {
		var bits byte
		for i, value := range eight {
			if value != 0 {
				bits |= 1 << i
			}
		}
		to = append(to, bits)
	}
	return to
}

func appendInt32s(to []byte, values []int64) []byte {
	for _, value := range values {
		to = binary.LittleEndian.AppendUint32(to, uint32(value))
	}
	return to
}

func appendInt64s(to []byte, values []int64) []byte {
	start := len(to)
	to = slices.Grow(to, 8*len(values))[:start+8*len(values)]
	for i, value := range values {
		binary.LittleEndian.PutUint64(to[start+8*i:], uint64(value))
	}
	return to
}

// appendFloats takes the bits of doubles.
func appendFloats(to []byte, values []int64) []byte {
	for _, bits := range values {
		to = binary.LittleEndian.AppendUint32(to, math.Float32bits(float32(math.Float64frombits(uint64(bits)))))
	}
	return to
}

func intBounds(values []int64, appendPlain func([]byte, []int64) []byte) (least, greatest []byte) {
	low, high := values[0], values[0]
	for _, value := range values {
		low, high = min(low, value), max(high, value)
	}
	return appendPlain(nil, []int64{low}), appendPlain(nil, []int64{high})
}

// doubleBounds gives none where there is a NaN, since readers disagree on where that belongs.
func doubleBounds(bits []int64, appendPlain func([]byte, []int64) []byte) (least, greatest []byte) {
	low, high := math.Inf(1), math.Inf(-1)
	for _, b := range bits {
		switch x := math.Float64frombits(uint64(b)); {
		case math.IsNaN(x):
			return nil, nil
		case x < low || x > high:
			low, high = min(low, x), max(high, x)
		}
	}
	// The format asks that a bound of zero cover both zeros.
	if low == 0 {
		low = math.Copysign(0, -1)
	}
	if high == 0 {
		high = 0
	}
	return appendPlain(nil, bitsOf([]float64{low})), appendPlain(nil, bitsOf([]float64{high}))
}

var textValues = valueType[string]{appendTexts, textBounds, newTextNumbering}

// newTextNumbering first looks among recent texts, in a place that costs far less to find than a hash.
func newTextNumbering() numbering[string] {
	var recent [256]struct {
		text   string
		number int32
	}
	byMap := newMapNumbering[string]()
	return func(values []string, numbers []int32) {
		for i, text := range values {
			if text == "" {
				byMap(values[i:i+1], numbers[i:])
				continue
			}
			entry := &recent[byte(len(text))+7*text[0]+31*text[len(text)-1]]
			if entry.text != text {
				byMap(values[i:i+1], numbers[i:])
				entry.text, entry.number = text, numbers[i]
			}
			numbers[i] = entry.number
		}
	}
}

func appendTexts(to []byte, values []string) []byte {
	for _, value := range values {
		to = append(binary.LittleEndian.AppendUint32(to, uint32(len(value))), value...)
	}
	return to
}

// textBounds gives none where the least is empty, since the library cannot tell that from a missing bound.
func textBounds(values []string) (least, greatest []byte) {
	low, high := values[0], values[0]
	for _, text := range values {
		if text > high {
			high = text
		} else if text < low {
			low = text
		}
	}
	if low == "" || max(len(low), len(high)) > maxBoundBytes {
		return nil, nil
	}
	return []byte(low), []byte(high)
}

var wideValues = valueType[decimal.Int128]{appendWides, wideBounds, newMapNumbering[decimal.Int128]}

func appendWides(to []byte, values []decimal.Int128) []byte {
	for _, value := range values {
		to = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(to, uint64(value.High)), value.Low)
	}
	return to
}

func wideBounds(values []decimal.Int128) (least, greatest []byte) {
	return appendWides(nil, []decimal.Int128{slices.MinFunc(values, decimal.Int128.Compare)}),
		appendWides(nil, []decimal.Int128{slices.MaxFunc(values, decimal.Int128.Compare)})
}
