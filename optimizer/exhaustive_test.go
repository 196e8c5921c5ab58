package optimizer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

func TestNoPlanShipsLess(t *testing.T) {
	searched, matched := 0, 0
	random.Check(t, 200, func(t *rapid.T) {
		program := random.Load(t, random.Programs(random.Options{Steps: 4, Sized: true}).Draw(t, "program").YAML())
		if slices.ContainsFunc(program.Nodes, func(n plan.Node) bool { return n.Loop != nil && n.Within != plan.NoRef }) {
			t.Skip("the search knows no nested loops")
		}
		ours := mustCompile(t, program)
		e := newExhaustive(program, ours.Cost.Network)
		e.extend(0, 0)
		if e.best != "" && exceeds(ours.Cost.Network, e.bound) && !ours.Bounded {
			t.Fatalf("the optimizer ships %g bytes:\n%s\nand this plan %g:\n%s", ours.Cost.Network, shipping(ours.Nodes), e.bound, e.best)
		}
		if e.checks <= mostChecks {
			searched++
			if e.best != "" {
				matched++
			}
		}
	})
	// The search must be worth its name. It cannot match a plan with shared shuffles, copied unions or combiners
	// before a union, nor one that comes close to the two limits.
	t.Logf("%d programs were searched to the end, and on %d the search found as cheap a plan", searched, matched)
	if searched < 120 || matched < searched*2/3 {
		t.Fail()
	}
}

// mostChecks bounds the calls of Verify for one program.
const mostChecks = 4000

// exhaustive tries every ship strategy, with every list of keys, on every channel, with and without
// combiners. It shares nothing with the optimizer's search: Verify alone says what is valid.
type exhaustive struct {
	program *plan.Program
	// made holds the node of each operator, and plan those that are placed so far.
	made []*physical.Node
	plan physical.OptimizedPlan
	// few marks, for each operator, the columns that are known to have too few values for some number of tasks.
	few [][]bool
	// bound is what the best plan ships or, while there is none, the most that one may.
	bound  float64
	best   string
	checks int
}

func (e *exhaustive) worthwhile(bytes float64) bool {
	if e.best == "" {
		return !exceeds(bytes, e.bound)
	}
	return exceeds(e.bound, bytes)
}

// extend places the operators from ref on, in every way.
func (e *exhaustive) extend(ref plan.Ref, shipped float64) {
	if int(ref) == len(e.made) {
		e.bound, e.best = shipped, shipping(e.plan.Nodes)
		return
	}
	n, placed := e.made[ref], len(e.plan.Nodes)
	for _, tasks := range e.parallelisms(ref) {
		n.Parallelism = tasks
		for _, combine := range []bool{false, true} {
			if combine && !n.Combinable {
				continue
			}
			e.plan.Nodes = e.plan.Nodes[:placed]
			slots, sideBytes := e.place(ref, combine)
			e.fill(ref, slots, shipped+sideBytes)
		}
	}
	e.plan.Nodes = e.plan.Nodes[:placed]
}

// fill chooses a channel for each slot, and goes on wherever the plan so far is valid.
func (e *exhaustive) fill(ref plan.Ref, slots []slot, shipped float64) {
	if e.checks > mostChecks || !e.worthwhile(shipped) {
		return
	}
	if len(slots) == 0 {
		e.checks++
		if !repeatsWork(e.made[ref]) && !undoesArrangement(e.made[ref]) && e.plan.VerifyProperties() == nil {
			e.extend(ref+1, shipped)
		}
		return
	}
	s := slots[0]
	for _, candidate := range e.candidates(s) {
		s.Ship, s.Keys, s.Partitioner, s.Boundaries = candidate.Ship, candidate.Keys, candidate.Partitioner, candidate.Boundaries
		e.fill(ref, slots[1:], shipped+cost.ModelFor(e.program.Cluster).Channel(s.Channel, s.reader))
	}
}

// repeatsWork reports whether every task would run a function on all the same rows. Their results may differ.
func repeatsWork(n *physical.Node) bool {
	return n.Kind.Pairs() && replicated(n)
}

// undoesArrangement reports whether a needless shuffle stands between a partition or sort and an
// operator that sees whole partitions.
func undoesArrangement(n *physical.Node) bool {
	if n.Kind != plan.Sink && n.Kind != plan.MapPartition && n.Kind != plan.GroupCombine {
		return false
	}
	for shuffled := false; ; n = n.Inputs[0].From {
		c := n.Inputs[0]
		shuffled = shuffled || c.Ship != plan.Forward && c.From.Parallelism == n.Parallelism && n.Hints == nil
		kind := c.From.Kind
		if shuffled && (kind == plan.Partition || kind == plan.SortPartition || kind == plan.Sort) {
			return true
		}
		if !kind.RecordWise() && kind != plan.SortPartition {
			return false
		}
	}
}

func replicated(n *physical.Node) bool {
	if len(n.Inputs) == 0 {
		return n.Layout != nil && n.Layout.Replicated
	}
	return !slices.ContainsFunc(n.Inputs, func(c physical.Channel) bool {
		return c.Ship != plan.Broadcast && (c.Ship != plan.Forward || !replicated(c.From))
	})
}

func shipping(nodes []*physical.Node) string {
	var text strings.Builder
	for _, n := range nodes {
		for c := range n.Channels() {
			fmt.Fprintln(&text, " ", c.From.ID, "to", n.ID, c.Ship, c.Keys.Spell(c.From.Fields), c.Partitioner)
		}
	}
	return text.String()
}
