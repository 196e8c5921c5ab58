package postpass

import (
	"slices"
	"strconv"

	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/optimizer/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

// Finalize turns the search's choices into a plan: a node for each operator, shared shuffle and combiner.
func Finalize(g *dag.Graph) *physical.OptimizedPlan {
	f := finalizer{g: g}
	f.reserve()
	for _, n := range g.Nodes {
		switch {
		case stands(n):
			f.add(n)
		case n.SameAs != nil:
			n.Made = n.SameAs.Made
		case n.Helper == dag.Share:
			n.Made = n.Inputs[0].From.Made
		}
	}
	p := g.Program
	return &physical.OptimizedPlan{Name: p.Name, Mode: p.Mode, Cluster: p.Cluster, Dir: p.Dir, Nodes: f.order}
}

// stands reports whether a node of the graph is one of the plan.
func stands(n *dag.Node) bool {
	return n.Helper == dag.NoHelper && n.SameAs == nil || n.Helper == dag.Share && n.Inputs[0].Ship != plan.Forward
}

type finalizer struct {
	g     *dag.Graph
	order []*physical.Node
	// shares counts the shared shuffles of each producer.
	shares map[*physical.Node]int

	nodes    slab.Slab[physical.Node]
	channels slab.Slab[physical.Channel]
	keys     slab.Slab[field.SortKey]
}

// reserve allocates the plan's nodes and channels at once.
func (f *finalizer) reserve() {
	nodes, channels := 0, 0
	for _, n := range f.g.Nodes {
		if !stands(n) {
			continue
		}
		nodes, channels = nodes+1, channels+len(n.Inputs)+len(n.Needs)
		for i := range n.Inputs {
			if n.Inputs[i].Combine {
				nodes, channels = nodes+1, channels+1+len(n.Needs)
			}
		}
	}
	f.order = make([]*physical.Node, 0, nodes)
	f.nodes.Reserve(nodes)
	f.channels.Reserve(channels)
}

// made returns a node's place in the plan, which others may point to before it is filled in.
func (f *finalizer) made(n *dag.Node) *physical.Node {
	if n.Made == nil {
		n.Made = f.nodes.New()
	}
	return n.Made
}

// place appends a node that runs where like does.
func (f *finalizer) place(node *physical.Node, like *dag.Node) {
	node.Index, node.Dynamic = len(f.order), like.Loop != nil
	f.order = append(f.order, node)
	if node.Dynamic {
		node.Iteration = f.made(like.Loop)
	} else if like.Within != nil {
		node.Iteration = f.made(like.Within)
	}
}

func (f *finalizer) add(n *dag.Node) {
	node := f.made(n)
	node.Operator, node.Parallelism = n.Op, int(n.Partitioning.Tasks)
	node.Strategy, node.Estimate = n.Strategy, n.Estimate.Estimate
	switch {
	case n.Role == dag.Produce || n.Op.Kind.Head():
	case n.Role == dag.Close:
		f.closeLoop(n, node)
	default:
		node.Inputs = f.channels.Take(len(n.Inputs))
		for side := range n.Inputs {
			f.connect(n, node, side)
		}
		node.Broadcast = f.sideInputs(n, node)
	}
	if n.Role == dag.Unite {
		finishUnion(n, node)
	} else if n.Helper == dag.Share {
		f.finishShare(node)
	}
	f.place(node, n)
}

func (f *finalizer) connect(n *dag.Node, node *physical.Node, side int) {
	edge, c := &n.Inputs[side], &node.Inputs[side]
	f.channel(c, edge, n.Loop)
	switch {
	case edge.Combine:
		f.addCombiner(n, side, c)
	case edge.From.Partitioning.Partial:
		onPartialRows(c, n.Op)
	case n.Role != dag.Unite:
		nameOwnKeys(c, &edge.From.Out, n.Op.Keys[side])
	}
	hashes := n.Strategy == plan.HashBuildLeft || n.Strategy == plan.HashBuildRight
	if built, _ := n.Strategy.BuildSide(); hashes && side == built && c.Temp == physical.Cache {
		c.Temp, node.Cached = physical.NoTemp, true
	}
}

// channel fills in a channel that is read in every round of a loop, or once if that is nil.
func (f *finalizer) channel(c *physical.Channel, edge *dag.Edge, loop *dag.Node) {
	c.From, c.Ship, c.Local, c.Order = edge.From.Made, edge.Ship, edge.Local, edge.Order
	if edge.From.Loop != loop && c.From.Kind != plan.SolutionSet {
		c.Temp = physical.Cache
	}
	if !c.Ship.Keyed() {
		return
	}
	classes := f.g.Table.Cols(edge.To.Keys)
	c.Keys = f.keys.Take(len(classes))
	for i, class := range classes {
		c.Keys[i] = field.SortKey{Col: class, Desc: f.g.Table.Descending(edge.To, i)}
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
func (f *finalizer) sideInputs(n *dag.Node, node *physical.Node) []physical.Channel {
	if len(n.Needs) == 0 {
		return nil
	}
	channels := f.channels.Take(len(n.Needs))
	for i, feed := range n.Needs {
		edge := dag.Edge{From: feed.Inputs[0].From, Ship: plan.Broadcast}
		if have := edge.From.Partitioning; have.Scheme == props.Replicated || have.Tasks == 1 && node.Parallelism == 1 {
			edge.Ship = plan.Forward
		}
		f.channel(&channels[i], &edge, n.Loop)
		channels[i].Name = n.Written.Broadcast[i].Name
	}
	return channels
}

// closeLoop gives an iteration the initial channels that were planned at its heads, and its feedback.
func (f *finalizer) closeLoop(n *dag.Node, node *physical.Node) {
	heads, feeds := []*dag.Node{n.Inputs[0].From}, n.Needs
	feedback := func(edge *dag.Edge) *physical.Channel {
		c := f.channels.New()
		f.channel(c, edge, n)
		return c
	}
	node.Feedback = &physical.Feedback{Next: feedback(&n.Inputs[1])}
	if n.Op.Kind == plan.DeltaIteration {
		node.Feedback.Delta = feedback(&feeds[1].Inputs[0])
		heads, feeds = slices.Insert(heads, 0, feeds[0]), feeds[2:]
	}
	if len(feeds) > 0 {
		node.Feedback.UntilEmpty = feedback(&feeds[0].Inputs[0])
	}
	node.Inputs = f.channels.Take(len(heads))
	for i, head := range heads {
		f.channel(&node.Inputs[i], &head.Inputs[0], n.Loop)
	}
}

// finishShare defines a shared shuffle as the partition that it is.
func (f *finalizer) finishShare(node *physical.Node) {
	c := &node.Inputs[0]
	if f.shares == nil {
		f.shares = map[*physical.Node]int{}
	}
	op := &plan.Operator{
		ID: suffixed(c.From.ID, ".shuffle", f.shares[c.From]), Kind: plan.Partition, Method: c.Ship, Partitioner: c.Partitioner,
		Fields: c.From.Fields, Forwards: [][]field.Col{c.From.Fields.In(c.From.Fields)}, At: c.From.At,
	}
	if op.Keys[0] = c.Keys.Cols(); c.Ship == plan.Range {
		op.SortBy[0] = c.Keys
	}
	f.shares[c.From]++
	node.Operator = op
}

// suffixed names what is added for an operator: ID.combine, then ID.combine2 and so on.
func suffixed(id, suffix string, earlier int) string {
	if earlier == 0 {
		return id + suffix
	}
	return id + suffix + strconv.Itoa(earlier+1)
}
