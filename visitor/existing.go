package visitor

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

// existing is how a node's rows lie if the search adds no shuffle. It tells which wants are worth passing on.
type existing struct {
	// partitioning is one that the program itself brings about, which so many bytes of the output keep.
	partitioning props.Partitioning
	bytes        float64
	// bestShippedLater marks rows that have no partitioning, and cost no less to ship before the node than after it.
	bestShippedLater bool
	// aligned marks a union whose inputs all have its fields in its order.
	aligned bool
}

// findExisting follows the partitionings that the program itself brings about, so that other rows can be
// asked to match them. It also sets the partitioning that a node must have, if any.
func (v *InterestFinder) findExisting(n *dag.Node) {
	table, own := &v.g.Table, &v.existing[n.ID]
	own.bytes = n.Estimate.Bytes
	switch op := n.Op; {
	case n.Role == dag.Source:
		own.partitioning = table.Promised(op, n.ID, n.Tasks)
	case n.Helper == dag.FixedChannel: // its reader says what is required
	case n.Distribution == plan.InRanges:
		n.Required = table.Range(&n.Out, op.SortBy[0], n.Tasks)
	case n.Role != dag.Placement && op.Kind != plan.DeltaIteration:
		v.inheritExisting(n, own)
	case len(op.Keys[0]) == 0:
		n.Required = props.Arbitrary(n.Tasks)
	default:
		n.Required = table.Shuffle(&n.Out, op.Keys[0], op.Partitioner, n.Tasks)
		own.partitioning = n.Required
	}
	own.bestShippedLater, own.aligned = v.bestShippedLater(n), n.Role == dag.Union && v.aligned(n)
}

// inheritExisting passes on what the node's partitioner brings about, or else an input's partitioning, of two that of the larger.
func (v *InterestFinder) inheritExisting(n *dag.Node, own *existing) {
	op, table := n.Op, &v.g.Table
	if op.Partitioner != "" {
		for side := 0; side < len(n.Inputs) && !own.partitioning.Keyed(); side++ {
			own.partitioning = table.Down(&n.Flow, side, table.Shuffle(n.In[side], op.Keys[side], op.Partitioner, n.Tasks))
		}
		return
	}
	largest := -1.0
	for side := range n.Inputs {
		in := &v.existing[n.Inputs[side].From.ID]
		if !in.partitioning.Keyed() || in.bytes <= largest {
			continue
		}
		if kept := v.g.Table.Down(&n.Flow, side, in.partitioning); kept.Keyed() {
			own.partitioning, largest = kept, in.bytes
		}
	}
	if n.Role == dag.Union {
		own.bytes = largest // the other inputs' rows lie elsewhere
	}
}

func (v *InterestFinder) bestShippedLater(n *dag.Node) bool {
	if n.Role == dag.Source {
		return n.Op.Layout == nil
	}
	if n.Readers != 1 || n.Role != dag.Union && (n.Role != dag.PassThrough || n.Estimate.Bytes > n.Inputs[0].From.Estimate.Bytes) {
		return false
	}
	for side := range n.Inputs {
		edge := &n.Inputs[side]
		from := edge.From
		if !v.existing[from.ID].bestShippedLater || from.Tasks != n.Tasks || from.Loop != n.Loop || !edge.MayForward() {
			return false
		}
	}
	return true
}

func (v *InterestFinder) aligned(union *dag.Node) bool {
	for side := range union.Inputs {
		if from := union.Inputs[side].From; from.Helper == dag.InnerUnion && !v.existing[from.ID].aligned {
			return false
		}
		for out, col := range union.Forwards[side] {
			if col != field.Col(out) {
				return false
			}
		}
	}
	return true
}
