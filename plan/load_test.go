package plan_test

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

func programFiles(t testing.TB) []string {
	paths, err := filepath.Glob("../testdata/programs/*/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	return paths
}

// invalid reports whether the loader must refuse a test program. Conflicts among hints are the optimizer's to find.
func invalid(path string) bool {
	return strings.Contains(path, "invalid_") && !strings.Contains(path, "conflicting")
}

func parse(t testing.TB, text string, options ...plan.Option) *plan.Program {
	t.Helper()
	p, err := plan.Parse("p.yaml", []byte(text), options...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func compiled(t *testing.T, text string) string {
	t.Helper()
	optimized, err := optimizer.Compile(parse(t, text))
	if err != nil {
		t.Fatal(err)
	}
	var saved strings.Builder
	if err := optimized.WriteJSON(&saved); err != nil {
		t.Fatal(err)
	}
	return saved.String()
}

func node(p *plan.Program, id string) plan.Node {
	return p.Nodes[slices.IndexFunc(p.Nodes, func(n plan.Node) bool { return n.ID == id })]
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

func TestProgramsLoad(t *testing.T) {
	for _, path := range programFiles(t) {
		p, err := plan.Load(path)
		if (err != nil) != invalid(path) {
			t.Errorf("%s: error %v", path, err)
		} else if err == nil && len(p.Warnings) > 0 {
			t.Errorf("%s: %v", path, p.Warnings)
		}
	}
}

func shuffleOperators(n *yaml.Node, random *rand.Rand) {
	for i, child := range n.Content {
		if n.Kind == yaml.MappingNode && i%2 == 1 && slices.Contains([]string{"operators", "body"}, n.Content[i-1].Value) {
			pairs := slices.Collect(slices.Chunk(child.Content, 2))
			random.Shuffle(len(pairs), func(a, b int) { pairs[a], pairs[b] = pairs[b], pairs[a] })
			child.Content = slices.Concat(pairs...)
		}
		shuffleOperators(child, random)
	}
}

func TestOrderOfOperatorsDoesNotChangeThePlan(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for _, path := range programFiles(t) {
		if strings.Contains(path, "invalid_") {
			continue
		}
		text, _ := os.ReadFile(path)
		var root yaml.Node
		if err := yaml.Unmarshal(text, &root); err != nil {
			t.Fatal(err)
		}
		shuffleOperators(&root, random)
		shuffled, _ := yaml.Marshal(&root)
		if compiled(t, string(shuffled)) != compiled(t, string(text)) {
			t.Errorf("%s has another plan when written as:\n%s", path, shuffled)
		}
	}
}

const nested = `parallelism: 3
operators:
  last: {op: sink, input: outer, path: b.csv}
  first: {op: sink, input: edges, path: ./a.csv}
  unused: {op: map, input: edges, fn: f}
  edges: {op: source, path: e.csv, fields: {k: long, v: int}, parallelism: 2}
  seeds: {op: source, path: s.parquet, fields: {v: int, k: long}}
  outer:
    op: delta_iteration
    parallelism: 5
    solution: {input: seeds, as: set, keys: k}
    workset: {input: seeds, as: work}
    max_iterations: 1k
    delta: inner
    next: inner
    body:
      inner:
        op: bulk_iteration
        input: work
        as: round
        max_iterations: 2
        next: step
        body:
          step: {op: join, left: edges, right: round, keys: k, fn: f, forwards: {k: right.k, v: v}}
`

func TestNodesAreBoundAndOrdered(t *testing.T) {
	p := parse(t, nested)
	var placed []string
	for _, n := range p.Nodes {
		placed = append(placed, fmt.Sprintf("%s %d in %d %v", n.ID, n.Parallelism, n.Within, n.Inputs))
	}
	equal(t, "nodes", placed, []string{
		"edges 2 in -1 []", "first 3 in -1 [0]", "seeds 3 in -1 []", "set 5 in 8 []", "work 5 in 8 []",
		"round 5 in 7 []", "step 3 in 7 [0 5]", "inner 5 in 8 [4]", "outer 5 in -1 [2 2]", "last 3 in -1 [8]",
	})
	equal(t, "loop", *node(p, "outer").Loop, plan.Loop{Head: 4, Solution: 3, Next: 7, Delta: 7, UntilEmpty: plan.NoRef})
	equal(t, "solution keys", node(p, "set").Keys[0], []field.Col{1})
	equal(t, "join keys", node(p, "step").Keys, [2][]field.Col{{0}, {1}})
	equal(t, "forwards", node(p, "step").Forwards, [][]field.Col{{field.None, 1}, {1, field.None}})
	equal(t, "format", node(p, "seeds").File.Format, plan.Parquet)
	equal(t, "name", p.Name, "p")
	equal(t, "warning", p.Warnings[0].Text, `map "unused" reaches no sink, and is left out`)

	wider := parse(t, nested, plan.WithParallelism(9))
	equal(t, "parallelism", []int{node(wider, "edges").Parallelism, node(wider, "inner").Parallelism, node(wider, "last").Parallelism}, []int{2, 5, 9})
}

func TestClusterDefaults(t *testing.T) {
	for written, want := range map[string]plan.Cluster{
		"{}":                        {Workers: 1, Slots: 5, Memory: 5 << 30},
		"{workers: 2}":              {Workers: 2, Slots: 3, Memory: 3 << 30},
		"{slots: 2, memory: 64MiB}": {Workers: 3, Slots: 2, Memory: 64 << 20},
		"{workers: 1, slots: 1}":    {Workers: 1, Slots: 1, Memory: 1 << 30},
	} {
		equal(t, written, parse(t, nested+"cluster: "+written).Cluster, want)
	}
}

// oneFile is an Inspector that knows only here.csv.
type oneFile struct{}

func (oneFile) Inspect(_ string, file *plan.File, fields field.Schema) (field.Schema, *plan.Stats, error) {
	switch file.Path {
	case "here.csv":
		columns := []plan.ColumnStats{{Distinct: plan.Known(7), Width: plan.Known(8)}}
		return field.Schema{{Name: "k", Type: field.Long}}, &plan.Stats{Rows: plan.Known(70), Columns: columns}, nil
	case "broken.csv":
		return fields, nil, errors.New("torn")
	default:
		return nil, nil, fs.ErrNotExist
	}
}

func TestSourcesAreInspected(t *testing.T) {
	program := func(source string) string {
		return "operators: {out: {op: sink, input: s, path: o.csv}, s: {op: source, " + source + "}}"
	}
	load := func(source string) *plan.Program { return parse(t, program(source), plan.WithInspector(oneFile{})) }
	equal(t, "partly stated", *load("path: here.csv, stats: {unique: k, columns: {k: {distinct: 70}}}").Nodes[0].Stats, plan.Stats{
		Rows: plan.Known(70), Unique: [][]field.Col{{0}}, Sampled: true,
		Columns: []plan.ColumnStats{{Distinct: plan.Known(70), Width: plan.Known(8)}},
	})
	equal(t, "stated", *load("path: here.csv, stats: {rows: 5}").Nodes[0].Stats, plan.Stats{
		Rows: plan.Known(5), Columns: []plan.ColumnStats{{Distinct: plan.Known(7), Width: plan.Known(8)}},
	})
	equal(t, "stated far larger", *load("path: here.csv, stats: {rows: 7000}").Nodes[0].Stats, plan.Stats{
		Rows: plan.Known(7000), Columns: []plan.ColumnStats{{Width: plan.Known(8)}},
	})
	equal(t, "missing", len(load("path: gone.csv, fields: {k: long}").Warnings), 0)
	equal(t, "broken", load("path: broken.csv, fields: {k: long}").Warnings[0].Text, `source "s" cannot get statistics from its file: torn`)
	if _, err := plan.Parse("p.yaml", []byte(program("path: gone.csv")), plan.WithInspector(oneFile{})); err == nil || !strings.Contains(err.Error(), "does not exist") {
		t.Errorf("a source without fields or file gives %v", err)
	}
}

func TestDocsShowAValidProgramAndEveryKey(t *testing.T) {
	page, err := os.ReadFile("../docs/program.md")
	if err != nil {
		t.Fatal(err)
	}
	_, example, _ := strings.Cut(string(page), "```yaml\n")
	example, _, _ = strings.Cut(example, "```")
	compiled(t, example)
	for _, key := range plan.SavedKeys() {
		if !strings.Contains(string(page), "`"+key.Name+"`") {
			t.Errorf("the page lacks the key %s", key.Name)
		}
	}
}
