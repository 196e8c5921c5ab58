package random

import (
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
	for kind := plan.Source; kind <= plan.Workset; kind++ {
		if opaque := kind != plan.Aggregate; used[kind] != opaque {
			t.Errorf("%s is used: %v", kind, used[kind])
		}
	}
}
