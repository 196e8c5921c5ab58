package generate

import (
	"fmt"
	"math/rand/v2"
)

// DeclaredJoin returns a program that joins so many declared sources and sums the result. Each source is
// a dimension of the first or, where it is a snowflake, of any earlier one. Some are filtered.
func DeclaredJoin(sources int, snowflake bool, seed uint64) []byte {
	b := &builder{Rand: rand.New(rand.NewPCG(seed, 0))}
	rows, parents := make([]float64, sources), make([]int, sources)
	fields, columns := make([]string, sources), make([]string, sources)
	rows[0] = manyRows
	for i := 1; i < sources; i++ {
		if snowflake {
			parents[i] = b.IntN(i)
		}
		rows[i] = max(10, rows[parents[i]]*b.between(1e-4, 0.5))
		fields[parents[i]] += fmt.Sprintf(", ref%d: long", i)
		columns[parents[i]] += fmt.Sprintf(", ref%d: {distinct: %.0f}", i, rows[i])
	}

	fmt.Fprintf(&b.top, "name: declared-join-%d\nparallelism: 16\noperators:\n", sources)
	for i := range sources {
		fmt.Fprintf(&b.top, "  table%[1]d: {op: source, path: data/table%[1]d.csv, fields: {id%[1]d: long, value%[1]d: long%[2]s}, "+
			"stats: {rows: %.0[3]f, unique: [[id%[1]d]], columns: {value%[1]d: {distinct: 10, min: 0, max: 9}%[4]s}}}\n", i, fields[i], rows[i], columns[i])
	}
	joined := "table0"
	for i := 1; i < sources; i++ {
		table := fmt.Sprintf("table%d", i)
		if b.chance(0.3) {
			fmt.Fprintf(&b.top, "  some%[1]d: {op: filter, input: %[2]s, where: value%[1]d < %[3]d}\n", i, table, 5+b.IntN(5))
			table = fmt.Sprintf("some%d", i)
		}
		fmt.Fprintf(&b.top, "  join%[1]d: {op: join, left: %[2]s, right: %[3]s, left_keys: [ref%[1]d], right_keys: [id%[1]d]}\n", i, joined, table)
		joined = fmt.Sprintf("join%d", i)
	}
	fmt.Fprintf(&b.top, "  totals: {op: aggregate, input: %s, keys: [value%d], aggregates: {total: sum(value0)}}\n", joined, sources-1)
	b.top.WriteString("  report: {op: sink, input: totals, path: out/report.csv}\n")
	return b.top.Bytes()
}
