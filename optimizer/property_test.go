package optimizer_test

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

func mustCompile(t *rapid.T, program *plan.Program, options ...optimizer.Option) *physical.OptimizedPlan {
	t.Helper()
	compiled, err := optimizer.Compile(program, options...)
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
