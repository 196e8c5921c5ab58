package rewrite_test

import (
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/optimizer/internal/rewrite"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// validate checks what every pass must leave: inputs before their readers, unique ids and field names,
// expressions that fit their inputs, and operators that can be planned and verified.
func validate(p *plan.Program) error {
	ids := map[string]bool{}
	for i, n := range p.Nodes {
		if ids[n.ID] || len(n.Fields.Index()) < len(n.Fields) {
			return fmt.Errorf("%s repeats an id or a field name", n.ID)
		}
		ids[n.ID] = true
		if slices.ContainsFunc(edit.AppendReads(nil, &n), func(in plan.Ref) bool { return in < 0 || int(in) >= i }) {
			return fmt.Errorf("%s stands before what it reads", n.ID)
		}
		var inputs []field.Schema
		for _, in := range n.Inputs {
			inputs = append(inputs, p.Nodes[in].Fields)
		}
		if err := new(plan.Checker).Check(n.Operator, inputs); err != nil {
			return err
		}
	}
	_, err := optimizer.Compile(p, optimizer.WithoutRewrites())
	return err
}

func validateEachPass(t *testing.T, p *plan.Program) {
	t.Helper()
	for pass, result := range rewrite.AfterEachPass(p) {
		if err := validate(result); err != nil {
			t.Fatalf("%s, after %q: %v", p.Name, pass, err)
		}
	}
}

func TestEachPassLeavesAValidProgram(t *testing.T) {
	for _, path := range declaredPrograms(t) {
		validateEachPass(t, load(t, path))
	}
}

// spelled lists each sink's rows in a fixed order.
func spelled(results differential.Results) map[string][]string {
	sinks := map[string][]string{}
	for id, rows := range results {
		for _, row := range rows {
			sinks[id] = append(sinks[id], differential.Spell(row))
		}
		slices.Sort(sinks[id])
	}
	return sinks
}

func TestEachPassKeepsTheRowsOfRandomPrograms(t *testing.T) {
	for seed := range uint64(60) {
		p, err := differential.Draw(seed).Load(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		validateEachPass(t, p)
		want, err := differential.Evaluate(p)
		if err != nil {
			continue // it fails as written
		}
		for pass, result := range rewrite.AfterEachPass(p) {
			got, err := differential.Evaluate(result)
			if err != nil || !maps.EqualFunc(spelled(got), spelled(want), slices.Equal) {
				t.Errorf("seed %d has other rows after %q: %v", seed, pass, err)
			}
		}
	}
}
