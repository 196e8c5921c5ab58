package visitor

import (
	"github.com/dagc/dagc/optimizer/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/props"
)

// findGiven follows the partitionings that the program itself brings about, so that other rows can be
// asked to match them. Of two it keeps that of the larger input.
func findGiven(table *props.Table, n *dag.Node) {
	switch op := n.Op; {
	case n.Role == dag.Produce:
		n.Given = table.Promised(op, n.ID, n.Tasks)
	case n.Helper == dag.Feed:
	case op.Kind == plan.Sort && !op.Limited || op.Method == plan.Range:
		n.Exact = table.Range(&n.Out, op.SortBy[0], n.Tasks)
	case op.Method == plan.Rebalance:
		n.Exact = props.Anyhow(n.Tasks)
	case n.Role == dag.Place || op.Kind == plan.DeltaIteration:
		n.Exact = table.Shuffle(&n.Out, op.Keys[0], op.Partitioner, n.Tasks)
		n.Given = n.Exact
	case op.Partitioner != "":
		for side := 0; side < len(n.Inputs) && !n.Given.Keyed(); side++ {
			n.Given = table.Down(&n.Flow, side, table.Shuffle(n.In[side], op.Keys[side], op.Partitioner, n.Tasks))
		}
	default:
		largest := -1.0
		for side := range n.Inputs {
			from := n.Inputs[side].From
			if !from.Given.Keyed() || from.GivenBytes <= largest {
				continue
			}
			if given := table.Down(&n.Flow, side, from.Given); given.Keyed() {
				n.Given, largest = given, from.GivenBytes
			}
		}
		if n.GivenBytes = largest; n.Role == dag.Unite {
			return
		}
	}
	n.GivenBytes = n.Estimate.Bytes
}
