package parquet

import (
	"encoding/hex"
	"math"
	"time"

	pq "github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/format"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/field"
)

// unpacker turns so many values of a page into those of a field type. One that the type cannot hold becomes a value
// beyond the type's range, which is refused only if its row is read.
type unpacker func(data *encoding.Values, count int) values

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

// typeOf returns the field type that holds a column's values, or field.Null where none does.
func typeOf(stored *pq.Column) (field.Type, unpacker) {
	if !stored.Leaf() || stored.Repeated() {
		return field.Null, nil
	}
	kind := stored.Type().Kind()
	switch logical := annotation(stored).(type) {
	case nil, *format.StringType, *format.EnumType, *format.JsonType:
		return plainType(kind)
	case *format.IntType:
		return integerType(logical, kind)
	case *format.DateType:
		return field.Date, unpackInt32
	case *format.TimestampType:
		return timestampType(logical)
	case *format.DecimalType:
		return decimalType(logical, kind)
	case *format.UUIDType:
		return field.String, unpackUUID
	default:
		return field.Null, nil
	}
}

func plainType(kind pq.Kind) (field.Type, unpacker) {
	switch kind {
	case pq.Boolean:
		return field.Bool, unpackBool
	case pq.Int32:
		return field.Int, unpackInt32
	case pq.Int64:
		return field.Long, unpackInt64
	case pq.Int96:
		return field.Timestamp, toInts((*encoding.Values).Int96, int96Micros)
	case pq.Float:
		return field.Float, func(data *encoding.Values, count int) values {
			return values{vector: column.Vector{Doubles: each(data.Float()[:count], func(x float32) float64 { return float64(x) })}}
		}
	case pq.Double:
		return field.Double, func(data *encoding.Values, count int) values {
			return values{vector: column.Vector{Doubles: data.Double()[:count]}}
		}
	default:
		return field.String, unpackBytes
	}
}

func integerType(integer *format.IntType, kind pq.Kind) (field.Type, unpacker) {
	const uint64Digits = 20
	switch {
	case integer.IsSigned || integer.BitWidth < 32:
		return plainType(kind)
	case kind == pq.Int32:
		return field.Long, toInts((*encoding.Values).Uint32, func(n uint32) int64 { return int64(n) })
	default:
		return field.DecimalOf(uint64Digits, 0), toWides((*encoding.Values).Uint64, func(n uint64) decimal.Int128 { return decimal.Int128{Low: n} })
	}
}

func timestampType(timestamp *format.TimestampType) (field.Type, unpacker) {
	t := field.Timestamp
	if timestamp.IsAdjustedToUTC {
		t = field.TimestampTZ
	}
	switch timestamp.Unit.Value.Duration() {
	case time.Millisecond:
		return t, toInts((*encoding.Values).Int64, func(millis int64) int64 { return scaled(millis, 1000) })
	case time.Nanosecond:
		return t, toInts((*encoding.Values).Int64, func(nanos int64) int64 {
			if !within(nanos, math.MaxInt64-1) {
				return nanos // infinity
			}
			return time.Unix(0, nanos).UnixMicro()
		})
	default:
		return t, unpackInt64
	}
}

// scaled multiplies, and gives infinity for what would overflow.
func scaled(n, factor int64) int64 {
	if !within(n, math.MaxInt64/factor-1) {
		return math.MaxInt64
	}
	return n * factor
}

// int96Micros reads the timestamps of Hive and Spark: nanoseconds, then a Julian day.
func int96Micros(words deprecated.Int96) int64 {
	const julian1970 = 2440588
	days := int64(int32(words[2])) - julian1970
	if !within(days, maxDays) {
		return math.MaxInt64
	}
	return days*column.MicrosPerDay + (int64(words[1])<<32|int64(words[0]))/1000
}

// decimalType gives a column of more digits than any type has the widest one, which holds most of its values.
func decimalType(stated *format.DecimalType, kind pq.Kind) (field.Type, unpacker) {
	precision, scale := min(int(stated.Precision), field.MaxPrecision), int(stated.Scale)
	if precision < 1 || scale < 0 || scale > precision {
		return field.Null, nil
	}
	if kind == pq.Int32 || kind == pq.Int64 {
		_, unpack := plainType(kind)
		precision = min(precision, field.MaxNarrowPrecision)
		return field.DecimalOf(precision, min(scale, precision)), unpack
	}
	t := field.DecimalOf(precision, scale)
	return t, func(data *encoding.Values, count int) values {
		stored, v := unpackBytes(data, count), column.Make(t, count)
		for i := range count {
			units, fits := decimal.FromBigEndian(stored.bytes[stored.offsets[i]:stored.offsets[i+1]])
			if !fits || !units.Fits(precision) {
				units = decimal.Pow10(precision)
			}
			if v.Wides != nil {
				v.Wides[i] = units
			} else {
				v.Ints[i] = int64(units.Low)
			}
		}
		return values{vector: v}
	}
}

func unpackInt32(data *encoding.Values, count int) values {
	return values{narrow: data.Int32()[:count]}
}

func unpackInt64(data *encoding.Values, count int) values {
	return values{vector: column.Vector{Ints: data.Int64()[:count]}}
}

func unpackBool(data *encoding.Values, count int) values {
	bits, narrow := data.Boolean(), make([]int32, count)
	for i := range narrow {
		narrow[i] = int32(bits[i/8] >> (i % 8) & 1)
	}
	return values{narrow: narrow}
}

func unpackBytes(data *encoding.Values, count int) values {
	if data.Kind() == encoding.ByteArray {
		bytes, offsets := data.ByteArray()
		return values{bytes: bytes, offsets: offsets[:count+1]}
	}
	bytes, size := data.FixedLenByteArray()
	offsets := make([]uint32, count+1)
	for i := range offsets {
		offsets[i] = uint32(i * size)
	}
	return values{bytes: bytes, offsets: offsets}
}

func unpackUUID(data *encoding.Values, count int) values {
	return values{vector: column.Vector{Texts: each(data.Uint128()[:count], func(id [16]byte) string {
		digits := hex.EncodeToString(id[:])
		return digits[:8] + "-" + digits[8:12] + "-" + digits[12:16] + "-" + digits[16:20] + "-" + digits[20:]
	})}}
}

func toInts[S any](view func(*encoding.Values) []S, convert func(S) int64) unpacker {
	return func(data *encoding.Values, count int) values {
		return values{vector: column.Vector{Ints: each(view(data)[:count], convert)}}
	}
}

func toWides[S any](view func(*encoding.Values) []S, convert func(S) decimal.Int128) unpacker {
	return func(data *encoding.Values, count int) values {
		return values{vector: column.Vector{Wides: each(view(data)[:count], convert)}}
	}
}

func each[S, T any](from []S, convert func(S) T) []T {
	to := make([]T, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}
