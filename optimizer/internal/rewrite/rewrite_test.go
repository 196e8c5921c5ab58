package rewrite_test

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/optimizer/internal/rewrite"
	"github.com/dagc/dagc/plan"
)

func declaredPrograms(t *testing.T) []string {
	return slices.Concat(programs(t, "tpch"), programs(t, "tpch-variants"))
}

func TestEstimatedBytes(t *testing.T) {
	table := []byte("program\trewritten\tas written\n")
	for _, path := range declaredPrograms(t) {
		p := load(t, path)
		rewritten, written := compile(t, p).Cost.Network, compile(t, p, optimizer.WithoutRewrites()).Cost.Network
		if rewritten > written {
			t.Errorf("%s ships %g bytes, and only %g as written", nameOf(path), rewritten, written)
		}
		table = fmt.Appendf(table, "%s\t%.3g\t%.3g\n", nameOf(path), rewritten, written)
	}
	golden(t, cases+"/estimated-bytes.tsv", table)
}

func TestLeavesItsArgumentAlone(t *testing.T) {
	for _, path := range declaredPrograms(t) {
		p := load(t, path)
		first := rewrite.Apply(p)
		if !reflect.DeepEqual(p, load(t, path)) {
			t.Errorf("%s was changed", nameOf(path))
		}
		// The second call takes over the memory of the first, whose result must not suffer by it.
		if second := rewrite.Apply(p); !reflect.DeepEqual(first.Program, second.Program) || !reflect.DeepEqual(first.Rewrites, second.Rewrites) {
			t.Errorf("%s is rewritten in two ways", nameOf(path))
		}
	}
}

func TestNamesDoNotMatter(t *testing.T) {
	for _, path := range declaredPrograms(t) {
		p := load(t, path)
		renamed := *p
		renamed.Nodes = slices.Clone(p.Nodes)
		for i, n := range p.Nodes {
			op := *n.Operator
			op.ID = fmt.Sprint("n", len(p.Nodes)-i)
			renamed.Nodes[i].Operator = &op
		}
		if got, want := compile(t, &renamed).Cost, compile(t, p).Cost; got != want {
			t.Errorf("%s costs %v renamed, and else %v", nameOf(path), got, want)
		}
	}
}

func TestListsInputsFirstUnderUniqueIDs(t *testing.T) {
	for _, path := range declaredPrograms(t) {
		p := load(t, path)
		ids := map[string]bool{}
		for i, n := range rewrite.Apply(p).Program.Nodes {
			origin, _, _ := strings.Cut(n.ID, ".")
			if ids[n.ID] || !slices.ContainsFunc(p.Nodes, func(n plan.Node) bool { return n.ID == origin }) {
				t.Errorf("%s: the id %s is taken, or named after nothing", nameOf(path), n.ID)
			}
			ids[n.ID] = true
			if slices.ContainsFunc(n.Inputs, func(in plan.Ref) bool { return int(in) >= i }) {
				t.Errorf("%s: %s stands before its input", nameOf(path), n.ID)
			}
		}
	}
}

func TestOpaqueProgramsComeBackUntouched(t *testing.T) {
	for _, path := range programs(t, "opaque") {
		p, err := plan.Load(path)
		if err != nil || !slices.ContainsFunc(p.Nodes, func(n plan.Node) bool { return n.Opaque() }) {
			continue
		}
		if allocations := testing.AllocsPerRun(1, func() {
			if rewrite.Apply(p).Program != p {
				t.Errorf("%s was rewritten", nameOf(path))
			}
		}); allocations > 0 {
			t.Errorf("%s: %v allocations", nameOf(path), allocations)
		}
	}
}

func TestPlansGrowWithTheirPrograms(t *testing.T) {
	const steps, mostPerStep = 300, 400
	for _, shape := range shapes {
		compiled := compile(t, shape.program(t, steps))
		size := 0
		for _, n := range compiled.Nodes {
			for _, e := range slices.Concat(n.Where.Conjuncts(), n.Select) {
				size += e.Size()
			}
		}
		if network := compiled.Cost.Network; size+len(compiled.Nodes) > steps*mostPerStep || math.IsNaN(network) || math.IsInf(network, 0) {
			t.Errorf("%s: %d nodes, expressions of size %d, %g bytes", shape.name, len(compiled.Nodes), size, network)
		}
	}
}

func TestSaysWhenJoinsAreTooManyForEveryOrder(t *testing.T) {
	star := shapes[0]
	if rewrite.Apply(star.program(t, 5)).Bounded || !rewrite.Apply(star.program(t, 30)).Bounded {
		t.Error("want a bound at 30 joins, and none at 5")
	}
}
