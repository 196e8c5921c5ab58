package engine_test

import (
	"context"
	"errors"
	"fmt"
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

const selfJoin = `parallelism: 1
operators:
  a: {op: source, path: a.csv, fields: {k: long}}
  b: {op: source, path: a.csv, fields: {k: long}}
  pairs: {op: join, left: a, right: b, keys: k, hints: {strategy: merge}}
  out: {op: sink, input: pairs, path: new/out.csv}
`

func TestMergeTrustsItsInputs(t *testing.T) {
	optimized := must(optimizer.Compile(load(t, map[string]string{"program.yaml": selfJoin, "a.csv": "k\n3\n1\n2\n"})))
	written := func() float64 {
		return must(engine.Run(t.Context(), optimized, engine.Options{})).Nodes[len(optimized.Nodes)-1].Rows
	}
	right := written()
	for _, n := range optimized.Nodes {
		if n.Kind == plan.Join {
			n.Inputs[plan.Left].Local = physical.NoLocal
		}
	}
	if wrong := written(); right != 3 || wrong == 3 {
		t.Errorf("got %g rows with the sort, and %g without", right, wrong)
	}
}

func TestCancelLeavesNothing(t *testing.T) {
	endless := strings.Replace(selfJoin, "keys: k,", "keys: k, where: left.k + right.k < 0,", 1)
	program := load(t, map[string]string{"program.yaml": endless, "a.csv": "k\n" + strings.Repeat("1\n", 200_000)})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := engine.Run(ctx, must(optimizer.Compile(program)), engine.Options{Progress: func(engine.Progress) { cancel() }})
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
	if _, err := os.Stat(filepath.Join(program.Dir, "new")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("the sink's folder is left: %v", err)
	}
}

func TestALoopThatIsCutShortSaysSo(t *testing.T) {
	const countdown = `operators:
  start: {op: source, path: a.csv, fields: {k: long}}
  down:
    op: bulk_iteration
    input: start
    as: last
    max_iterations: %d
    next: lower
    until_empty: positive
    body:
      lower: {op: map, input: last, select: [k - 1 AS k]}
      positive: {op: filter, input: lower, where: k > 0}
  out: {op: sink, input: down, path: out.csv}
`
	for rounds, want := range map[int]bool{2: true, 3: false, 4: false} {
		optimized := must(optimizer.Compile(load(t, map[string]string{"program.yaml": fmt.Sprintf(countdown, rounds), "a.csv": "k\n3\n"})))
		nodes := must(engine.Run(t.Context(), optimized, engine.Options{})).Nodes
		if got := slices.ContainsFunc(nodes, func(n physical.NodeActuals) bool { return n.Unsettled }); got != want {
			t.Errorf("with %d rounds, unsettled is %t", rounds, got)
		}
	}
}

func TestARunReadsTheClockOnce(t *testing.T) {
	const stamped = `parallelism: 4
operators:
  a: {op: source, path: a.csv, fields: {k: long}}
  spread: {op: partition, input: a, keys: k}
  stamps: {op: map, input: spread, select: [k, epoch_us(now()) + k - k AS at]}
  times: {op: aggregate, input: stamps, keys: at, aggregates: {n: 'count(*)'}}
  out: {op: sink, input: times, path: out.csv}
`
	program := load(t, map[string]string{"program.yaml": stamped, "a.csv": "k\n" + strings.Repeat("1\n2\n3\n", 10_000)})
	optimized := must(optimizer.Compile(program))
	var outputs [2]string
	for i := range outputs {
		must(engine.Run(t.Context(), optimized, engine.Options{}))
		outputs[i] = string(must(os.ReadFile(filepath.Join(program.Dir, "out.csv"))))
	}
	if !strings.HasSuffix(outputs[0], ",30000\n") || outputs[0] == outputs[1] {
		t.Errorf("two runs of a plan gave %q", outputs)
	}
}

func TestKeysOfDifferentScalesMatchExactly(t *testing.T) {
	const joined = `operators:
  a: {op: source, path: a.csv, fields: {k: "%s"}}
  b: {op: source, path: b.csv, fields: {k: "%s"}}
  pairs: {op: join, type: %s, left: a, right: b, keys: k, select: [left.k]}
  out: {op: sink, input: pairs, path: out.csv}
`
	for _, c := range []struct{ left, right, a, b string }{
		{"decimal(5,1)", "decimal(9,3)", "1.5\n2\n7", "1.500\n2.001\n7"},
		{"long", "decimal(4,2)", "1\n2\n9000000000000000000", "1\n2\n0.01"},
		{"decimal(38,0)", "decimal(38,30)", "1\n2\n3\n1e37", "1\n2\n3.000000000000000000000000000001"},
	} {
		for _, kind := range []string{"inner", "semi"} {
			program := load(t, map[string]string{"program.yaml": fmt.Sprintf(joined, c.left, c.right, kind), "a.csv": "k\n" + c.a, "b.csv": "k\n" + c.b})
			optimized := must(optimizer.Compile(program))
			rows := must(engine.Run(t.Context(), optimized, engine.Options{})).Nodes[len(optimized.Nodes)-1].Rows
			keyed := slices.ContainsFunc(optimized.Nodes, func(n *physical.Node) bool { return n.Kind == plan.Join && len(n.Keys[0]) == 1 })
			if rows != 2 || !keyed {
				t.Errorf("%s join of %s and %s: got %g rows, by a key: %t", kind, c.left, c.right, rows, keyed)
			}
		}
	}
}
