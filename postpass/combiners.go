package postpass

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// addCombiner puts a combiner in the producer's tasks, at the start of a grouping's channel or of
// a channel into the union that it reads.
func (f *Finalizer) addCombiner(reader *dag.Node, side int, c *physical.Channel) {
	target, from := reader, reader.Inputs[side].From
	if reader.Role == dag.Union {
		target = reader.CombinesFor
	}
	// A combiner runs as often as its input does, unless it reads its target's side inputs.
	like := from
	if len(target.Dependencies) > 0 {
		like = target
	}
	node := f.nodes.New()
	node.Operator = target.Op.Combiner(suffixed(target.Op.ID, ".combine", side), from.Fields())
	node.Parallelism, node.Of = c.From.Parallelism, f.planNode(target)
	node.Estimate = from.Estimate.Combined(target.Op, target.Estimate.Estimate, node.Parallelism)
	node.Inputs, node.Broadcast = f.channels.Take(1), f.sideInputs(target, node)
	f.channel(&node.Inputs[0], &dag.Edge{From: from, Ship: plan.Forward}, like.Loop)
	chooseCombining(node, from, target)
	f.place(node, like)

	c.From, c.Temp = node, physical.NoTemp
	if like.Loop != reader.Loop {
		c.Temp = physical.Cache
	}
	nameOwnKeys(c, &from.Out, target.Op.Keys[0])
	onPartialRows(c, target.Op)
}

// chooseCombining gives a combiner its strategy, and the sort that it needs.
func chooseCombining(combiner *physical.Node, from, target *dag.Node) {
	keys, hint := target.Op.Keys[0], target.Hints().Combine
	within := combiner.SortBy[0]
	grouped := from.OutputOrder.Groups(&from.Out, keys, within)
	switch {
	case len(keys) == 0:
		combiner.Strategy = plan.All
	case hint == plan.CombineSort || hint != plan.CombineHash && (grouped || target.Op.Kind == plan.GroupReduce):
		combiner.Strategy = plan.SortedGroup
		if !grouped {
			combiner.Inputs[0].Local, combiner.Inputs[0].Order = physical.Sort, append(field.Ascending(keys), within...)
		}
	default:
		combiner.Strategy = plan.HashGroup
	}
}

// onPartialRows restates a channel's columns for the partial rows of an aggregate, which begin with its keys.
func onPartialRows(c *physical.Channel, target *plan.Operator) {
	if target.Kind != plan.Aggregate {
		return
	}
	keys := field.PositionsIn(target.Keys[0])
	for _, order := range [...]field.Order{c.Keys, c.Order} {
		for i := range order {
			order[i].Col = field.Col(keys.Of(order[i].Col))
		}
	}
}
