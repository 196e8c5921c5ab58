package random

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/plan"
)

func TestProgramsLoadAndUseEveryOperator(t *testing.T) {
	used := map[plan.Kind]bool{}
	Check(t, 300, func(t *rapid.T) {
		drawn := Programs(Options{Steps: 10}).Draw(t, "program")
		for _, text := range [][]byte{drawn.YAML(), drawn.Renamed(1)} {
			for _, n := range Load(t, text).Nodes {
				used[n.Kind] = true
			}
		}
	})
	onlyDeclared := []plan.Kind{plan.Aggregate, plan.Limit, plan.Values, plan.Expand, plan.Window}
	for kind := plan.Source; kind <= plan.Workset; kind++ {
		if opaque := !slices.Contains(onlyDeclared, kind); used[kind] != opaque {
			t.Errorf("%s is used: %v", kind, used[kind])
		}
	}
}
