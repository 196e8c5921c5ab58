package rewrite_test

import (
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

func benchmarkCompile(b *testing.B, p *plan.Program) {
	b.ReportAllocs()
	for b.Loop() {
		if _, err := optimizer.Compile(p); err != nil {
			b.Fatal(err)
		}
	}
}

func BenchmarkTPCH(b *testing.B) {
	for _, path := range programs(b, "tpch") {
		b.Run(nameOf(path), func(b *testing.B) { benchmarkCompile(b, load(b, path)) })
	}
}

func BenchmarkShapes(b *testing.B) {
	for _, shape := range shapes {
		for _, steps := range []int{100, 5_000, 50_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.name, steps), func(b *testing.B) { benchmarkCompile(b, shape.program(b, steps)) })
		}
	}
}

// A shape is a declared program that grows by steps. In a step's text, # is its number, and @ that of the one before.
// A program starts with the source n0 and writes out the last n.
type shape struct{ name, step string }

const table = "op: source, fields: {k: long, j: long, v: double}, stats: {rows: %s, columns: {k: {distinct: 10k}, j: {distinct: 900}}}"

var shapes = []shape{
	{"star", `d#: {path: d#.csv, ` + fmt.Sprintf(table, "10k") + `}
  n#: {op: join, left: n@, right: d#, keys: k, select: {k: k, j: right.j, v: left.v}}`},
	{"join-chain", `d#: {path: d#.csv, ` + fmt.Sprintf(table, "10k") + `}
  n#: {op: join, left: n@, right: d#, left_keys: j, right_keys: k, select: {k: left.k, j: right.j, v: left.v}}`},
	{"maps", `m#: {op: map, input: n@, select: {k: k, j: j, v: v * v + v}}
  n#: {op: filter, input: m#, where: v > # AND k <> #}`},
	{"groups", `g#: {op: aggregate, input: n@, keys: [k, j], aggregates: {v: sum(v)}}
  n#: {op: filter, input: g#, where: k <> #}`},
	{"diamonds", `f#: {op: filter, input: n@, where: v > #}
  n#: {op: join, type: semi, left: n@, right: f#, keys: k}`},
	{"unions", `f#: {op: filter, input: n0, where: k = #}
  n#: {op: union, inputs: [n@, f#]}`},
}

func (s shape) program(t testing.TB, steps int) *plan.Program {
	var text strings.Builder
	fmt.Fprintf(&text, "parallelism: 16\noperators:\n  n0: {path: n0.csv, %s}\n", fmt.Sprintf(table, "100M"))
	for i := 1; i <= steps; i++ {
		step := strings.ReplaceAll(strings.ReplaceAll(s.step, "#", fmt.Sprint(i)), "@", fmt.Sprint(i-1))
		fmt.Fprintf(&text, "  %s\n", step)
	}
	fmt.Fprintf(&text, "  out: {op: sink, input: n%d, path: out.csv}\n", steps)
	p, err := plan.Parse(s.name, []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func programs(t testing.TB, folder string) []string {
	paths, _ := filepath.Glob(filepath.Join("../../../testdata/programs", folder, "*.yaml"))
	if len(paths) == 0 {
		t.Fatalf("no programs in %s", folder)
	}
	return paths
}

func nameOf(path string) string { return strings.TrimSuffix(filepath.Base(path), ".yaml") }

func load(t testing.TB, path string) *plan.Program {
	p, err := plan.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// profile is a program that counts the values of each column of one wide source.
func profile(t testing.TB, columns int) *plan.Program {
	var fields, readers strings.Builder
	for c := range columns {
		fmt.Fprintf(&fields, "c%d: long, ", c)
		fmt.Fprintf(&readers, "  g%d: {op: aggregate, input: wide, keys: c%[1]d, aggregates: {n: count(*)}}\n", c)
		fmt.Fprintf(&readers, "  o%d: {op: sink, input: g%[1]d, path: o%[1]d.csv}\n", c)
	}
	text := "operators:\n  wide: {op: source, path: wide.csv, stats: {rows: 1M}, fields: {" + fields.String() + "}}\n" + readers.String()
	p, err := plan.Parse("profile.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestReadersOfAWideRowPayLittleForUnreadColumns(t *testing.T) {
	const columns, bytesEach = 1000, 80
	p := profile(t, columns)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	if _, err := optimizer.Compile(p); err != nil {
		t.Fatal(err)
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / (columns * columns); each > bytesEach {
		t.Errorf("each reader allocates %d bytes for each column, want at most %d", each, bytesEach)
	}
}
