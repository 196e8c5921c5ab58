// Package expr parses, types, prints and evaluates SQL scalar expressions.
package expr

import "github.com/dagc/dagc/plan/field"

// Op is what an expression does with its arguments.
type Op uint8

// The operations. BETWEEN is parsed into two comparisons, and NOT IN, NOT LIKE and IS NOT NULL into a Not.
const (
	Column  Op = iota // Side and Col
	Literal           // Value
	And               // two or more arguments, evaluated in order
	Or                // likewise
	Not
	Equal
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	IsNull
	In   // the tested value, then the list
	Like // the text, then the pattern
	Add
	Subtract
	Multiply
	Divide
	Modulo
	Negate
	Concat
	Case // condition, result, condition, result, …, and always an else
	Cast // to Type
	Call // Func
)

// Func names a function.
type Func uint8

// Expr is a typed expression. It is never changed once built, so trees may share their parts.
type Expr struct {
	Op   Op
	Type field.Type
	Func Func
	// Side is the input that a Column reads: 0, or 1 for the right side of a join or cross.
	Side  uint8
	Col   field.Col
	Args  []*Expr
	Value field.Value
}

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

// Aggregate is one result of an aggregation.
type Aggregate struct {
	Reducer Reducer
	Arg     *Expr // nil for count(*)
}
