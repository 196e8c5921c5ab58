package flink

import (
	"fmt"
	"github.com/dagc/dagc/plan/physical"
	"os"
)

type jobPlan struct{ Nodes []map[string]any }

func (j jobPlan) differences(*physical.OptimizedPlan) []string {
	for _, n := range j.Nodes {
		fmt.Fprintln(os.Stderr, n["parallelism"], n["description"], n["inputs"])
	}
	return nil
}
