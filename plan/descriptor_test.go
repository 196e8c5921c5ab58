package plan_test

import (
	"testing"

	"github.com/dagc/dagc/plan"
)

func TestEveryKindIsDescribed(t *testing.T) {
	for _, kind := range plan.AllKinds() {
		op := &plan.Operator{Kind: kind}
		if !kind.Known() || op.Distribution() == plan.Undescribed || len(op.Strategies(false)) == 0 {
			t.Errorf("kind %d, %q, lacks a name, a distribution or strategies", kind, kind)
		}
	}
}

func TestUnknownKindFailsClosed(t *testing.T) {
	for _, kind := range []plan.Kind{0, 200} {
		op := &plan.Operator{Kind: kind}
		if kind.Known() || op.Distribution() != plan.Undescribed || op.Strategies(true) != nil || !op.ReadsAll() || op.PassesFilter(0, 0) {
			t.Errorf("%s is taken for an operator", kind)
		}
	}
}
