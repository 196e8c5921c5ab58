package optimizer_test

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// mustCompile plans the operators as they are written.
func mustCompile(t *rapid.T, program *plan.Program) *physical.OptimizedPlan {
	t.Helper()
	compiled, err := optimizer.Compile(program, optimizer.WithoutRewrites())
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// exceeds allows for sums that were taken in another order.
func exceeds(bytes, other float64) bool { return bytes > other+1e-9*math.Abs(other) }

func TestEveryPlanPassesVerify(t *testing.T) {
	random.Check(t, 1000, func(t *rapid.T) {
		if err := random.Plan(t, random.Options{Steps: 12}).Verify(); err != nil {
			t.Fatal(err)
		}
	})
}

func TestRenamingChangesNoBytes(t *testing.T) {
	random.Check(t, 300, func(t *rapid.T) {
		drawn := random.Programs(random.Options{Steps: 12}).Draw(t, "program")
		before := mustCompile(t, random.Load(t, drawn.YAML()))
		after := mustCompile(t, random.Load(t, drawn.Renamed(rapid.Uint64().Draw(t, "names"))))
		if before.Cost != after.Cost {
			t.Fatalf("the cost was %v, and is %v under other names", before.Cost, after.Cost)
		}
	})
}

func TestSavedPlansReadBackTheSame(t *testing.T) {
	save := func(t *rapid.T, p *physical.OptimizedPlan) string {
		var text strings.Builder
		if err := p.WriteJSON(&text); err != nil {
			t.Fatal(err)
		}
		return text.String()
	}
	random.Check(t, 300, func(t *rapid.T) {
		saved := save(t, random.Plan(t, random.Options{Steps: 12}))
		read, err := physical.Parse("plan.json", []byte(saved))
		if err != nil {
			t.Fatal(err)
		}
		if again := save(t, read); again != saved {
			t.Fatalf("saved:\n%s\nread and saved again:\n%s", saved, again)
		}
	})
}

// removals take one thing from a channel, and report whether it had and needed that.
var removals = map[string]func(*physical.OptimizedPlan, *physical.Node, *physical.Channel) bool{
	"shuffle": func(_ *physical.OptimizedPlan, _ *physical.Node, c *physical.Channel) bool {
		had := c.Ship != plan.Forward && c.From.Kind != plan.Sample
		c.Ship, c.Keys, c.Partitioner, c.Boundaries = plan.Forward, nil, "", nil
		return had
	},
	"sort": func(_ *physical.OptimizedPlan, n *physical.Node, c *physical.Channel) bool {
		// A sort of rows that stay in their task may be spare, if they are unique on equal fields. One
		// before a map serves a sink, which Verify cannot see where the map drops the keys.
		had := c.Local != physical.NoLocal && !n.Kind.RecordWise() && (c.Ship != plan.Forward || n.Strategy != plan.SortedGroup)
		c.Local, c.Order = physical.NoLocal, nil
		return had
	},
	"breaker": func(p *physical.OptimizedPlan, _ *physical.Node, c *physical.Channel) bool {
		had := c.Temp == physical.Breaker || (c.Exchange == physical.Batch && p.Mode == plan.Pipelined)
		c.Temp, c.Exchange = physical.NoTemp, physical.Pipelined
		return had
	},
	"cache": func(_ *physical.OptimizedPlan, _ *physical.Node, c *physical.Channel) bool {
		had := c.Temp == physical.Cache
		c.Temp = physical.NoTemp
		return had
	},
}

// This holds the optimizer to its word too: a cheapest plan has nothing to spare.
func TestVerifyMissesNoRemoval(t *testing.T) {
	removed := map[string]int{}
	random.Check(t, 400, func(t *rapid.T) {
		p := mustCompile(t, random.Load(t, random.Programs(random.Options{Steps: 8, Unlimited: true}).Draw(t, "program").YAML()))
		for _, n := range p.Nodes {
			for c := range n.Channels() {
				for _, what := range slices.Sorted(maps.Keys(removals)) {
					kept := *c
					if removals[what](p, n, c) {
						removed[what]++
						if p.Verify() == nil {
							*c = kept
							t.Fatalf("the plan is valid without the %s from %s to %s:\n%s", what, c.From.ID, n.ID, shipping(p.Nodes))
						}
					}
					*c = kept
				}
			}
		}
	})
	for what := range removals {
		if removed[what] < 50 {
			t.Errorf("only %d times was a %s removed", removed[what], what)
		}
	}
}
