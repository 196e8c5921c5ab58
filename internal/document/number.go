package document

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Unit is a suffix that a number may have, in any letter case.
type Unit struct {
	Suffix string
	Factor float64
}

// The suffixes of counts, sizes and ratios.
var (
	CountUnits = []Unit{{"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12}}
	SizeUnits  = []Unit{
		{"B", 1}, {"kB", 1e3}, {"MB", 1e6}, {"GB", 1e9}, {"TB", 1e12}, {"PB", 1e15},
		{"KiB", 1 << 10}, {"MiB", 1 << 20}, {"GiB", 1 << 30}, {"TiB", 1 << 40}, {"PiB", 1 << 50},
		{"k", 1e3}, {"M", 1e6}, {"G", 1e9}, {"T", 1e12},
	}
	RatioUnits = []Unit{{"%", 0.01}}
)

// MaxQuantity is the largest count or size.
const MaxQuantity = 1e18

const commaFix = "write a point for decimals, and _ or nothing between thousands"

// ParseQuantity reads a decimal number with one of some units or none: 5_000_000, 5e6, 1.5 GB.
// What overflows is infinite.
func ParseQuantity(text string, units []Unit) (float64, bool) {
	text = strings.TrimSpace(text)
	end := strings.LastIndexAny(text, "0123456789.") + 1
	digits, suffix := strings.ReplaceAll(text[:end], "_", ""), strings.TrimSpace(text[end:])
	value, err := strconv.ParseFloat(digits, 64)
	if strings.ContainsAny(digits, "xX") || (err != nil && !math.IsInf(value, 0)) {
		return 0, false
	}
	if suffix == "" {
		return value, true
	}
	for _, unit := range units {
		if strings.EqualFold(unit.Suffix, suffix) {
			value *= unit.Factor
			if whole := math.Round(value); math.Abs(value-whole) < math.Abs(value)*1e-15 {
				value = whole // 1.1k is 1100, whatever binary fractions make of it
			}
			return value, true
		}
	}
	return 0, false
}

// Range is the numbers that a key takes.
type Range struct {
	// Like says what is expected, such as "a size such as 1.5GB".
	Like     string
	Units    []Unit
	Min, Max float64
	Whole    bool
}

// fault says what a number should have been, or "".
func (r *Range) fault(value float64) string {
	switch {
	case math.IsNaN(value):
		return r.Like
	case value < r.Min:
		return fmt.Sprintf("at least %.10g", r.Min)
	case value > r.Max:
		return fmt.Sprintf("at most %.10g", r.Max)
	case r.Whole && value != math.Trunc(value):
		return "a whole number"
	default:
		return ""
	}
}

// Number is a number in a range. Zero stands for its absence.
func Number[N int | int32 | int64 | float64](r Range) Codec[N] {
	return Codec[N]{
		Read: func(v Value, number *N) {
			value, ok := ParseQuantity(v.Raw(), r.Units)
			switch fault := r.fault(value); {
			case !ok && strings.Contains(v.Raw(), ","):
				v.expected(r.Like, commaFix)
			case !ok:
				v.Expected(r.Like)
			case fault != "":
				v.Expected(fault)
			default:
				*number = N(value)
			}
		},
		Write: func(w *Writer, number *N) { w.Number(float64(*number)) },
		Empty: isZero[N],
		Check: func(number *N) error {
			fault := r.fault(float64(*number))
			return mustBe(fault == "", fault)
		},
		Schema: func() Schema {
			kind := "number"
			if r.Whole {
				kind = "integer"
			}
			return Schema{
				"type": []string{kind, "string"}, "minimum": r.Min, "maximum": r.Max,
				"pattern": `^\s*\+?[0-9_.]+([eE][-+]?[0-9]+)?\s*[A-Za-z%]*\s*$`,
			}
		},
	}
}

// Whole is a whole number between two bounds.
func Whole[N int | int32 | int64](least, most float64) Codec[N] {
	return Number[N](Range{Like: "a whole number", Units: CountUnits, Min: least, Max: most, Whole: true})
}
