package column

import (
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/dagc/dagc/plan/field"
)

// Format writes a value as a cast to string does. A null is the empty string.
func Format(value field.Value) string { return string(AppendFormat(nil, value)) }

// AppendFormat adds a value's text to a buffer. Parse reads it back.
func AppendFormat(to []byte, value field.Value) []byte {
	if !value.Valid {
		return to
	}
	switch value.Type.Base() {
	case field.Bool:
		return strconv.AppendBool(to, value.Int != 0)
	case field.Double, field.Float:
		return appendFloating(to, value.Double, 8*int(value.Type.Width()))
	case field.Decimal:
		return value.Units().Append(to, value.Type.Scale())
	case field.Date:
		return appendDate(to, Time(value.Int*MicrosPerDay))
	case field.Timestamp:
		return Time(value.Int).AppendFormat(to, "2006-01-02 15:04:05.999999")
	case field.TimestampTZ:
		return Time(value.Int).AppendFormat(to, "2006-01-02 15:04:05.999999-07")
	case field.String:
		return append(to, value.Text...)
	default:
		return strconv.AppendInt(to, value.Int, 10)
	}
}

// appendFloating writes the shortest text that reads back as x, and never one that looks like an integer.
func appendFloating(to []byte, x float64, bits int) []byte {
	switch size := math.Abs(x); {
	case math.IsNaN(x):
		return append(to, "nan"...)
	case math.IsInf(x, 1):
		return append(to, "inf"...)
	case math.IsInf(x, -1):
		return append(to, "-inf"...)
	case size >= 1e16 || (size < 1e-4 && size != 0):
		return strconv.AppendFloat(to, x, 'e', -1, bits)
	}
	start := len(to)
	if to = strconv.AppendFloat(to, x, 'f', -1, bits); !slices.Contains(to[start:], '.') {
		to = append(to, ".0"...)
	}
	return to
}

func appendDate(to []byte, t time.Time) []byte {
	// The time package has a fast path for RFC 3339 alone.
	to = t.AppendFormat(to, time.RFC3339)
	return to[:len(to)-len("T00:00:00Z")]
}
