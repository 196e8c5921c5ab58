package postpass

import (
	"strconv"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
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
