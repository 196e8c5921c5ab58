package visitor

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
)

// arrangement tracks the places where a user has said how rows must lie, which no shuffle may undo.
type arrangement struct {
	// sensitive and written hold where the rows reach, as they lie, an operator that sees whole
	// partitions, and a sink that writes them in the order they come.
	sensitive, written bool
	// arranged, gathered and sort hold where they come so from a partition or sort of any kind, from
	// an operator that ends in one task, and from a total sort.
	arranged, gathered bool
	sort               *dag.Node
}

// noteReader passes on to a node's input whether its arrangement matters.
func (c *GraphCreator) noteReader(n *dag.Node) {
	own := &c.arrangements[n.ID]
	switch kind := n.Op.Kind; {
	case kind == plan.Sink:
		own.sensitive, own.written = true, len(n.Op.SortBy[0]) == 0
	case kind == plan.MapPartition || kind == plan.GroupCombine:
		own.sensitive, own.written = true, false
	case kind == plan.SortPartition:
		own.written = false
	case !kind.RecordWise():
		return
	}
	input := &c.arrangements[n.Written.Inputs[0]]
	input.sensitive = input.sensitive || own.sensitive
	input.written = input.written || own.written
}

// arrange decides whether a node may stay in one task, and whether it must leave its input as it lies.
func (c *GraphCreator) arrange(n *dag.Node) {
	own, kind := &c.arrangements[n.ID], n.Op.Kind
	own.arranged = kind == plan.Partition || kind == plan.SortPartition || kind == plan.Sort
	own.gathered = n.Distribution == plan.OneTask
	if kind == plan.Sort {
		own.sort = n
	}
	if n.Role != dag.PassThrough {
		return
	}
	input := &c.arrangements[n.Written.Inputs[0]]
	n.KeepsArrangement = own.sensitive && input.arranged
	n.MayStayGathered = input.gathered && staysGathered(n)
	own.gathered = n.MayStayGathered
	sort := input.sort
	if n.Inputs[0].Hint == plan.Rebalance {
		sort = nil // the user gives the order up
	}
	if own.written && sort != nil {
		n.Sorted = &dag.TotalOrder{Sort: sort}
	}
	if kind.RecordWise() {
		own.arranged, own.sort = input.arranged, sort
	}
}

// staysGathered reports whether a node may run in one task if its input does.
func staysGathered(n *dag.Node) bool {
	kind := n.Op.Kind
	return !n.Written.OwnParallelism && (kind == plan.Map || kind == plan.Filter || kind == plan.Sink)
}
