package queries

import (
	"fmt"
	"slices"
	"strings"
)

type query struct {
	sql  string
	rows func() []row
}

// query makes one that may read some outer columns.
func (g *generator) query(outer scope, width int) query {
	switch {
	case g.spend(9):
		return g.setOperation(outer, width)
	case g.spend(14):
		return g.with(outer, width)
	case g.oneIn(10):
		return g.limited(g.query(outer, width), g.IntN(4))
	default:
		return g.selectFrom(outer, g.from(outer), width)
	}
}

// scalarQuery has at most one row.
func (g *generator) scalarQuery(outer scope) query {
	if g.oneIn(4) {
		return g.limited(g.query(outer, 1), 1)
	}
	return g.project(outer, g.grouped(outer, g.filtered("WHERE", outer, g.from(outer)), 0), 1)
}

func (g *generator) limited(q query, limit int) query {
	offset := pick(g, 0, 0, 1)
	return query{fmt.Sprintf("SELECT * FROM (%s) ORDER BY ALL LIMIT %d OFFSET %d", q.sql, limit, offset), func() []row {
		rows := sorted(q.rows())
		return rows[min(offset, len(rows)):min(offset+limit, len(rows))]
	}}
}

func (g *generator) selectFrom(outer scope, r relation, width int) query {
	if !g.oneIn(4) {
		r = g.filtered("WHERE", outer, r)
	}
	switch g.IntN(8) {
	case 0, 1:
		r = g.grouped(outer, r, g.IntN(3))
		if g.oneIn(3) {
			r = g.filtered("HAVING", outer, r)
		}
	case 2:
		r = g.windowed(outer, r)
	}
	q := g.project(outer, r, width)
	if g.oneIn(7) {
		return query{strings.Replace(q.sql, "SELECT", "SELECT DISTINCT", 1), func() []row { return distinct(q.rows()) }}
	}
	return q
}

func (g *generator) filtered(clause string, outer scope, r relation) relation {
	condition := g.condition(slices.Concat(outer, r.columns))
	return r.where(clause, condition)
}

func (r relation) where(clause string, condition expression) relation {
	return relation{r.sql + " " + clause + " " + condition.sql, r.columns, func() []row {
		return slices.DeleteFunc(slices.Clone(r.rows()), func(candidate row) bool {
			r.columns.set(candidate)
			return !condition.eval().isTrue()
		})
	}}
}

// project always selects the relation's last column, since only its aggregate may make it a grouped query.
func (g *generator) project(outer scope, r relation, width int) query {
	items, texts := make([]expression, width), make([]string, width)
	for i := range items {
		items[i] = g.number(slices.Concat(outer, r.columns))
		if last := r.columns[len(r.columns)-1]; i == 0 && last.local {
			items[i] = pick(g, last.read(), plus.between(last.read(), items[i]))
		}
		texts[i] = items[i].sql + " AS " + g.name("x")
	}
	return query{"SELECT " + strings.Join(texts, ", ") + " FROM " + r.sql, func() (rows []row) {
		for _, input := range r.rows() {
			r.columns.set(input)
			rows = append(rows, evalAll(items))
		}
		return rows
	}}
}

// grouped yields some keys, and then two aggregates.
func (g *generator) grouped(outer scope, r relation, keyCount int) relation {
	keyCount = min(keyCount, len(r.columns))
	keys, aggregates := r.columns[:keyCount], []aggregate{g.aggregate(outer, r.columns), g.aggregate(outer, r.columns)}
	result, shortest := relation{sql: r.sql, columns: slices.Clone(keys)}, keyCount
	switch {
	case keyCount > 0 && g.oneIn(4):
		result.sql, shortest = fmt.Sprintf("%s GROUP BY ROLLUP (%s)", r.sql, keys), 0
	case keyCount > 0:
		result.sql = fmt.Sprintf("%s GROUP BY %s", r.sql, keys)
	}
	for _, a := range aggregates {
		result.columns = append(result.columns, &column{sql: a.sql, local: true})
	}
	result.rows = func() (rows []row) {
		input := r.rows()
		for length := shortest; length <= keyCount; length++ {
			for _, group := range groups(input, length) {
				key := nulls(keys)
				if length > 0 {
					copy(key, group[0][:length])
				}
				rows = append(rows, append(key, aggregates[0].of(group), aggregates[1].of(group)))
			}
		}
		return rows
	}
	return result
}

// groups parts some rows by their first columns. Without a key there is one group, even of no rows.
func groups(rows []row, keyCount int) (parts [][]row) {
	if keyCount == 0 {
		return [][]row{rows}
	}
	for _, r := range sorted(rows) {
		if len(parts) == 0 || !slices.Equal(parts[len(parts)-1][0][:keyCount], r[:keyCount]) {
			parts = append(parts, nil)
		}
		parts[len(parts)-1] = append(parts[len(parts)-1], r)
	}
	return parts
}

// windowed adds a rank or a running aggregate. Rows that tie get one value, so the result is fixed.
func (g *generator) windowed(outer scope, r relation) relation {
	keyCount, by := g.IntN(2), g.IntN(len(r.columns))
	window := "ORDER BY " + r.columns[by].sql
	if keyCount > 0 {
		window = "PARTITION BY " + r.columns[0].sql + " " + window
	}
	function, countsTies := g.aggregate(outer, r.columns), true
	if g.oneIn(2) {
		function, countsTies = aggregate{"rank()", func(before []row) value { return value{n: len(before) + 1} }}, false
	}
	call := &column{sql: function.sql + " OVER (" + window + ")", local: true}
	result := relation{r.sql, append(slices.Clip(r.columns), call), func() (rows []row) {
		for _, partition := range groups(r.rows(), keyCount) {
			for _, own := range partition {
				frame := slices.DeleteFunc(slices.Clone(partition), func(other row) bool {
					order := compareValues(other[by], own[by])
					return order > 0 || (order == 0 && !countsTies)
				})
				rows = append(rows, append(slices.Clip(own), function.of(frame)))
			}
		}
		return rows
	}}
	if g.oneIn(2) {
		return result.where("QUALIFY", expression{call.sql + " <= 2", func() value { return truth(!call.value.null && call.value.n <= 2) }})
	}
	return result
}
