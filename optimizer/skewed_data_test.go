package optimizer_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/table"
)

func loaded(t *testing.T, files differential.Files, options ...plan.Option) *plan.Program {
	t.Helper()
	program, err := files.Load(t.TempDir(), options...)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestHeavyKeysKeepTheirRows(t *testing.T) {
	const (
		even   = "{rows: 1G, columns: {k: {distinct: 500M}}}"
		skewed = "{rows: 1G, columns: {k: {distinct: 300M, nulls: 200M, frequent: {1: 0.2, 2: 0.15}}}}"
	)
	for _, join := range plan.JoinTypes {
		for _, stats := range [][2]string{{skewed, even}, {even, skewed}, {skewed, skewed}} {
			program := loaded(t, differential.Files{
				"a.csv": "k,v\n1,1\n1,7\n2,2\n3,3\n,4\n,5\n4,6\n",
				"b.csv": "k,w\n1,5\n1,6\n3,9\n,8\n5,1\n",
				"program.yaml": fmt.Sprintf(`
parallelism: 8
operators:
  a: {op: source, path: a.csv, fields: {k: long, v: long}, stats: %s}
  b: {op: source, path: b.csv, fields: {k: long, w: long}, stats: %s}
  x: {op: join, type: %s, left: a, right: b, keys: k, where: v < w}
  o: {op: sink, input: x, path: o.csv}`, stats[0], stats[1], join),
			})
			shippedInFact(t, program)
			want, err := differential.Evaluate(program)
			if err == nil {
				err = want.Check(program)
			}
			if err != nil {
				t.Errorf("%s join of %s and %s: %v", join, stats[0], stats[1], err)
			}
			p, _ := optimizer.Compile(program)
			if !slices.ContainsFunc(p.Rewrites, func(r physical.Rewrite) bool { return r.Rule == "avoid-heavy-keys" }) {
				t.Errorf("%s join of %s and %s ships its heavy keys", join, stats[0], stats[1])
			}
		}
	}
}

// skewedCSV has a key, a foreign key and a value, the last two by power laws. The value often follows the foreign key.
func skewedCSV(r *rand.Rand, name string, rows, targets int) string {
	draw := func(most int) *rand.Zipf {
		return rand.NewZipf(r, 1.01+r.Float64(), 1+float64(r.IntN(9)), uint64(most))
	}
	refs, values, related := draw(targets-1), draw(99), r.Float64()
	var text strings.Builder
	fmt.Fprintf(&text, "%s_id,%[1]s_ref,%[1]s_value\n", name)
	for id := range rows {
		ref, value := refs.Uint64(), values.Uint64()
		if r.Float64() < related {
			value = ref % 100
		}
		fmt.Fprintf(&text, "%d,%d,%d\n", id, ref, value)
	}
	return text.String()
}

func shippedInFact(t *testing.T, program *plan.Program, options ...optimizer.Option) (bytes float64) {
	t.Helper()
	p, err := optimizer.Compile(program, options...)
	if err != nil {
		t.Fatal(err)
	}
	actuals, err := engine.Run(t.Context(), p, engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	for c, flow := range actuals.Channels {
		if c.Ships() {
			bytes += flow.Bytes
		}
	}
	return bytes
}

func TestRewritesDoNoHarmOnSkewedData(t *testing.T) {
	for seed := range uint64(15) {
		r := rand.New(rand.NewPCG(seed, 0))
		a, b, c := 2000<<r.IntN(4), 500<<r.IntN(5), 100<<r.IntN(6)
		condition := func(name string) string {
			return fmt.Sprint(name, "_value ", []string{"=", "<=", ">"}[r.IntN(3)], " ", r.IntN(1+r.IntN(12)))
		}
		program := loaded(t, differential.Files{
			"a.csv": skewedCSV(r, "a", a, b), "b.csv": skewedCSV(r, "b", b, c), "c.csv": skewedCSV(r, "c", c, 50),
			"program.yaml": fmt.Sprintf(`
parallelism: 16
operators:
  a: {op: source, path: a.csv}
  b: {op: source, path: b.csv}
  c: {op: source, path: c.csv}
  fa: {op: filter, input: a, where: %s}
  fb: {op: filter, input: b, where: %s}
  fc: {op: filter, input: c, where: %s}
  ab: {op: join, left: fa, right: fb, left_keys: a_ref, right_keys: b_id}
  abc: {op: join, left: ab, right: fc, left_keys: b_ref, right_keys: c_id}
  x: {op: aggregate, input: abc, keys: [c_ref, a_value], aggregates: {last: max(a_id)}}
  o: {op: sink, input: x, path: o.csv}`, condition("a"), condition("b"), condition("c")),
		}, plan.WithInspector(table.Inspector{}))
		if rewritten, written := shippedInFact(t, program), shippedInFact(t, program, optimizer.WithoutRewrites()); rewritten > 2*written {
			t.Errorf("seed %d ships %g bytes, and as written %g", seed, rewritten, written)
		}
	}
}
