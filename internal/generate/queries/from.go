package queries

import (
	"fmt"
	"slices"
)

// relation is the clauses of a SELECT from its FROM on, or a part of them.
type relation struct {
	sql     string
	columns scope
	rows    func() []row
}

func (g *generator) from(outer scope) relation {
	r := g.table(outer)
	for g.spend(4) {
		r = g.join(outer, r)
	}
	return r
}

func (g *generator) table(outer scope) relation {
	t := pick(g, g.tables...)
	q, width := query{t.name, t.rows}, len(TableColumns)
	if g.spend(5) {
		width = 1 + g.IntN(3)
		q = g.query(outer, width)
		q.sql = "(" + q.sql + ")"
	}
	return g.aliased(q, width)
}

func (g *generator) aliased(q query, width int) relation {
	columns := g.newColumns(width)
	return relation{fmt.Sprintf("%s AS %s(%s)", q.sql, g.name("r"), columns), columns, q.rows}
}

func (g *generator) join(outer scope, left relation) relation {
	kind := pick(g, "INNER", "INNER", "LEFT", "LEFT", "RIGHT", "FULL", "SEMI", "ANTI")
	visible := outer
	if kind != "RIGHT" && kind != "FULL" && g.oneIn(2) {
		visible = slices.Concat(outer, left.columns)
	}
	right := g.table(visible)
	both, withheld := slices.Concat(left.columns, right.columns), 0
	if kind == "FULL" {
		withheld, g.budget = g.budget, 0 // A subquery is not supported in its condition.
	}
	on := g.condition(slices.Concat(outer, both))
	if g.oneIn(2) {
		on = equal.between(pick(g, left.columns...).read(), pick(g, right.columns...).read())
	}
	g.budget += withheld

	result := relation{sql: fmt.Sprintf("%s %s JOIN %s ON %s", left.sql, kind, right.sql, on.sql), columns: both}
	if kind == "SEMI" || kind == "ANTI" {
		result.columns = left.columns
	}
	result.rows = func() []row { return joined(kind, left, right, on) }
	return result
}

func joined(kind string, left, right relation, on expression) (rows []row) {
	paired := map[int]bool{}
	for _, l := range left.rows() {
		left.columns.set(l)
		var pairs []row
		for i, r := range right.rows() {
			right.columns.set(r)
			if on.eval().isTrue() {
				pairs, paired[i] = append(pairs, slices.Concat(l, r)), true
			}
		}
		switch {
		case kind == "SEMI" || kind == "ANTI":
			if (pairs != nil) == (kind == "SEMI") {
				rows = append(rows, l)
			}
		case pairs == nil && (kind == "LEFT" || kind == "FULL"):
			rows = append(rows, slices.Concat(l, nulls(right.columns)))
		default:
			rows = append(rows, pairs...)
		}
	}
	if kind == "RIGHT" || kind == "FULL" {
		for i, r := range right.rows() {
			if !paired[i] {
				rows = append(rows, slices.Concat(nulls(left.columns), r))
			}
		}
	}
	return rows
}

func nulls(columns scope) row { return slices.Repeat(row{null}, len(columns)) }
