package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/optimizer"
)

// Half of the rows have the key 0, and they alone are several times the memory.
func TestOneKeyWithHalfOfTheRowsSpills(t *testing.T) {
	const rows, memory = 60_000, 600_000
	var text strings.Builder
	text.WriteString("k,v,s\n")
	for i := range rows {
		fmt.Fprintf(&text, "%d,%d,text %d\n", i%2*i, i, i*7919%rows)
	}
	for name, operators := range map[string]string{
		"hash join":  "r: {op: join, type: full, left: a, right: few, keys: k, select: [left.v, left.s], hints: {strategy: hash_build_left}}",
		"merge join": "r: {op: join, left: a, right: few, keys: k, select: [left.v, left.s], hints: {strategy: merge}}",
		"range join": "r: {op: cross, left: a, right: few, where: left.k BETWEEN right.v AND right.v + 1, select: [left.v, left.s], hints: {strategy: index_build_left}}",
		"grouping":   "r: {op: aggregate, input: a, keys: k, aggregates: {v: count(distinct s), m: median(v), s: last(s ORDER BY v)}}",
		"sort":       "r: {op: sort, input: a, sort_by: [k, s], limit: 50000}",
		"window":     "r: {op: window, input: a, keys: k, sort_by: s, windows: {n: 'sum(v) OVER (ROWS BETWEEN 9000 PRECEDING AND 5 FOLLOWING)', l: 'lag(v, 7000)'}}",
		"solution set": `r: {op: delta_iteration, solution: {input: a, as: all, keys: v}, workset: {input: few, as: w}, delta: d, next: d, max_iterations: 3,
    body: {d: {op: join, left: w, right: all, keys: v, select: [right.k + 1 AS k, left.v, right.s]}}}`,
	} {
		t.Run(name, func(t *testing.T) {
			program := load(t, differential.Files{"a.csv": text.String(), "few.csv": "k,v,s\n0,0,a\n1,1,b\n2,2,c\n", "program.yaml": `parallelism: 2
operators:
  a: {op: source, path: a.csv, fields: {k: long, v: long, s: string}}
  few: {op: source, path: few.csv, fields: {k: long, v: long, s: string}}
  out: {op: sink, input: r, path: out.csv}
  ` + operators})
			optimized, sink := must(optimizer.Compile(program, optimizer.WithoutRewrites())), program.Nodes[len(program.Nodes)-1]
			must(engine.Run(t.Context(), optimized, engine.Options{}))
			want := differential.Results{sink.ID: must(differential.ReadRows(program.Dir, sink.File, sink.Fields))}
			actuals, spilled := must(engine.Run(t.Context(), optimized, engine.Options{Memory: memory, BatchRows: 128, TempDir: program.Dir})), 0.0
			for _, n := range actuals.Nodes {
				spilled += n.Spilled
			}
			if err := want.Check(program); err != nil {
				t.Error(err)
			}
			if spilled == 0 || actuals.Memory > 2*memory {
				t.Errorf("it held %g bytes, and spilled %g", actuals.Memory, spilled)
			}
		})
	}
}
