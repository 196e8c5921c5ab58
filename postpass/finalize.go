package postpass

import (
	"strconv"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// Finalizer turns the search's choices into a plan: a node for each operator, shared shuffle and combiner.
// ReplaceUnions comes first, and then Finalize. The zero Finalizer is ready to use.
type Finalizer struct {
	g        *dag.Graph
	outcomes []outcome // by node id
	planMemory
}

// outcome is what becomes of a node of the graph.
type outcome struct {
	node *physical.Node
	// sameAs is an earlier copy of a union that came out the same, and copy counts the earlier ones that did not.
	sameAs *dag.Node
	copy   int
}

// planMemory belongs to one plan, and so is never used again.
type planMemory struct {
	order []*physical.Node
	// shares counts the shared shuffles of each producer.
	shares map[*physical.Node]int

	nodes    slab.Slab[physical.Node]
	channels slab.Slab[physical.Channel]
	keys     slab.Slab[field.SortKey]
}

// Finalize returns the plan.
func (f *Finalizer) Finalize() *physical.OptimizedPlan {
	f.reserve()
	for _, n := range f.g.Nodes {
		switch own := &f.outcomes[n.ID]; {
		case f.inPlan(n):
			f.add(n)
		case own.sameAs != nil:
			own.node = f.planNode(own.sameAs)
		case n.Helper == dag.SharedShuffle:
			own.node = f.planNode(n.Inputs[0].From)
		}
	}
	p, nodes := f.g.Program, f.order
	f.planMemory = planMemory{}
	return &physical.OptimizedPlan{Name: p.Name, Mode: p.Mode, Cluster: p.Cluster, Dir: p.Dir, Nodes: nodes}
}

// inPlan reports whether a node of the graph is one of the plan.
func (f *Finalizer) inPlan(n *dag.Node) bool {
	if n.Helper == dag.SharedShuffle {
		return n.Inputs[0].Ship != plan.Forward
	}
	return n.Helper == dag.NoHelper && f.outcomes[n.ID].sameAs == nil
}

// reserve allocates the plan's nodes and channels at once.
func (f *Finalizer) reserve() {
	nodes, channels := 0, 0
	for _, n := range f.g.Nodes {
		if !f.inPlan(n) {
			continue
		}
		nodes, channels = nodes+1, channels+len(n.Inputs)+len(n.Dependencies)
		for i := range n.Inputs {
			if n.Inputs[i].Combine {
				nodes, channels = nodes+1, channels+1+len(n.Dependencies)
			}
		}
	}
	f.order = make([]*physical.Node, 0, nodes)
	f.nodes.Reserve(nodes)
	f.channels.Reserve(channels)
}

// planNode returns a node's place in the plan, which others may point to before it is filled in.
func (f *Finalizer) planNode(n *dag.Node) *physical.Node {
	own := &f.outcomes[n.ID]
	if own.node == nil {
		own.node = f.nodes.New()
	}
	return own.node
}

// place appends a node that runs where like does.
func (f *Finalizer) place(node *physical.Node, like *dag.Node) {
	node.Index, node.Dynamic = len(f.order), like.Loop != nil
	f.order = append(f.order, node)
	if node.Dynamic {
		node.Iteration = f.planNode(like.Loop)
	} else if like.Within != nil {
		node.Iteration = f.planNode(like.Within)
	}
}

func (f *Finalizer) add(n *dag.Node) {
	node := f.planNode(n)
	node.Operator, node.Parallelism = n.Op, int(n.Partitioning.Tasks)
	node.Strategy, node.Estimate = n.Strategy, n.Estimate.Estimate
	switch {
	case n.Role == dag.Source || n.Op.Kind.Head():
	case n.Role == dag.LoopEnd:
		f.closeLoop(n, node)
	default:
		node.Inputs = f.channels.Take(len(n.Inputs))
		for side := range n.Inputs {
			f.connect(n, node, side)
		}
		node.Broadcast = f.sideInputs(n, node)
	}
	if n.Role == dag.Union {
		f.finishUnion(n, node)
	} else if n.Helper == dag.SharedShuffle {
		f.finishShare(node)
	}
	f.place(node, n)
}

// finishShare defines a shared shuffle as the partition that it is.
func (f *Finalizer) finishShare(node *physical.Node) {
	c := &node.Inputs[0]
	if f.shares == nil {
		f.shares = map[*physical.Node]int{}
	}
	op := &plan.Operator{
		ID: suffixed(c.From.ID, ".shuffle", f.shares[c.From]), Kind: plan.Partition, Method: c.Ship, Partitioner: c.Partitioner,
		Fields: c.From.Fields, Forwards: [][]field.Col{c.From.Fields.In(c.From.Fields)}, At: c.From.At,
	}
	op.Keys[0] = c.Keys.Cols()
	if c.Ship == plan.Range {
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
