package plan_test

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

func refused(t *testing.T, err error, why string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), why) {
		t.Errorf("got %v, want an error with %q", err, why)
	}
}

func TestFileSizeLimit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.yaml")
	if err := os.WriteFile(path, nil, 0o666); err != nil || os.Truncate(path, plan.MaxFileSize+1) != nil {
		t.Fatal("cannot make the file")
	}
	_, err := plan.Load(path)
	refused(t, err, "over the limit of 128 MiB")
}

func TestValueLimit(t *testing.T) {
	_, err := plan.Parse("p.yaml", []byte("name: ["+strings.Repeat("a,", 20_000_000)+"]"))
	refused(t, err, "over the limit of 20 million values")
}

func TestOperatorLimit(t *testing.T) {
	body := make([]plan.Def, 1000)
	loops := make([]plan.Def, plan.MaxOperators/len(body))
	for i := range loops {
		loops[i].Body = body
	}
	_, err := plan.New(plan.Definition{Operators: loops})
	refused(t, err, "over the limit of 500000 operators")

	text := []byte("x-0: &b0 {a: {}}\n")
	for i := range 18 {
		text = fmt.Appendf(text, "x-%d: &b%[1]d {a: {body: *b%d}, b: {body: *b%[2]d}}\n", i+1, i)
	}
	_, err = plan.Parse("p.yaml", append(text, "operators: *b18"...))
	refused(t, err, "over the limit of 500000 operators")
}

func nestedLoops(depth int) []byte {
	body := fmt.Sprintf("l%[1]d: {op: map, input: h%[1]d, fn: f}", depth)
	for i := depth - 1; i >= 0; i-- {
		body = fmt.Sprintf("l%[1]d: {op: bulk_iteration, input: h%[1]d, as: h%[2]d, next: l%[2]d, max_iterations: 2G, body: {%[3]s}}", i, i+1, body)
	}
	return []byte("operators: {h0: {op: source, path: a, fields: {k: int}}, out: {op: sink, input: l0, path: b}, " + body + "}")
}

func TestNestingLimit(t *testing.T) {
	compiled(t, string(nestedLoops(plan.MaxNesting)))
	_, err := plan.Parse("p.yaml", nestedLoops(plan.MaxNesting+1))
	refused(t, err, "iterations nest more than 32 deep")
}

func TestDeepYAML(t *testing.T) {
	for _, depth := range []int{200, 20_000} {
		_, err := plan.Parse("p.yaml", []byte("name: "+strings.Repeat("[", depth)+strings.Repeat("]", depth)))
		refused(t, err, "nest more than 100 deep")
	}
}

func TestManyErrorsAreCut(t *testing.T) {
	var text strings.Builder
	text.WriteString("operators:\n")
	for i := range 5000 {
		fmt.Fprintf(&text, "  s%d: {op: sink, input: gone%[1]d, path: o%[1]d}\n", i)
	}
	_, err := plan.Parse("p.yaml", []byte(text.String()))
	refused(t, err, "and 75 more")
}

func TestGoValuesAreChecked(t *testing.T) {
	for why, change := range map[string]func(source *plan.Def){
		`"parallelism" must be at least 1`:    func(d *plan.Def) { d.Parallelism = -1 },
		`"stats" "rows" must be a count`:      func(d *plan.Def) { d.Stats = &plan.StatsDef{Rows: plan.Known(math.NaN())} },
		`source "s" takes no "keys"`:          func(d *plan.Def) { d.Keys = []string{"k"} },
		`source "s" lacks the key "path"`:     func(d *plan.Def) { d.Path = "" },
		`must be a known op`:                  func(d *plan.Def) { d.Kind = plan.Combine },
		`must be a known type`:                func(d *plan.Def) { d.Fields[0].Type = 99 },
		`has two fields of one name`:          func(d *plan.Def) { d.Fields = append(d.Fields, d.Fields[0]) },
		`no field "kk"; expected k`:           func(d *plan.Def) { d.SortedBy = []string{"kk"} },
		`reads "s", which is not an operator`: func(d *plan.Def) { d.ID = "t" },
	} {
		source := plan.Def{ID: "s", Kind: plan.Source, File: plan.File{Path: "a"}, Fields: field.Schema{{Name: "k", Type: field.Int}}}
		change(&source)
		_, err := plan.New(plan.Definition{Operators: []plan.Def{source, {ID: "out", Kind: plan.Sink, Input: "s", File: plan.File{Path: "b"}}}})
		refused(t, err, why)
	}
}
