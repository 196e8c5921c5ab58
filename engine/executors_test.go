package engine

import (
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

func TestEveryKindHasAnExecutor(t *testing.T) {
	alwaysOpaque := []plan.Kind{plan.FlatMap, plan.MapPartition, plan.Reduce, plan.GroupReduce, plan.GroupCombine, plan.CoGroup}
	for _, kind := range plan.AllKinds() {
		if runs := executors()[kind] != nil; runs == slices.Contains(alwaysOpaque, kind) {
			t.Errorf("%s: has an executor: %t", kind, runs)
		}
	}
}

func TestAKindWithoutAnExecutorIsRefused(t *testing.T) {
	p := &physical.OptimizedPlan{Nodes: []*physical.Node{{Operator: &plan.Operator{ID: "a", Kind: plan.FlatMap}, Parallelism: 1}}}
	if _, err := Run(t.Context(), p, Options{}); err == nil || !strings.Contains(err.Error(), `flat_map "a": the engine cannot run`) {
		t.Errorf("got %v", err)
	}
}
