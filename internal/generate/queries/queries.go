// Package queries writes random SQL queries, each with its rows by SQL's own definition.
//
// Every piece of a query is made together with a function that evaluates it in the plainest way: a join is two nested
// loops, and a subquery runs again for each row around it. Nothing here is shared with the product.
package queries

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
)

// Case is a query, its tables as CSV files, and its rows as lines of CSV in no order.
type Case struct {
	SQL    string
	Tables map[string]string
	Rows   []string
}

// TableColumns are the integer columns that each table has.
var TableColumns = []string{"a", "b", "c"}

// New returns the case of a seed.
func New(seed uint64) Case {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	c := Case{Tables: map[string]string{}}
	for i := range 3 {
		rows := make([]row, pick(g, 0, 1, 3, 4, 5, 5, 6, 6, 7))
		t := table{"t" + strconv.Itoa(i), func() []row { return rows }}
		lines := []string{strings.Join(TableColumns, ",")}
		for j := range rows {
			rows[j] = row{g.value(), g.value(), g.value()}
			lines = append(lines, rows[j].String())
		}
		g.tables, c.Tables[t.name] = append(g.tables, t), strings.Join(lines, "\n")+"\n"
	}
	g.budget = 2 + g.IntN(7)
	q := g.query(nil, 1+g.IntN(3))
	c.SQL = q.sql
	for _, r := range q.rows() {
		c.Rows = append(c.Rows, r.String())
	}
	return c
}

type generator struct {
	*rand.Rand
	tables []table
	// budget is how many more subqueries and joins there may be.
	budget int
	names  int
}

type table struct {
	name string
	rows func() []row
}

// value is an integer or null. As a truth value it is 0, 1 or null.
type value struct {
	n    int
	null bool
}

var null = value{null: true}

func truth(holds bool) value {
	if holds {
		return value{n: 1}
	}
	return value{}
}

func (v value) isTrue() bool { return v == truth(true) }

// compareValues puts nulls last.
func compareValues(a, b value) int {
	if a.null || b.null {
		return truth(a.null).n - truth(b.null).n
	}
	return a.n - b.n
}

type row []value

func (r row) String() string {
	cells := make([]string, len(r))
	for i, v := range r {
		if !v.null {
			cells[i] = strconv.Itoa(v.n)
		}
	}
	return strings.Join(cells, ",")
}

func compareRows(a, b row) int { return slices.CompareFunc(a, b, compareValues) }

func sorted(rows []row) []row { return slices.SortedFunc(slices.Values(rows), compareRows) }

func distinct(rows []row) []row { return slices.CompactFunc(sorted(rows), slices.Equal) }

// column is a name that expressions may use, with its value in the row that is being looked at.
type column struct {
	sql   string
	value value
	// local marks an aggregate or a window function, which a subquery may not repeat.
	local bool
}

type scope []*column

// set makes a row the one that is being looked at.
func (s scope) set(r row) {
	for i, c := range s {
		c.value = r[i]
	}
}

func (s scope) String() string {
	names := make([]string, len(s))
	for i, c := range s {
		names[i] = c.sql
	}
	return strings.Join(names, ", ")
}

func (g *generator) name(prefix string) string {
	g.names++
	return fmt.Sprint(prefix, g.names)
}

func (g *generator) newColumns(count int) scope {
	columns := make(scope, count)
	for i := range columns {
		columns[i] = &column{sql: g.name("c")}
	}
	return columns
}

func (g *generator) value() value {
	if g.oneIn(6) {
		return null
	}
	return value{n: g.IntN(4)}
}

func (g *generator) oneIn(n int) bool { return g.IntN(n) == 0 }

// spend takes from the budget, one time in n.
func (g *generator) spend(n int) bool {
	if g.budget == 0 || !g.oneIn(n) {
		return false
	}
	g.budget--
	return true
}

func pick[T any](g *generator, options ...T) T { return options[g.IntN(len(options))] }
