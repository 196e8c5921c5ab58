package rewrite_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// A skewedTable has two keys j and k, and two attributes a and b, which often follow k.
type skewedTable struct {
	name string
	rows [][4]int
	// note makes the rows wide.
	note string
}

// newSkewedTable draws every column from a power law, but for the k of a dimension, which counts its rows.
// Keys begin below zero.
func newSkewedTable(r *rand.Rand, name string, rows, keys int) skewedTable {
	zipf := func(values int) *rand.Zipf {
		return rand.NewZipf(r, 1.01+r.Float64()/2, 1+float64(r.IntN(200)), uint64(values-1))
	}
	draws := [...]*rand.Zipf{zipf(keys), zipf(keys), zipf(4 << r.IntN(6)), zipf(4 << r.IntN(6))}
	table, related := skewedTable{name, make([][4]int, rows), strings.Repeat("x", 1+r.IntN(80))}, r.Float64()
	for i := range table.rows {
		row := &table.rows[i]
		for c, draw := range draws {
			row[c] = int(draw.Uint64())
		}
		if rows == keys {
			row[1] = i
		}
		if r.Float64() < related {
			row[2] = row[1] * 50 / keys
			row[3] = row[2]
		}
		row[0], row[1] = row[0]-keys/10, row[1]-keys/10
	}
	return table
}

// write saves the table, and returns its source. Its statistics are true, and say nothing of the skew.
func (table skewedTable) write(t *testing.T, dir string) string {
	text := []byte("j,k,a,b,note\n")
	for _, row := range table.rows {
		text = fmt.Appendf(text, "%d,%d,%d,%d,%s\n", row[0], row[1], row[2], row[3], table.note)
	}
	if err := os.WriteFile(filepath.Join(dir, table.name+".csv"), text, 0o644); err != nil {
		t.Fatal(err)
	}
	columns := fmt.Appendf(nil, "note: {distinct: 1, width: %d}", len(table.note))
	for c, name := range []string{"j", "k", "a", "b"} {
		values := make([]int, len(table.rows))
		for i, row := range table.rows {
			values[i] = row[c]
		}
		slices.Sort(values)
		values = slices.Compact(values)
		columns = fmt.Appendf(columns, ", %s: {distinct: %d, min: %d, max: %d}", name, len(values), values[0], values[len(values)-1])
	}
	return fmt.Sprintf("  %s: {op: source, path: %[1]s.csv, fields: {j: long, k: long, a: int, b: int, note: string}, stats: {rows: %d, columns: {%s}}}\n",
		table.name, len(table.rows), columns)
}

// condition is one that a random row meets.
func (table skewedTable) condition(r *rand.Rand) string {
	like, comparisons := table.rows[r.IntN(len(table.rows))], []string{"=", "<=", ">="}
	condition := fmt.Sprint("a ", comparisons[r.IntN(3)], like[2])
	if r.IntN(2) == 0 {
		condition += fmt.Sprint(" AND b ", comparisons[r.IntN(3)], like[3])
	}
	return condition
}

// skewedQuery joins the first table with some of the others, each filtered, and perhaps groups the result.
func skewedQuery(r *rand.Rand, tables []skewedTable) string {
	var text strings.Builder
	for _, table := range tables {
		fmt.Fprintf(&text, "  some_%s: {op: filter, input: %[1]s, where: %s}\n", table.name, table.condition(r))
	}
	last := []string{"", "some_"}[r.IntN(2)] + tables[0].name
	for _, i := range r.Perm(len(tables) - 1)[:1+r.IntN(len(tables)-1)] {
		right := tables[i+1].name
		how := "select: {j: left.j, k: left.k, a: right.a, b: left.b, note: left.note || right.note}"
		if r.IntN(4) == 0 {
			how = "type: " + []string{"semi", "anti", "left, " + how}[r.IntN(3)]
		}
		fmt.Fprintf(&text, "  with_%s: {op: join, left: %s, right: some_%[1]s, left_keys: %[3]c, right_keys: k, %s}\n", right, last, "jk"[r.IntN(2)], how)
		last = "with_" + right
	}
	fmt.Fprintf(&text, "  r: {op: aggregate, input: %s, keys: %s, aggregates: {n: count(*), total: sum(b), note: max(note)}}\n",
		last, []string{"[a]", "[k]", "[j, a]"}[r.IntN(3)])
	return text.String() + "  out: {op: sink, input: r, path: /dev/stdout}\n"
}

// runAndMeasure returns the sorted lines of a plan's one sink, and the bytes that it shipped.
func runAndMeasure(t *testing.T, compiled *physical.OptimizedPlan) (lines []string, shipped float64) {
	var out bytes.Buffer
	actuals, err := engine.Run(t.Context(), compiled, engine.Options{Stdout: &out})
	if err != nil {
		t.Fatal(err)
	}
	for channel, flow := range actuals.Channels {
		if channel.Ships() {
			shipped += flow.Bytes
		}
	}
	return slices.Sorted(strings.Lines(out.String())), shipped
}

func TestNoRewriteDoublesTheBytesOnSkewedData(t *testing.T) {
	const dataSets, queries, slack = 4, 15, 20e3
	fired := map[string]bool{}
	for seed := range uint64(dataSets) {
		r, dir := rand.New(rand.NewPCG(seed, 0)), t.TempDir()
		keys := 5_000 << r.IntN(2)
		tables := []skewedTable{newSkewedTable(r, "facts", 30_000, keys)}
		for _, name := range []string{"x", "y", "z"} {
			tables = append(tables, newSkewedTable(r, name, keys, keys))
		}
		sources := []byte("parallelism: 16\noperators:\n")
		for _, table := range tables {
			sources = append(sources, table.write(t, dir)...)
		}
		for range queries {
			query := skewedQuery(r, tables)
			p, err := plan.Parse(filepath.Join(dir, "skewed.yaml"), slices.Concat(sources, []byte(query)))
			if err != nil {
				t.Fatal(err)
			}
			rewritten := compile(t, p)
			got, shipped := runAndMeasure(t, rewritten)
			want, asWritten := runAndMeasure(t, compile(t, p, optimizer.WithoutRewrites()))
			if !slices.Equal(got, want) {
				t.Errorf("seed %d: other rows than as written\n%s", seed, query)
			}
			if shipped > 2*asWritten+slack {
				t.Errorf("seed %d: ships %.0f bytes, and %.0f as written\n%s%s", seed, shipped, asWritten, query, outline(rewritten))
			}
			for _, rewrite := range rewritten.Rewrites {
				fired[rewrite.Rule] = true
			}
		}
	}
	for _, rule := range []string{"order-joins", "reduce-by-keys", "reduce-by-bloom-filter"} {
		if !fired[rule] {
			t.Errorf("no query used %s", rule)
		}
	}
}
