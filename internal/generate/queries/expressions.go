package queries

import (
	"fmt"
	"slices"
	"strconv"
)

type expression struct {
	sql  string
	eval func() value
}

func (c *column) read() expression { return expression{c.sql, func() value { return c.value }} }

// operator is null where an operand is.
type operator struct {
	sql   string
	apply func(a, b int) value
}

func (o operator) of(a, b value) value {
	if a.null || b.null {
		return null
	}
	return o.apply(a.n, b.n)
}

func (o operator) between(a, b expression) expression {
	return expression{fmt.Sprintf("(%s %s %s)", a.sql, o.sql, b.sql), func() value { return o.of(a.eval(), b.eval()) }}
}

var (
	plus        = operator{"+", func(a, b int) value { return value{n: a + b} }}
	minus       = operator{"-", func(a, b int) value { return value{n: a - b} }}
	equal       = operator{"=", func(a, b int) value { return truth(a == b) }}
	comparisons = []operator{
		equal, equal, equal,
		{"<>", func(a, b int) value { return truth(a != b) }},
		{"<", func(a, b int) value { return truth(a < b) }},
		{">=", func(a, b int) value { return truth(a >= b) }},
	}
)

func not(v value) value { return equal.of(v, truth(false)) }

func or(a, b value) value {
	if a.isTrue() || b.isTrue() {
		return truth(true)
	}
	return plus.of(a, b)
}

func and(a, b value) value { return not(or(not(a), not(b))) }

// operand is mostly a column, and more often one of the nearest query.
func (g *generator) operand(s scope) expression {
	if len(s) == 0 || g.oneIn(7) {
		v := value{n: g.IntN(4)}
		return expression{strconv.Itoa(v.n), func() value { return v }}
	}
	return s[max(g.IntN(len(s)), g.IntN(len(s)))].read()
}

func (g *generator) number(s scope) expression {
	switch {
	case g.spend(7):
		q := g.scalarQuery(s.outer())
		return expression{"(" + q.sql + ")", func() value { return append(q.rows(), row{null})[0][0] }}
	case g.oneIn(8):
		return pick(g, plus, minus).between(g.number(s), g.operand(s))
	case g.oneIn(14):
		a, b := g.number(s), g.operand(s)
		return choice(fmt.Sprintf("coalesce(%s, %s)", a.sql, b.sql), func() bool { return !a.eval().null }, a, b)
	case g.oneIn(16):
		when, a, b := g.condition(s), g.operand(s), g.operand(s)
		return choice(fmt.Sprintf("CASE WHEN %s THEN %s ELSE %s END", when.sql, a.sql, b.sql), func() bool { return when.eval().isTrue() }, a, b)
	case g.oneIn(10):
		condition := g.condition(s)
		return expression{"CAST(" + condition.sql + " AS INT)", condition.eval}
	default:
		return g.operand(s)
	}
}

func choice(sql string, first func() bool, a, b expression) expression {
	return expression{sql, func() value {
		if first() {
			return a.eval()
		}
		return b.eval()
	}}
}

func (g *generator) condition(s scope) expression {
	switch {
	case g.oneIn(8):
		a := g.condition(s)
		return expression{"(NOT " + a.sql + ")", func() value { return not(a.eval()) }}
	case g.spend(6):
		q := g.query(s.outer(), 1)
		return expression{"EXISTS (" + q.sql + ")", func() value { return truth(len(q.rows()) > 0) }}
	case g.spend(5):
		return g.quantified(s)
	case g.oneIn(7):
		a, b := g.condition(s), g.condition(s)
		return expression{fmt.Sprintf("(%s AND %s)", a.sql, b.sql), func() value { return and(a.eval(), b.eval()) }}
	case g.oneIn(6):
		a, b := g.condition(s), g.condition(s)
		return expression{fmt.Sprintf("(%s OR %s)", a.sql, b.sql), func() value { return or(a.eval(), b.eval()) }}
	case g.oneIn(10):
		a := g.number(s)
		return expression{"(" + a.sql + " IS NULL)", func() value { return truth(a.eval().null) }}
	case g.oneIn(10):
		a, b := g.operand(s), g.operand(s)
		return expression{fmt.Sprintf("(%s IS NOT DISTINCT FROM %s)", a.sql, b.sql), func() value { return truth(a.eval() == b.eval()) }}
	default:
		return pick(g, comparisons...).between(g.number(s), pick(g, s...).read())
	}
}

// quantified compares a value, or a pair, with all rows of a subquery.
func (g *generator) quantified(s scope) expression {
	left, comparison := []expression{g.number(s)}, pick(g, comparisons...)
	opening, fold, empty := left[0].sql+" "+comparison.sql+" ANY", or, truth(false)
	switch g.IntN(6) {
	case 0:
		opening, fold, empty = left[0].sql+" "+comparison.sql+" ALL", and, truth(true)
	case 1:
		left, comparison = append(left, g.operand(s)), equal
		opening = fmt.Sprintf("(%s, %s) IN", left[0].sql, left[1].sql)
	case 2, 3:
		opening, comparison = left[0].sql+" IN", equal
	}
	q := g.query(s.outer(), len(left))
	return expression{fmt.Sprintf("(%s (%s))", opening, q.sql), func() value {
		result, own := empty, evalAll(left)
		for _, r := range q.rows() {
			matches := truth(true)
			for i, v := range r {
				matches = and(matches, comparison.of(own[i], v))
			}
			result = fold(result, matches)
		}
		return result
	}}
}

func evalAll(list []expression) row {
	r := make(row, len(list))
	for i, e := range list {
		r[i] = e.eval()
	}
	return r
}

// outer is the part of a scope that a subquery may read.
func (s scope) outer() scope {
	return slices.DeleteFunc(slices.Clone(s), func(c *column) bool { return c.local })
}

// aggregate is an aggregate function, over some rows of the columns that it was made for.
type aggregate struct {
	sql string
	of  func([]row) value
}

// aggregate reads one of the query's own columns, or it would belong to a query around it.
func (g *generator) aggregate(outer, own scope) aggregate {
	argument, name := pick(g, own...).read(), pick(g, "count", "count", "sum", "min", "max")
	if g.oneIn(4) {
		argument = plus.between(argument, g.number(slices.Concat(outer, own)))
	}
	prefix := pick(g, "", "", "", "DISTINCT ")
	if name == "count" && g.oneIn(2) {
		argument, prefix = expression{"*", func() value { return value{} }}, ""
	}
	return aggregate{name + "(" + prefix + argument.sql + ")", func(rows []row) value {
		var values []int
		for _, r := range rows {
			own.set(r)
			if v := argument.eval(); !v.null && (prefix == "" || !slices.Contains(values, v.n)) {
				values = append(values, v.n)
			}
		}
		return summarize(name, values)
	}}
}

func summarize(function string, values []int) value {
	switch {
	case function == "count":
		return value{n: len(values)}
	case len(values) == 0:
		return null
	case function == "min":
		return value{n: slices.Min(values)}
	case function == "max":
		return value{n: slices.Max(values)}
	}
	var sum value
	for _, n := range values {
		sum.n += n
	}
	return sum
}
