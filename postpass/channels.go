package postpass

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

func (f *Finalizer) connect(n *dag.Node, node *physical.Node, side int) {
	edge, c := &n.Inputs[side], &node.Inputs[side]
	f.channel(c, edge, n.Loop)
	switch {
	case edge.Combine:
		f.addCombiner(n, side, c)
	case edge.From.Partitioning.Partial:
		onPartialRows(c, n.Op)
	case n.Role != dag.Union:
		nameOwnKeys(c, &edge.From.Out, n.Op.Keys[side])
	}
	f.noteSkew(c, n, side)
	hashes := n.Strategy.HashJoins()
	if hashes && node.Builds(side) && c.Temp == physical.Cache {
		c.Temp, node.Cached = physical.NoTemp, true // the table is the cache
	}
}

// noteSkew marks a channel whose hash may spread the rows unevenly.
func (f *Finalizer) noteSkew(c *physical.Channel, reader *dag.Node, side int) {
	if c.Ship != plan.Hash {
		return
	}
	edge := &reader.Inputs[side]
	keys := f.g.Table.Cols(edge.To.Keys)
	partial := reader.Role != dag.Union && len(keys) < len(reader.Op.Keys[side])
	if partial || !edge.Combine { // a combiner leaves one row of even the most frequent key
		c.Skew = edge.From.Estimate.Skew(keys, int(edge.To.Tasks), partial)
	}
}

// channel fills in a channel that is read in every round of a loop, or once if that is nil.
func (f *Finalizer) channel(c *physical.Channel, edge *dag.Edge, loop *dag.Node) {
	c.From, c.Ship, c.Local, c.Order = f.planNode(edge.From), edge.Ship, edge.Local, edge.Order
	if edge.From.Loop != loop && c.From.Kind != plan.SolutionSet {
		c.Temp = physical.Cache
	}
	if !c.Ship.Keyed() {
		return
	}
	classes := f.g.Table.Cols(edge.To.Keys)
	c.Keys = f.keys.Take(len(classes))
	for i, class := range classes {
		c.Keys[i] = f.g.Table.Direction(edge.To, i).On(class)
	}
	if c.Ship == plan.Custom {
		c.Partitioner = f.g.Table.Name(edge.To.Func)
	}
}

// nameOwnKeys ships by the reader's own keys in place of columns that equal them.
func nameOwnKeys(c *physical.Channel, facts *props.Facts, own []field.Col) {
	for i := range c.Keys {
		key := &c.Keys[i].Col
		if i < len(own) && facts.Class(own[i]) == *key {
			*key = own[i]
		} else if at := facts.Index(own, *key); at >= 0 {
			*key = own[at]
		}
	}
}

// sideInputs returns the side inputs of an operator, for itself or for its combiner.
func (f *Finalizer) sideInputs(n *dag.Node, node *physical.Node) []physical.Channel {
	if len(n.Dependencies) == 0 {
		return nil
	}
	channels := f.channels.Take(len(n.Dependencies))
	for i, side := range n.Dependencies {
		edge := dag.Edge{From: side.Inputs[0].From, Ship: plan.Broadcast}
		if have := edge.From.Partitioning; have.Scheme == props.Replicated || have.Tasks == 1 && node.Parallelism == 1 {
			edge.Ship = plan.Forward
		}
		f.channel(&channels[i], &edge, n.Loop)
		channels[i].Name = n.Written.Broadcast[i].Name
	}
	return channels
}

// closeLoop gives an iteration the initial channels that were planned at its heads, and its feedback.
func (f *Finalizer) closeLoop(n *dag.Node, node *physical.Node) {
	heads, fixed := []*dag.Node{n.Inputs[0].From}, n.Dependencies
	feedback := func(edge *dag.Edge) *physical.Channel {
		c := f.channels.New()
		f.channel(c, edge, n)
		return c
	}
	node.Feedback = &physical.Feedback{Next: feedback(&n.Inputs[1])}
	if n.Op.Kind == plan.DeltaIteration {
		node.Feedback.Delta = feedback(&fixed[dag.DeltaAt].Inputs[0])
		heads, fixed = slices.Insert(heads, 0, fixed[dag.SolutionAt]), fixed[dag.DeltaAt+1:]
	}
	if len(fixed) > 0 {
		node.Feedback.UntilEmpty = feedback(&fixed[0].Inputs[0])
	}
	node.Inputs = f.channels.Take(len(heads))
	for i, head := range heads {
		f.channel(&node.Inputs[i], &head.Inputs[0], n.Loop)
	}
}
