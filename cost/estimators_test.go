package cost

import (
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

func TestEveryKindHasAnEstimator(t *testing.T) {
	for _, kind := range plan.AllKinds() {
		if addedByOptimizer := kind.Descriptor().Internal && !kind.Head(); addedByOptimizer {
			continue
		}
		declared, opaque := estimatorOf(&plan.Operator{Kind: kind}), estimatorOf(&plan.Operator{Kind: kind, Fn: "f"})
		if declared == nil && opaque == nil || Method(kind) == "" {
			t.Errorf("%s has no entry in the table of estimators", kind)
		}
	}
}

func TestUnknownKindIsOfUnknownSize(t *testing.T) {
	stated := &Estimate{Estimate: physical.Estimate{Rows: 1, Basis: physical.Stated}}
	if e := Of(&plan.Operator{Kind: 200}, []*Estimate{stated}); e.Known() {
		t.Errorf("it is estimated at %g rows", e.Rows)
	}
}
