package expr

import (
	"github.com/dagc/dagc/internal/enum"
	"github.com/dagc/dagc/plan/diag"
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

// ParseAggregate reads one aggregate function over an expression, such as sum(price * 2).
func ParseAggregate(text string, scope Scope) (Aggregate, error) {
	return parseAll(text, scope, (*parser).aggregate)
}

func (p *parser) aggregate() Aggregate {
	name := p.token
	reducer, ok := reducers.Parse(name.text)
	if name.kind != wordToken || !ok {
		p.failWith(name.span, diag.Suggest(name.text, reducers), "expected sum, min, max, avg or count, but found %s", name)
	}
	p.advance()
	p.expect("(")
	if distinct := p.token; p.accept("distinct") {
		if reducer != Count {
			p.failWith(distinct.span, "put a distinct operator before the aggregate", "only count takes DISTINCT")
		}
		reducer = CountDistinct
	}
	a := Aggregate{Reducer: reducer}
	if reducer != Count || (!p.accept("*") && !p.at(")")) {
		start := p.token.start
		a.Arg = p.value()
		if (reducer == Sum || reducer == Avg) && !a.Arg.Type.Numeric() {
			p.fail(p.since(start), "%s needs a number, but this is %s", reducer, aType(a.Arg.Type))
		}
	}
	p.expect(")")
	if p.token.kind != endToken {
		p.failWith(p.token.span, "compute with its result in a map after the aggregate",
			"nothing may follow an aggregate function")
	}
	return a
}
