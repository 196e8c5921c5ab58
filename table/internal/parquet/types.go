package parquet

import (
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"time"
	"unicode/utf8"
	"unsafe"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// decoder stores a value that is not null in a row of a vector, and reports whether it fits.
type decoder func(v *column.Vector, row int, value *pq.Value) bool

func annotation(stored *pq.Column) format.LogicalTypeValue {
	if logical := stored.Type().LogicalType(); logical != nil {
		return logical.Value
	}
	return nil
}

// allNull reports whether the writer knew no type for a column, because it held no value.
func allNull(stored *pq.Column) bool {
	_, null := annotation(stored).(*format.NullType)
	return null && stored.Leaf()
}

func unsigned(stored *pq.Column) bool {
	integer, isInteger := annotation(stored).(*format.IntType)
	return isInteger && !integer.IsSigned
}

// verbatim reports whether a column's values are stored as vectors of a type hold them, but perhaps in fewer bits.
// Such pages are decoded in bulk.
func verbatim(stored *pq.Column, t field.Type) bool {
	kind := stored.Type().Kind()
	integers := (kind == pq.Int32 && t.Integer()) || (kind == pq.Int64 && t == field.Long)
	switch logical := annotation(stored).(type) {
	case nil:
		return integers || (kind == pq.Double && t == field.Double) || (kind == pq.ByteArray && t == field.String)
	case *format.StringType, *format.EnumType, *format.JsonType:
		return kind == pq.ByteArray && t == field.String
	case *format.IntType:
		return integers && logical.IsSigned
	case *format.DateType:
		return t == field.Date
	case *format.TimestampType:
		has, _ := decoderOf(stored)
		return t == has && logical.Unit.Value.Duration() == time.Microsecond
	case *format.DecimalType:
		has, _ := decoderOf(stored)
		return (kind == pq.Int32 || kind == pq.Int64) && t == has && t.Storage() == field.Ints && t.Scale() == int(logical.Scale)
	default:
		return false
	}
}

// maxDays is how far from 1970 a date or a timestamp may lie: some 290,000 years, which microseconds can count.
// Writers store infinity as a number beyond it.
const maxDays = math.MaxInt64/column.MicrosPerDay - 1

// limitOf returns the greatest magnitude that a value of a type may have, or 0 where any will do.
func limitOf(t field.Type) int64 {
	switch {
	case t == field.Date:
		return maxDays
	case t.Temporal():
		return maxDays * column.MicrosPerDay
	default:
		return 0
	}
}

func within(n, limit int64) bool { return -limit <= n && n <= limit }

// decoderOf returns the field type that holds a column's values, or field.Null where none does.
func decoderOf(stored *pq.Column) (field.Type, decoder) {
	if !stored.Leaf() || stored.Repeated() {
		return field.Null, nil
	}
	kind := stored.Type().Kind()
	switch logical := annotation(stored).(type) {
	case nil, *format.StringType, *format.EnumType, *format.JsonType:
		return plainDecoder(kind)
	case *format.IntType:
		if logical.IsSigned || logical.BitWidth < 32 {
			return plainDecoder(kind)
		}
		return field.Long, decodeUnsigned
	case *format.DateType:
		return field.Date, decodeDate
	case *format.TimestampType:
		return field.Timestamp, timestampDecoder(logical.Unit.Value.Duration())
	case *format.DecimalType:
		return decimalDecoder(logical, kind)
	case *format.UUIDType:
		return field.String, decodeUUID
	default:
		return field.Null, nil
	}
}

func plainDecoder(kind pq.Kind) (field.Type, decoder) {
	switch kind {
	case pq.Boolean:
		return field.Bool, decodeInt32
	case pq.Int32:
		return field.Int, decodeInt32
	case pq.Int64:
		return field.Long, decodeInt64
	case pq.Int96:
		return field.Timestamp, decodeInt96
	case pq.Float:
		return field.Double, decodeFloat
	case pq.Double:
		return field.Double, decodeDouble
	default:
		return field.String, decodeText
	}
}

func decodeInt32(v *column.Vector, row int, value *pq.Value) bool {
	v.Ints[row] = int64(value.Int32())
	return true
}

func decodeDate(v *column.Vector, row int, value *pq.Value) bool {
	return decodeInt32(v, row, value) && within(v.Ints[row], maxDays)
}

func decodeInt64(v *column.Vector, row int, value *pq.Value) bool {
	v.Ints[row] = value.Int64()
	return true
}

func decodeUnsigned(v *column.Vector, row int, value *pq.Value) bool {
	v.Ints[row] = value.Int64()
	if value.Kind() == pq.Int32 {
		v.Ints[row] = int64(value.Uint32())
	}
	return v.Ints[row] >= 0
}

// decodeInt96 reads the timestamps of Hive and Spark: nanoseconds, then a Julian day.
func decodeInt96(v *column.Vector, row int, value *pq.Value) bool {
	const julian1970 = 2440588
	words := value.Int96()
	days := int64(int32(words[2])) - julian1970
	v.Ints[row] = days*column.MicrosPerDay + (int64(words[1])<<32|int64(words[0]))/1000
	return within(days, maxDays)
}

func decodeFloat(v *column.Vector, row int, value *pq.Value) bool {
	v.Doubles[row] = float64(value.Float())
	return true
}

func decodeDouble(v *column.Vector, row int, value *pq.Value) bool {
	v.Doubles[row] = value.Double()
	return true
}

func decodeText(v *column.Vector, row int, value *pq.Value) bool {
	bytes := value.ByteArray()
	v.Texts[row] = unsafe.String(unsafe.SliceData(bytes), len(bytes)) // its vector copies it
	return utf8.Valid(bytes)
}

func decodeUUID(v *column.Vector, row int, value *pq.Value) bool {
	digits := hex.EncodeToString(value.ByteArray())
	v.Texts[row] = digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
	return true
}

func timestampDecoder(unit time.Duration) decoder {
	return func(v *column.Vector, row int, value *pq.Value) bool {
		n := value.Int64()
		switch unit {
		case time.Millisecond:
			v.Ints[row] = n * 1000
			return within(n, limitOf(field.Timestamp)/1000)
		case time.Nanosecond:
			v.Ints[row] = time.Unix(0, n).UnixMicro()
			return within(n, math.MaxInt64-1)
		default:
			v.Ints[row] = n
			return within(n, limitOf(field.Timestamp))
		}
	}
}

// decimalDecoder reads decimals without a fraction as longs, so that keys stay exact, and others as doubles.
func decimalDecoder(decimal *format.DecimalType, kind pq.Kind) (field.Type, decoder) {
	t, scale := field.Double, math.Pow10(int(decimal.Scale))
	if decimal.Scale == 0 {
		t = field.Long
	}
	return t, func(v *column.Vector, row int, value *pq.Value) bool {
		n, wide := value.Int64(), (*big.Int)(nil)
		if kind == pq.Int32 {
			n = int64(value.Int32())
		} else if kind != pq.Int64 {
			n, wide = twosComplement(value.ByteArray())
		}
		switch {
		case t == field.Long:
			v.Ints[row] = n
			return wide == nil
		case wide == nil:
			v.Doubles[row] = float64(n) / scale
		default:
			x, _ := wide.Float64()
			v.Doubles[row] = x / scale
		}
		return true
	}
}

// twosComplement reads a big-endian integer, as a wide one only where it must.
func twosComplement(bytes []byte) (n int64, wide *big.Int) {
	sign := int64(int8(bytes[0]) >> 7)
	n = sign
	for _, b := range bytes {
		if n>>55 != sign {
			offset := new(big.Int).Lsh(big.NewInt(sign), uint(8*len(bytes)))
			return 0, offset.Add(offset, new(big.Int).SetBytes(bytes))
		}
		n = n<<8 | int64(b)
	}
	return n, nil
}

// convert makes a decoder of one type fill vectors of another, where no value changes on the way. Else it returns nil.
func convert(decode decoder, has, want field.Type) decoder {
	switch {
	case has == want || (has == field.Int && want == field.Long):
		return decode
	case has == field.Long && want == field.Int:
		return func(v *column.Vector, row int, value *pq.Value) bool {
			return decode(v, row, value) && v.Ints[row] == int64(int32(v.Ints[row]))
		}
	case has == field.Date && want == field.Timestamp:
		return func(v *column.Vector, row int, value *pq.Value) bool {
			v.Ints[row] = int64(value.Int32()) * column.MicrosPerDay
			return within(int64(value.Int32()), maxDays)
		}
	case has == field.Timestamp && want == field.Date:
		return func(v *column.Vector, row int, value *pq.Value) bool {
			midnight := decode(v, row, value) && v.Ints[row]%column.MicrosPerDay == 0
			v.Ints[row] /= column.MicrosPerDay
			return midnight
		}
	case has == field.String || want == field.String || (has.Numeric() && want.Numeric()):
		return throughText(decode, has, want)
	default:
		return nil
	}
}

// throughText converts as if the value had been saved as CSV.
func throughText(decode decoder, has, want field.Type) decoder {
	return func(v *column.Vector, row int, value *pq.Value) bool {
		one := column.Make(has, 1)
		if decode == nil || !decode(&one, 0, value) {
			return false
		}
		converted, ok := column.Parse(want, column.Format(one.Value(0)))
		v.Set(row, converted)
		return ok
	}
}

// convertExactly is convert, but takes no text for a number or a date, and no number for a double that has fewer digits.
func convertExactly(decode decoder, has, want field.Type) decoder {
	converted := convert(decode, has, want)
	switch {
	case has == field.String && want != field.String:
		return nil
	case !has.Exact() || want != field.Double:
		return converted
	}
	return func(v *column.Vector, row int, value *pq.Value) bool {
		own := column.Make(has, 1)
		if !decode(&own, 0, value) || !converted(v, row, value) {
			return false
		}
		back, ok := column.Parse(has, strconv.FormatFloat(v.Doubles[row], 'f', -1, 64))
		return ok && back == own.Value(0)
	}
}
