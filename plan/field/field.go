// Package field describes the columns of a data set.
package field

import (
	"slices"

	"github.com/dagc/dagc/internal/enum"
)

// Type is the type of a field. A value of any type may be null.
type Type uint8

// The field types. Null is the type of a bare NULL, which no field has.
const (
	Null Type = iota
	Bool
	Int
	Long
	Double
	Date
	Timestamp
	String
)

// Types names the field types.
var Types = enum.Names[Type]{"", "bool", "int", "long", "double", "date", "timestamp", "string"}

func (t Type) String() string { return Types[t] }

var widths = [...]float64{Bool: 1, Int: 4, Long: 8, Double: 8, Date: 4, Timestamp: 8, String: 32}

// Width is the size of a value in bytes. For a string it is the guess that serves without statistics.
func (t Type) Width() float64 { return widths[t] }

// Integer reports whether t is int or long.
func (t Type) Integer() bool { return t == Int || t == Long }

// Numeric reports whether t is int, long or double.
func (t Type) Numeric() bool { return t.Integer() || t == Double }

// Field is a named column.
type Field struct {
	Name string
	Type Type
}

// Col is the position of a field in its schema.
type Col int32

// None stands where there is no column.
const None Col = -1

// Schema lists the fields of a data set in column order.
type Schema []Field

// Find returns the column with a name, or None.
func (s Schema) Find(name string) Col {
	return Col(slices.IndexFunc(s, func(f Field) bool { return f.Name == name }))
}

// Names returns the names of all fields.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i, f := range s {
		names[i] = f.Name
	}
	return names
}

// NamesOf returns the names of some columns.
func (s Schema) NamesOf(cols []Col) []string {
	names := make([]string, len(cols))
	for i, c := range cols {
		names[i] = s[c].Name
	}
	return names
}

// In returns where each of s's fields stands in another schema, matched by name, or None.
func (s Schema) In(other Schema) []Col {
	cols := make([]Col, len(s))
	for i, f := range s {
		if i < len(other) && other[i].Name == f.Name {
			cols[i] = Col(i)
		} else {
			cols[i] = other.Find(f.Name)
		}
	}
	return cols
}

// Width is the size of a row in bytes, without statistics.
func (s Schema) Width() float64 {
	total := 0.0
	for _, f := range s {
		total += f.Type.Width()
	}
	return total
}
