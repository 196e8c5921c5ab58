package visitor

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/props"
)

// findGiven sets the partitioning that a node must have exactly, if any. It also follows those that the
// program itself brings about, so that other rows can be asked to match them.
func findGiven(table *props.Table, n *dag.Node) {
	n.GivenBytes = n.Estimate.Bytes
	switch op := n.Op; {
	case n.Role == dag.Produce:
		n.Given = table.Promised(op, n.ID, n.Tasks)
	case n.Helper == dag.Feed: // its reader sets Exact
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
		inheritGiven(table, n)
	}
}

// inheritGiven passes on what an input was given, of two that of the larger.
func inheritGiven(table *props.Table, n *dag.Node) {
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
	if n.Role == dag.Unite {
		n.GivenBytes = largest // the other inputs' rows lie elsewhere
	}
}

// isRaw reports whether a node's rows lie anyhow, and could be shipped no more cheaply before it than after.
func isRaw(n *dag.Node) bool {
	if n.Role == dag.Produce {
		return n.Op.Layout == nil
	}
	if n.Readers != 1 || n.Role != dag.Unite && (n.Role != dag.Pass || n.Estimate.Bytes > n.Inputs[0].From.Estimate.Bytes) {
		return false
	}
	for side := range n.Inputs {
		edge := &n.Inputs[side]
		if from := edge.From; !from.Raw || from.Tasks != n.Tasks || from.Loop != n.Loop || edge.Hint > plan.Forward {
			return false
		}
	}
	return true
}
