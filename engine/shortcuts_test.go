package engine_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/table"
)

func TestScansSkipWhatJoinsWouldDrop(t *testing.T) {
	var numbers strings.Builder
	for n := range 720 {
		fmt.Fprintln(&numbers, n)
	}
	maker := load(t, differential.Files{"n.csv": "n\n" + numbers.String(), "program.yaml": `operators:
  n: {op: source, path: n.csv, fields: {n: long}}
  pairs: {op: cross, left: n, right: n, select: {day: "nullif(left.n, 5)", item: right.n * 100000000, v: left.n + right.n}}
  out: {op: sink, input: pairs, path: facts.parquet}`})
	must(engine.Run(t.Context(), must(optimizer.Compile(maker)), engine.Options{}))

	// One join has keys that lie close together, and the other has not. Each should get its own scan.
	program := load(t, differential.Files{"few.csv": "d,i\n3,100000000\n5,70000000000\n,\n", "program.yaml": strings.ReplaceAll(`operators:
  facts: {op: source, path: "FACTS"}
  few: {op: source, path: few.csv}
  by_day: {op: join, left: facts, right: few, left_keys: day, right_keys: d, select: [v]}
  by_item: {op: join, type: semi, left: facts, right: few, left_keys: item, right_keys: i, select: [v]}
  both: {op: union, inputs: [by_day, by_item]}
  out: {op: sink, input: both, path: out.csv}`, "FACTS", filepath.ToSlash(filepath.Join(maker.Dir, "facts.parquet")))}, plan.WithInspector(table.Inspector{}))
	optimized, sink := must(optimizer.Compile(program)), program.Nodes[len(program.Nodes)-1]
	scanned := func(shortcuts bool) (rows float64) {
		actuals := must(engine.Run(t.Context(), optimized, engine.Options{Shortcuts: shortcuts}))
		for _, n := range optimized.Nodes {
			if n.Kind == plan.Source {
				rows += actuals.Nodes[n.Index].Rows
			}
		}
		return rows
	}
	all := scanned(false)
	want := differential.Results{sink.ID: must(differential.ReadRows(program.Dir, sink.File, sink.Fields))}
	if some := scanned(true); len(want[sink.ID]) != 3*720 || all < 720*720 || some > all/4 {
		t.Errorf("the scans yield %g rows of %g, for a result of %d", some, all, len(want[sink.ID]))
	}
	if err := want.Check(program); err != nil {
		t.Error(err)
	}
}
