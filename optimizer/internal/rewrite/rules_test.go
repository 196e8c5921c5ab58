package rewrite_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/physical"
)

var update = flag.Bool("update", false, "renew the golden files")

const cases = "../../../testdata/rewrites"

// TestRules runs each RULE.txtar. A case is some operators over those of sources.yaml, of which r is written
// out, and then its plan. The rule must fire in just the cases whose title says so.
func TestRules(t *testing.T) {
	paths, _ := filepath.Glob(filepath.Join(cases, "*.txtar"))
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	for _, path := range paths {
		rule := strings.TrimSuffix(filepath.Base(path), ".txtar")
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for pair := range slices.Chunk(archive.Files, 2) {
			t.Run(rule+"/"+pair[0].Name, func(t *testing.T) {
				compiled := compile(t, caseProgram(t, string(pair[0].Data)))
				fired := slices.ContainsFunc(compiled.Rewrites, func(r physical.Rewrite) bool { return r.Rule == rule })
				if fired != strings.HasPrefix(pair[0].Name, "fires") {
					t.Errorf("fired: %v", fired)
				}
				pair[1].Data = []byte(outline(compiled))
			})
		}
		golden(t, path, txtar.Format(archive))
	}
}

func caseProgram(t *testing.T, operators string) *plan.Program {
	sources, err := os.ReadFile(filepath.Join(cases, "sources.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	operators = strings.ReplaceAll("\n"+operators+"out: {op: sink, input: r, path: out.csv}", "\n", "\n  ")
	p, err := plan.Parse("case", append(sources, operators...))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func compile(t *testing.T, p *plan.Program, options ...optimizer.Option) *physical.OptimizedPlan {
	t.Helper()
	compiled, err := optimizer.Compile(p, options...)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

func golden(t *testing.T, path string, got []byte) {
	t.Helper()
	if *update {
		if err := os.WriteFile(path, got, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	if changes := diff.Diff(path, want, "got", got); changes != nil {
		t.Errorf("%s", changes)
	}
}

// outline writes a line for each operator, and then for each rewrite.
func outline(compiled *physical.OptimizedPlan) string {
	var text strings.Builder
	for _, n := range compiled.Nodes {
		if n.Kind != plan.Sample && n.Kind != plan.Boundaries && n.Kind != plan.Sink {
			fmt.Fprintln(&text, describe(n))
		}
	}
	for _, r := range compiled.Rewrites {
		fmt.Fprintf(&text, "# %s: %s\n", r.Rule, r.Note)
	}
	return text.String()
}

func describe(n *physical.Node) string {
	var scope expr.Scope
	var inputs []string
	for side, c := range n.Inputs {
		input := c.From.ID
		if c.Ship != plan.Forward {
			input = c.Ship.String() + " " + input
		}
		if side < 2 {
			scope.Inputs[side] = c.From.Fields
			if keys := n.Keys[side]; keys != nil && !c.From.Partial() {
				input += " by " + strings.Join(c.From.Fields.NamesOf(keys), " ")
			}
		}
		inputs = append(inputs, input)
	}
	kind := n.Kind.String()
	scope.Pair = n.Kind.Pairs()
	if n.Kind == plan.Join {
		kind = n.JoinType.String() + " " + kind
	}
	line := fmt.Sprintf("%s = %s(%s)", n.ID, kind, strings.Join(inputs, ", "))
	if n.Where != nil {
		line += " where " + n.Where.Format(scope)
	}
	columns := n.Fields.Names()
	for c, e := range n.Select {
		if e.Op != expr.Column {
			columns[c] += ": " + e.Format(scope)
		}
	}
	if n.Kind == plan.Aggregate {
		from := n.Inputs[0].From
		for from.Partial() {
			from = from.Inputs[0].From
		}
		for i, a := range n.Aggregates {
			columns[len(n.Keys[0])+i] += ": " + a.Format(expr.Over(from.Fields))
		}
	}
	return line + " -> " + strings.Join(columns, ", ")
}
