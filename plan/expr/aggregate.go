package expr

import (
	"github.com/dagc/dagc/internal/enum"
	"github.com/dagc/dagc/plan/field"
)

// Reducer names an aggregate function.
type Reducer uint8

// The aggregate functions.
const (
	Count Reducer = iota
	CountDistinct
	Sum
	Min
	Max
	Avg
)

var reducers = enum.Names[Reducer]{"count", "count", "sum", "min", "max", "avg"}

func (r Reducer) String() string { return reducers[r] }

// Aggregate is one result of an aggregation.
type Aggregate struct {
	Reducer Reducer
	Arg     *Expr // nil for count(*)
}

// Type is the type of the result.
func (a Aggregate) Type() field.Type {
	switch {
	case a.Reducer == Count, a.Reducer == CountDistinct, a.Reducer == Sum && a.Arg.Type.Integer():
		return field.Long
	case a.Reducer == Avg:
		return field.Double
	default:
		return a.Arg.Type
	}
}
