package optimizer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan/physical"
)

func node(p *physical.OptimizedPlan, id string) *physical.Node {
	return p.Nodes[slices.IndexFunc(p.Nodes, func(n *physical.Node) bool { return n.ID == id })]
}

func compiled(t *testing.T, program string, options ...optimizer.Option) *physical.OptimizedPlan {
	t.Helper()
	p, err := optimizer.Compile(flow(t, program), options...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestUnevenShufflesAreMarked(t *testing.T) {
	p := compiled(t, `
		a: SOURCE, stats: {rows: 1G, columns: {k: {nulls: 500M}}}
		x: op: window, input: a, keys: k, windows: {s: sum(v)}
		o: SINK, input: x`)
	if got := node(p, "x").Inputs[0].Skew; got == nil || *got != (physical.Skew{Key: "NULL", Share: 0.5}) {
		t.Errorf("half of the keys are null, and the skew is %v", got)
	}
	p = compiled(t, `
		a: SOURCE, stats: {rows: 1G, columns: {k: {distinct: 1M, frequent: {7: 0.3}}}}
		x: op: window, input: a, keys: k, windows: {s: sum(v)}
		o: SINK, input: x`)
	if got := node(p, "x").Inputs[0].Skew; got == nil || *got != (physical.Skew{Key: "7", Share: 0.3}) {
		t.Errorf("7 is frequent, and the skew is %v", got)
	}
	const onPartOfAKey = `
		a: SOURCE, stats: {rows: 1G}
		x: op: window, input: a, keys: [k, j], windows: {s: sum(v)}
		y: op: window, input: x, keys: k, windows: {m: max(s)}
		o: SINK, input: y`
	if got := node(compiled(t, onPartOfAKey), "x").Inputs[0].Skew; got == nil || *got != (physical.Skew{}) {
		t.Errorf("nothing is known of k, and the skew is %v", got)
	}
	described := strings.Replace(onPartOfAKey, "1G", "1G, columns: {k: {distinct: 1M}}", 1)
	if got := node(compiled(t, described), "x").Inputs[0].Skew; got != nil {
		t.Errorf("k has many values, and the skew is %v", got)
	}
}

func TestLoopsGrow(t *testing.T) {
	const search = `
		edges: op: source, path: e.csv, fields: {k: long, to: long}, stats: {rows: 10G, columns: {k: {distinct: 500M}, to: {distinct: 500M}}}
		start: op: source, path: s.csv, fields: {k: long}, stats: {rows: 1}
		x: op: delta_iteration, solution: {input: start, as: seen, keys: k}, workset: {input: start, as: front}, max_iterations: 100, ` +
		`delta: fresh, next: fresh, body: {step: {op: join, left: front, right: edges, keys: k, select: [to AS k]}, ` +
		`once: {op: distinct, input: step}, fresh: {op: join, type: anti, left: once, right: seen, keys: k}}
		o: SINK, input: x`
	for _, options := range [][]optimizer.Option{nil, {optimizer.WithoutRewrites()}} {
		p := compiled(t, search, options...)
		if rows := node(p, "x").Estimate.Rows; rows != 500e6 {
			t.Errorf("the search reaches %g of 500M vertices", rows)
		}
		if front := node(p, "front").Estimate; front.Rows < 1e6 || front.Rows > 500e6 {
			t.Errorf("its frontier has %g rows", front.Rows)
		}
	}
	p := compiled(t, `
		start: op: source, path: s.csv, fields: {k: long}, stats: {rows: 100}
		x: op: delta_iteration, solution: {input: start, as: all}, workset: {input: start, as: last}, max_iterations: 10, `+
		`delta: more, next: more, body: {more: {op: map, input: last, select: [k + 1 AS k]}}
		o: SINK, input: x`)
	if rows := node(p, "x").Estimate.Rows; rows != 1100 {
		t.Errorf("ten rounds append 100 rows each to 100, which makes %g", rows)
	}
}
