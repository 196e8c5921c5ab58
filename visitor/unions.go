package visitor

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
)

// absorbInnerUnions makes each union that only another union reads a part of that one's cascade.
func absorbInnerUnions(g *dag.Graph) {
	for _, step := range g.Nodes {
		for more := step.Role == dag.Unite; more; more = step.Unfinished {
			for side := range step.Inputs {
				edge := &step.Inputs[side]
				if from := edge.From; from.Role == dag.Unite && from.Readers == 1 && !from.Written.OwnParallelism {
					from.Helper, edge.Hint = dag.Inner, plan.Forward
				}
			}
			step = step.Inputs[0].From
		}
	}
}

// copyable reports whether a node ends a cascade of unions that is short enough to copy.
func copyable(n *dag.Node) bool {
	budget := maxCopiedSteps
	return n.Role == dag.Unite && withinSteps(n, &budget)
}

func withinSteps(step *dag.Node, budget *int) bool {
	*budget--
	for _, edge := range step.Inputs {
		if *budget < 0 || edge.From.Helper == dag.Inner && !withinSteps(edge.From, budget) {
			return false
		}
	}
	return true
}

// copyUnion copies a cascade, which copyable has found to be short.
func copyUnion(g *dag.Graph, step *dag.Node) *dag.Node {
	var inputs [2]*dag.Node
	for side, edge := range step.Inputs {
		if inputs[side] = edge.From; edge.From.Helper == dag.Inner {
			inputs[side] = copyUnion(g, edge.From)
		}
	}
	twin := g.NewNode()
	*twin = *step
	twin.Readers = 0
	g.Connect(twin, inputs[:]...)
	for side, edge := range step.Inputs {
		twin.Inputs[side].Hint = edge.Hint
	}
	return twin
}
