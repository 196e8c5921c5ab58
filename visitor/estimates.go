package visitor

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

// AssignIDsAndEstimates numbers the nodes from the sources on, and derives what is known of each output.
func AssignIDsAndEstimates(g *dag.Graph) {
	g.Nodes = g.Nodes[:0]
	Walk(g.Sinks, &estimator{g: g})
}

type estimator struct {
	g         *dag.Graph
	estimates []*cost.Estimate
	facts     []*props.Facts
}

func (*estimator) PreVisit(*dag.Node) bool { return true }

func (e *estimator) PostVisit(n *dag.Node) {
	n.ID = int32(len(e.g.Nodes))
	e.g.Nodes = append(e.g.Nodes, n)
	e.estimates = e.estimates[:0]
	for side := range n.Inputs {
		from := n.Inputs[side].From
		n.In[side] = &from.Out
		e.estimates = append(e.estimates, &from.Estimate)
	}
	switch {
	case n.Role == dag.Unite:
		e.union(n)
	case n.Helper != dag.NoHelper:
		n.Estimate = *e.estimates[0]
		if n.Helper == dag.Share {
			n.Out = *n.In[0]
		}
	case n.Op.Kind == plan.BulkIteration:
		n.Estimate, n.Out = cost.Of(n.Op, e.estimates[1:]), n.In[1].Moved(n.Forwards[1])
		n.Out.AddStated(n.Op)
	default:
		if n.Op.Kind == plan.DeltaIteration {
			e.estimates = append(e.estimates[:0], &n.Needs[dag.SolutionNeed].Estimate)
		}
		n.Estimate = cost.Of(n.Op, e.estimates)
		n.Derive()
	}
	if n.Sorted != nil {
		followSort(n)
	}
	findGiven(&e.g.Table, n)
	followLoops(n)
	n.Raw = isRaw(n)
}

func (e *estimator) union(n *dag.Node) {
	n.Aligned = true
	for side, edge := range n.Inputs {
		n.Aligned = n.Aligned && inPlace(n.Forwards[side]) && (edge.From.Helper != dag.Inner || edge.From.Aligned)
	}
	left, right := e.estimates[0], e.estimates[1]
	if n.Unfinished {
		n.Estimate.Rows, n.Estimate.Bytes = left.Rows+right.Rows, left.Bytes+right.Bytes
		n.Estimate.Basis = min(left.Basis, right.Basis)
		return
	}
	// The last step of a cascade stands for the whole operator.
	count := len(n.Op.Forwards)
	e.estimates, e.facts = slices.Grow(e.estimates[:0], count)[:count], slices.Grow(e.facts[:0], count)[:count]
	step := n
	for i := count - 1; i >= 0; i-- {
		input := step
		if i > 0 {
			input, step = step.Inputs[1].From, step.Inputs[0].From
		}
		e.estimates[i], e.facts[i] = &input.Estimate, &input.Out
	}
	n.Estimate, n.Out = cost.Of(n.Op, e.estimates), props.Derive(n.Op, e.facts)
}

func inPlace(forwards []field.Col) bool {
	for out, col := range forwards {
		if col != field.Col(out) {
			return false
		}
	}
	return true
}

// followSort carries a sort's keys one operator further towards the sink that needs its order.
func followSort(n *dag.Node) {
	from := n.Inputs[0].From
	if from == n.Sorted.Sort {
		n.Sorted.Order = props.Sorted(&from.Out, from.Op.SortBy[0]).Order
		return
	}
	if from.Sorted == nil {
		n.Sorted = nil
		return
	}
	before := from.Sorted.Order
	if after := from.Flow.Ordering(plan.Stream, [2]props.Ordering{{Order: before}}).Order; len(after) == len(before) {
		n.Sorted.Order = after
	} else if from.Op.Opaque() {
		// A function that does not forward the keys makes rows of which no order is promised.
		n.Sorted = nil
	}
}

// followLoops finds the innermost loop whose rounds the node follows. In all others it is static.
func followLoops(n *dag.Node) {
	for side := range n.Inputs {
		n.Depends |= n.Inputs[side].From.Depends
	}
	for _, need := range n.Needs {
		n.Depends |= need.Depends
	}
	if n.Op.Kind.Head() {
		n.Depends |= 1 << n.Within.Depth
	} else if n.Role == dag.Close {
		n.Depends &^= 1 << n.Depth
	}
	n.Loop = n.Within
	for n.Loop != nil && n.Depends&(1<<n.Loop.Depth) == 0 {
		n.Loop = n.Loop.Within
	}
}
