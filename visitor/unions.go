package visitor

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
)

// absorbInnerUnions makes each union that only another union reads a part of that one's cascade.
func absorbInnerUnions(g *dag.Graph) {
	for _, step := range g.Nodes {
		for more := step.Role == dag.Union; more; more = step.LacksInputs {
			for side := range step.Inputs {
				edge := &step.Inputs[side]
				if from := edge.From; from.Role == dag.Union && from.Readers == 1 && !from.Written.OwnParallelism {
					from.Helper, edge.Hint = dag.InnerUnion, plan.Forward
				}
			}
			step = step.Inputs[0].From
		}
	}
}

// copyable reports whether a node ends a cascade of unions that is short enough to copy.
func copyable(n *dag.Node) bool {
	budget := maxCopiedSteps
	return n.Role == dag.Union && withinSteps(n, &budget)
}

func withinSteps(step *dag.Node, budget *int) bool {
	*budget--
	for _, edge := range step.Inputs {
		if *budget < 0 || edge.From.Helper == dag.InnerUnion && !withinSteps(edge.From, budget) {
			return false
		}
	}
	return true
}

// copyUnion copies a cascade, which copyable has found to be short.
func copyUnion(g *dag.Graph, step *dag.Node) *dag.Node {
	var inputs [2]*dag.Node
	for side, edge := range step.Inputs {
		inputs[side] = edge.From
		if edge.From.Helper == dag.InnerUnion {
			inputs[side] = copyUnion(g, edge.From)
		}
	}
	twin := g.NewNode()
	id := twin.ID
	*twin = *step
	twin.ID, twin.Readers = id, 0
	g.Connect(twin, inputs[:]...)
	for side, edge := range step.Inputs {
		twin.Inputs[side].Hint = edge.Hint
	}
	return twin
}
