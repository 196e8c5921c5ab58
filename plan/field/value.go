package field

// Value is one constant. The zero Value is a bare NULL.
type Value struct {
	Type Type
	// Valid is false for a null, which may have a type.
	Valid bool
	// Int holds a bool (0 or 1), an int, a long, a date (days since 1970) or a timestamp (microseconds since 1970).
	Int    int64
	Double float64
	Text   string
}
