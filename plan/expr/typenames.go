package expr

import (
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// typeNames holds each type's names in SQL. The first is the one printed.
var typeNames = [field.BaseTypes][]string{
	field.Bool:        {"BOOLEAN", "BOOL", "LOGICAL"},
	field.Int:         {"INTEGER", "INT", "INT4", "SIGNED", "SMALLINT", "INT2", "TINYINT"},
	field.Long:        {"BIGINT", "LONG", "INT8"},
	field.Double:      {"DOUBLE", "DOUBLE PRECISION", "FLOAT8", "FLOAT", "FLOAT4", "REAL"},
	field.Date:        {"DATE"},
	field.Timestamp:   {"TIMESTAMP", "DATETIME", "TIMESTAMP WITHOUT TIME ZONE"},
	field.Decimal:     {"DECIMAL", "NUMERIC", "DEC"},
	field.TimestampTZ: {"TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE"},
	field.String:      {"VARCHAR", "STRING", "TEXT", "CHAR", "CHARACTER", "CHARACTER VARYING", "BPCHAR", "NVARCHAR"},
}

// TypeNamed returns the type that SQL means by a name. As in DuckDB, a string's length is ignored.
func TypeNamed(name *syntax.TypeName) (field.Type, error) {
	spells := func(spelling string) bool { return strings.EqualFold(spelling, name.Name) }
	i := slices.IndexFunc(typeNames[:], func(names []string) bool { return slices.ContainsFunc(names, spells) })
	switch t := field.Type(i); {
	case spells(hugeInt) && len(name.Args) == 0:
		return field.HugeInt, nil
	case i < 0:
		return field.Null, adviceAt(name.Span, "use one of "+strings.Join(field.TypeNames(), ", "),
			"expected a type, but found %.40q", name.Name)
	case t == field.Decimal:
		return decimalNamed(name)
	case len(name.Args) > 0 && t != field.String && (!t.Temporal() || name.Args[0] != 6):
		return field.Null, errorAt(name.Span, "the type %s takes no size", t)
	default:
		return t, nil
	}
}

const hugeInt = "HUGEINT"

func decimalNamed(name *syntax.TypeName) (field.Type, error) {
	precision, scale := 18, 3 // DuckDB's default
	if len(name.Args) > 0 {
		precision, scale = name.Args[0], 0
	}
	if len(name.Args) > 1 {
		scale = name.Args[1]
	}
	if len(name.Args) > 2 || !field.ValidDecimal(precision, scale) {
		return field.Null, errorAt(name.Span, "a decimal has 1 to %d digits, and then the number of those after the point", field.MaxPrecision)
	}
	return field.DecimalOf(precision, scale), nil
}

// sqlName is the type as CAST spells it.
func sqlName(t field.Type) string {
	if t.IsDecimal() {
		return strings.ToUpper(t.String())
	}
	return typeNames[t][0]
}

// castName is sqlName for a cast from a type. A widened integer is spelled so that it stays an integer in DuckDB.
func castName(from, to field.Type) string {
	if from.Integer() && to == field.HugeInt {
		return hugeInt
	}
	return sqlName(to)
}
