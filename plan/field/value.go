package field

import "github.com/dagc/dagc/plan/decimal"

// Value is one constant. The zero Value is a bare NULL.
type Value struct {
	Type Type
	// Valid is false for a null, which may have a type.
	Valid bool
	// Int holds a bool (0 or 1), an int, a long, a date (days since 1970), a timestamp (microseconds since 1970),
	// or a decimal in its smallest unit.
	Int int64
	// high holds the upper 64 bits where the type is stored as Wides.
	high   int64
	Double float64
	Text   string
}

// ExactValue returns an integer, or a decimal from a count of its smallest unit. That must fit the type.
func ExactValue(t Type, units decimal.Int128) Value {
	v := Value{Type: t, Valid: true, Int: int64(units.Low)}
	if t.Storage() == Wides {
		v.high = units.High
	}
	return v
}

// FloatingValue returns a double, or the float that is nearest to it.
func FloatingValue(t Type, x float64) Value {
	if t == Float {
		x = float64(float32(x))
	}
	return Value{Type: t, Valid: true, Double: x}
}

// Float returns the double that is nearest to a number.
func (v Value) Float() float64 {
	if v.Type.Floating() {
		return v.Double
	}
	return v.Units().Float(v.Type.Scale())
}

// Units returns an integer, or a decimal as a count of its smallest unit.
func (v Value) Units() decimal.Int128 {
	if v.Type.Storage() == Wides {
		return decimal.Int128{Low: uint64(v.Int), High: v.high}
	}
	return decimal.FromInt64(v.Int)
}
