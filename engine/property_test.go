package engine_test

import (
	"bytes"
	"context"
	"flag"
	"fmt"
	"testing"
	"time"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first random program")
	programs  = flag.Uint64("programs", 120, "how many random programs to run")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func load(t *testing.T, files differential.Files, options ...plan.Option) *plan.Program {
	t.Helper()
	program, err := files.Load(t.TempDir(), options...)
	if err != nil {
		t.Fatalf("%v\n%s", err, files["program.yaml"])
	}
	return program
}

// reopened saves a plan, and reads it back.
func reopened(optimized *physical.OptimizedPlan) (*physical.OptimizedPlan, error) {
	var saved bytes.Buffer
	if err := optimized.WriteJSON(&saved); err != nil {
		return nil, err
	}
	again, err := physical.Parse("saved.json", saved.Bytes())
	if err == nil {
		again.Dir = optimized.Dir
	}
	return again, err
}

// agrees runs one of a program's plans, perhaps a saved one, with tiny buffers and perhaps almost no memory. It
// compares each sink with the naive evaluation.
func agrees(program *plan.Program, want differential.Results, variant uint64) error {
	var options []optimizer.Option
	if variant%3 > 0 {
		options = append(options, optimizer.WithPerturbedCosts(variant))
	}
	if variant%3 > 1 {
		options = append(options, optimizer.WithoutRewrites())
	}
	optimized, err := optimizer.Compile(program, options...)
	if err == nil && variant%2 == 1 {
		optimized, err = reopened(optimized)
	}
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Second) // A deadlock fails, and does not hang.
	defer cancel()
	run := engine.Options{BatchRows: []int{1, 2, 5, 64}[variant%4], Buffer: 1, Policy: schedule.Policy(variant / 3 % 3)}
	run.Memory, run.TempDir, run.Shortcuts = []int64{0, 1, 0, 5000, 1}[variant%5], program.Dir, variant%7 > 1
	if _, err := engine.Run(ctx, optimized, run); err != nil {
		return err
	}
	return want.Check(program)
}

func TestRandomProgramsGiveTheRowsAsWritten(t *testing.T) {
	checked := uint64(0)
	for seed := *firstSeed; seed < *firstSeed+*programs; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			files := differential.Draw(seed)
			program := load(t, files)
			want, err := differential.Evaluate(program)
			if err != nil {
				t.Skip(err)
			}
			checked++
			for variant := 3 * seed; variant < 3*seed+3; variant++ {
				if err := agrees(program, want, variant); err != nil {
					t.Fatalf("variant %d: %v\n%s", variant%3, err, files["program.yaml"])
				}
			}
		})
	}
	if checked < *programs*3/4 {
		t.Errorf("only %d of %d programs could be checked", checked, *programs)
	}
}

// Each of these has fooled an optimizer.
func TestKnownTraps(t *testing.T) {
	const sources = `operators:
  a: {op: source, path: a.csv, fields: {k: long, v: long}, stats: {rows: 10M}}
  b: {op: source, path: b.csv, fields: {j: int, w: long}, stats: {rows: 20M}}
  out: {op: sink, input: result, path: out.csv}
`
	for name, operators := range map[string]string{
		"grouping on the padded key": `
  ab: {op: join, type: left, left: a, right: b, left_keys: k, right_keys: j}
  result: {op: aggregate, input: ab, keys: j, aggregates: {n: count(*)}}`,
		"a filter above an outer join": `
  ab: {op: join, type: left, left: a, right: b, left_keys: k, right_keys: j}
  result: {op: filter, input: ab, where: w IS NULL OR w > 2}`,
		"two full joins": `
  ab: {op: join, type: full, left: a, right: b, left_keys: k, right_keys: j, select: [k, w]}
  result: {op: join, type: full, left: ab, right: a, keys: k}`,
		"a union read by two keys": `
  c: {op: map, input: b, select: {v: w, k: CAST(j AS long)}}
  both: {op: union, inputs: [a, c]}
  by_v: {op: aggregate, input: both, keys: v, aggregates: {n: count(*)}}
  other: {op: sink, input: by_v, path: other.csv}
  result: {op: aggregate, input: both, keys: k, aggregates: {n: sum(v)}}`,
		"a loop that loses its partitioning": `
  sums: {op: aggregate, input: a, keys: k, aggregates: {v: sum(v)}}
  result:
    op: bulk_iteration
    input: sums
    as: last
    max_iterations: 3
    next: moved
    body:
      again: {op: aggregate, input: last, keys: k, aggregates: {v: sum(v)}}
      moved: {op: map, input: again, select: {k: (k + v) % 5, v: v}}`,
	} {
		for _, tasks := range []int{1, 3, 8} {
			program := load(t, map[string]string{
				"program.yaml": sources + operators,
				"a.csv":        "k,v\n1,1\n1,2\n2,3\n3,\n,4\n,5\n4,1\n5,2\n6,7\n7,7\n",
				"b.csv":        "j,w\n1,1\n1,5\n2,\n,3\n8,2\n9,4\n",
			}, plan.WithParallelism(tasks))
			want, err := differential.Evaluate(program)
			for variant := uint64(0); variant < 6 && err == nil; variant++ {
				err = agrees(program, want, variant)
			}
			if err != nil {
				t.Errorf("%s, in %d tasks: %v", name, tasks, err)
			}
		}
	}
}
