package generate

import (
	"fmt"
	"strings"
)

// Wide is a small program with one operator of any number of columns, aggregates or keys.
type Wide struct {
	Name string
	// operator defines r over the sources a and b. Its verb is for a list of items, whose own verb is for a column's number.
	operator, item, separator string
}

// Wides are the operators that can be wide.
var Wides = []Wide{
	{"select", "map, input: a, select: {%s}", "x%[1]d: c%[1]d + 1", ", "},
	{"conditions", "filter, input: a, where: %s", "c%d > 1", " AND "},
	{"sums", "aggregate, input: a, keys: c0, aggregates: {%s}", "x%[1]d: sum(c%[1]d)", ", "},
	{"averages", "aggregate, input: a, keys: c0, aggregates: {%s}", "x%[1]d: avg(c%[1]d)", ", "},
	{"distinct counts", "aggregate, input: a, keys: c0, aggregates: {%s}", "x%[1]d: count(DISTINCT c%[1]d)", ", "},
	{"group keys", "aggregate, input: a, keys: [%s], aggregates: {n: count(*)}", "c%d", ", "},
	{"grouping set", "aggregate, input: a, grouping_sets: [[%s], [c0]], aggregates: {n: count(*)}", "c%d", ", "},
	{"distinct keys", "distinct, input: a, keys: [%s]", "c%d", ", "},
	{"sort keys", "sort, input: a, sort_by: [%s]", "c%d", ", "},
	{"window keys", "window, input: a, keys: [%s], windows: {n: rank()}", "c%d", ", "},
	{"join keys", "join, left: a, right: b, keys: [%s]", "c%d", ", "},
	{"full join keys", "join, type: full, left: a, right: b, keys: [%s]", "c%d", ", "},
	{"equalities", "join, left: a, right: b, select: [left.*], where: %s", "left.c%[1]d = right.c%[1]d", " AND "},
	{"co-group keys", "co_group, left: a, right: b, fn: f, forwards: all, keys: [%s]", "c%d", ", "},
}

// YAML writes the program with so many columns.
func (w Wide) YAML(width int) []byte {
	each := func(format, separator string) string {
		items := make([]string, width)
		for i := range items {
			items[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(items, separator)
	}
	sources := "a"
	if strings.Contains(w.operator, "right: b") {
		sources = "ab"
	}
	text := []byte("operators:\n")
	for _, id := range sources {
		text = fmt.Appendf(text, "  %c: {op: source, path: %[1]c.csv, fields: {%s}, stats: {rows: 10M, columns: {%s}}}\n",
			id, each("c%d: long", ", "), each("c%d: {distinct: 1000}", ", "))
	}
	return fmt.Appendf(text, "  r: {op: "+w.operator+"}\n  out: {op: sink, input: r, path: out.csv}\n", each(w.item, w.separator))
}
