package visitor

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
)

// gatherSmallSorts runs a query's last ORDER BY in one task where its rows are few, together with what
// follows it. That ships the same rows as ranges would, and spares the stages that sample them.
func (e *Estimator) gatherSmallSorts(g *dag.Graph) {
	if !g.Program.SQL {
		return // a program in YAML says how many tasks its operators have
	}
	e.needsTasks = dag.PerNode(g, e.needsTasks)
	for _, n := range slices.Backward(g.Nodes) {
		follows := staysGathered(n) && n.Op.Hints == nil && !e.needsTasks[n.ID]
		for side := 0; !follows && side < len(n.Inputs); side++ {
			e.needsTasks[n.Inputs[side].From.ID] = true
		}
	}
	for _, n := range g.Nodes {
		switch {
		case e.needsTasks[n.ID] || len(n.Inputs) != 1:
		case n.Op.Kind == plan.Sort && g.Model.SuitsOneTask(n.Estimate.Estimate):
			n.Tasks = 1
		case staysGathered(n) && n.Sorted != nil && n.Inputs[0].From.Tasks == 1:
			n.Tasks = 1
		}
	}
}
