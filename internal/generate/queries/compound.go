package queries

import (
	"fmt"
	"slices"
	"strings"
)

func (g *generator) setOperation(outer scope, width int) query {
	operation, all := pick(g, "UNION", "UNION", "INTERSECT", "EXCEPT"), pick(g, "", " ALL")
	left, right := g.query(outer, width), g.query(outer, width)
	return query{fmt.Sprintf("(%s) %s%s (%s)", left.sql, operation, all, right.sql), func() []row {
		a, b := left.rows(), slices.Clone(right.rows())
		if operation == "UNION" {
			a = slices.Concat(a, b)
		}
		if all == "" {
			a = distinct(a)
		}
		if operation == "UNION" {
			return a
		}
		return slices.DeleteFunc(slices.Clone(a), func(r row) bool {
			i := slices.IndexFunc(b, func(other row) bool { return slices.Equal(r, other) })
			if i >= 0 {
				b = slices.Delete(b, i, i+1)
			}
			return (i >= 0) == (operation == "EXCEPT")
		})
	}}
}

// with makes a CTE, which the query after it is likely to read several times.
func (g *generator) with(outer scope, width int) query {
	name, definition := g.name("w"), g.query(outer, len(TableColumns))
	if g.oneIn(3) {
		definition = g.recursive(outer, name, definition)
	}
	known := g.tables
	cte := table{name: name, rows: definition.rows}
	g.tables = append(slices.Clip(known), cte, cte, cte)
	body := g.selectFrom(outer, g.from(outer), width)
	g.tables = known
	return query{fmt.Sprintf("WITH RECURSIVE %s(%s) AS (%s) %s", name, strings.Join(TableColumns, ", "), definition.asStart(), body.sql), body.rows}
}

// asStart keeps a union from being taken for a recursion, whose step would have the types of its start.
func (q query) asStart() string {
	if strings.HasPrefix(q.sql, recursiveStart) {
		return q.sql
	}
	return "FROM (" + q.sql + ")"
}

const recursiveStart = "SELECT 0, "

// recursive repeats a step twice, and counts the rounds in the first column.
func (g *generator) recursive(outer scope, name string, start query) query {
	const rounds = 2
	var last []row
	first, previous := g.aliased(query{"(" + start.sql + ")", start.rows}, 3), g.aliased(query{name, func() []row { return last }}, 3)
	t := pick(g, g.tables...)
	other := g.aliased(query{t.name, t.rows}, 3)
	on := equal.between(previous.columns[1].read(), other.columns[0].read())
	next := g.operand(slices.Concat(outer, previous.columns, other.columns))
	all := pick(g, "", " ALL")
	text := fmt.Sprintf("%s%s::BIGINT, %s::BIGINT FROM %s UNION%s SELECT %s + 1, %s, %s FROM %s JOIN %s ON %s WHERE %[6]s < %[12]d",
		recursiveStart, first.columns[1].sql, first.columns[2].sql, first.sql, all,
		previous.columns[0].sql, other.columns[1].sql, next.sql, previous.sql, other.sql, on.sql, rounds)
	return query{text, func() (rows []row) {
		var added []row
		for _, r := range first.rows() {
			added = append(added, row{{}, r[1], r[2]})
		}
		for round := 1; ; round++ {
			if all == "" {
				added = distinct(added)
			}
			rows, last, added = append(rows, added...), added, nil
			if round > rounds {
				return rows
			}
			for _, pair := range joined("INNER", previous, other, on) {
				slices.Concat(previous.columns, other.columns).set(pair)
				added = append(added, row{{n: round}, other.columns[1].value, next.eval()})
			}
		}
	}}
}
