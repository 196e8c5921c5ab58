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
