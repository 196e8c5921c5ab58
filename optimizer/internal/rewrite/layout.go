package rewrite

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// A layout says which columns decide the task of a row. A loose one serves a grouping, and no join.
type layout struct {
	cols  []field.Col
	loose bool
}

// maxLayout is the most columns of a layout that are followed. No later step is likely to ask for them all.
const maxLayout = 16

// through returns what remains of an input's layout in an operator's output.
func (l layout) through(forwards []field.Col) layout {
	if len(l.cols) > maxLayout {
		return layout{}
	}
	moved := layout{loose: l.loose}
	for _, col := range l.cols {
		at := slices.Index(forwards, col)
		if at < 0 {
			return layout{}
		}
		moved.cols = append(moved.cols, field.Col(at))
	}
	return moved
}

// groups reports whether rows that are equal on keys share a task.
func (l layout) groups(keys []field.Col) bool {
	return l.cols != nil && !slices.ContainsFunc(l.cols, func(c field.Col) bool { return !slices.Contains(keys, c) })
}

// arrange notes what a kept operator is likely to ship, and how it leaves its rows.
func (r *rewriter) arrange(n *node) {
	switch {
	case n.Layout != nil:
		n.layout = layout{n.Layout.PartitionedBy, n.Partitioner == ""}
	case n.Kind.Groups():
		r.shipGroups(n)
	case n.Kind.Pairs():
		r.shipPair(n)
	case n.Kind == plan.Partition:
		n.layout = layout{n.Keys[0], n.Method == plan.Range}
	case n.Kind == plan.Sort:
		n.layout = layout{n.SortBy[0].Cols(), true}
	case n.Kind == plan.DeltaIteration || n.Kind == plan.SolutionSet:
		n.layout = layout{cols: n.Keys[0]}
	case n.Kind == plan.BulkIteration:
		next := r.unit(n.kept.Loop.Next).out
		n.layout = next.layout.through(n.Fields.In(next.Fields))
	}
}

// shipGroups notes what a grouping will ship: nothing where its keys are together already, and
// else its input, or its combiner's output where that is less.
func (r *rewriter) shipGroups(n *node) {
	in, keys := n.inputs[0], n.Keys[0]
	if in.parallelism == n.parallelism && in.layout.groups(keys) {
		return
	}
	bytes := in.estimate.Bytes
	if n.Combinable {
		bytes = min(bytes, cost.Combined(n.Operator, in.estimate.Estimate, n.estimate.Estimate, in.parallelism).Bytes)
	}
	n.layout = layout{cols: keys}.through(n.Forwards[0])
	r.ship(n, 0, keys, bytes)
}

// shipPair notes what a kept join, cross or co_group will ship: one side to all tasks, or both by their keys.
func (r *rewriter) shipPair(n *node) {
	var shuffled [2]float64
	for side, in := range n.inputs[:2] {
		if in.layout.loose || !in.layout.groups(n.Keys[side]) {
			shuffled[side] = in.estimate.Bytes
		}
	}
	small := plan.Right
	if n.inputs[plan.Left].estimate.Bytes < n.inputs[plan.Right].estimate.Bytes {
		small = plan.Left
	}
	size := n.inputs[small].estimate
	pays := size.Known() && size.Bytes <= r.program.Cluster.SlotMemory() && size.Bytes*float64(n.parallelism) < shuffled[0]+shuffled[1]
	if n.Kind == plan.Cross || (pays && !n.JoinType.Preserves(small)) {
		n.layout = n.inputs[1-small].layout.through(n.Forwards[1-small])
		return
	}
	n.layout = layout{}
	for side, bytes := range shuffled {
		if n.layout.cols == nil && !n.JoinType.Pads(side) {
			n.layout = layout{cols: n.Keys[side]}.through(n.Forwards[side])
		}
		if bytes > 0 {
			r.ship(n, side, n.Keys[side], bytes)
		}
	}
}
