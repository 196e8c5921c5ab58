package postpass

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/optimizer/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// addCombiner puts a combiner in the producer's tasks, at the start of a grouping's channel or of
// a channel into the union that it reads.
func (f *finalizer) addCombiner(reader *dag.Node, side int, c *physical.Channel) {
	target, from := reader, reader.Inputs[side].From
	if reader.Role == dag.Unite {
		target = reader.Finisher
	}
	like := from
	if len(target.Needs) > 0 {
		like = target
	}
	keys := target.Op.Keys[0]
	node := f.nodes.New()
	node.Operator = target.Op.Combiner(suffixed(target.Op.ID, ".combine", side), from.Fields())
	node.Parallelism, node.Of = c.From.Parallelism, f.made(target)
	node.Estimate = cost.Combined(target.Op, from.Estimate.Estimate, target.Estimate.Estimate, node.Parallelism)
	node.Inputs, node.Broadcast = f.channels.Take(1), f.sideInputs(target, node)
	f.channel(&node.Inputs[0], &dag.Edge{From: from, Ship: plan.Forward}, like.Loop)

	grouped, hint := from.Ordering.Groups(&from.Out, keys, nil), target.Hints().Combine
	switch {
	case len(keys) == 0:
		node.Strategy = plan.All
	case hint == plan.CombineSort || hint != plan.CombineHash && (grouped || target.Op.Kind == plan.GroupReduce):
		if node.Strategy = plan.SortedGroup; !grouped {
			node.Inputs[0].Local, node.Inputs[0].Order = physical.Sort, field.Ascending(keys)
		}
	default:
		node.Strategy = plan.HashGroup
	}
	f.place(node, like)

	if c.From, c.Temp = node, physical.NoTemp; like.Loop != reader.Loop {
		c.Temp = physical.Cache
	}
	nameOwnKeys(c, &from.Out, keys)
	onPartialRows(c, target.Op)
}

// onPartialRows restates a channel's columns for the partial rows of an aggregate, which begin with its keys.
func onPartialRows(c *physical.Channel, target *plan.Operator) {
	if target.Kind != plan.Aggregate {
		return
	}
	for _, order := range [...]field.Order{c.Keys, c.Order} {
		for i := range order {
			order[i].Col = field.Col(slices.Index(target.Keys[0], order[i].Col))
		}
	}
}
