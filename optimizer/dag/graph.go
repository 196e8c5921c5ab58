package dag

import (
	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/props"
)

// Graph is a program as the optimizer sees it. One Graph serves many programs in turn, to save allocations.
type Graph struct {
	Program *plan.Program
	Sinks   []*Node
	// Nodes holds every node after all that it depends on.
	Nodes []*Node
	// Schedule is the same in an order that keeps few forks open at a time.
	Schedule []*Node
	// Forks counts the nodes with several readers.
	Forks int
	Table props.Table

	nodes slab.Slab[Node]
	edges slab.Slab[Edge]
	wants slab.Slab[Want]
}

// Reset empties the graph, and makes room for a program.
func (g *Graph) Reset(p *plan.Program) {
	g.Program, g.Forks = p, 0
	g.Sinks, g.Nodes, g.Schedule = g.Sinks[:0], g.Nodes[:0], g.Schedule[:0]
	g.Table.Reset()
	g.nodes.Reset()
	g.edges.Reset()
	g.wants.Reset()
	g.nodes.Reserve(len(p.Nodes) * 5 / 4)
	g.edges.Reserve(len(p.Nodes) * 2)
	g.wants.Reserve(len(p.Nodes) * 2)
}

// NewNode returns a node that is connected to nothing.
func (g *Graph) NewNode() *Node { return g.nodes.New() }

// Connect makes n read its inputs.
func (g *Graph) Connect(n *Node, inputs ...*Node) {
	n.Inputs = g.edges.Take(len(inputs))
	for side, from := range inputs {
		n.Inputs[side].From = from
		from.Readers++
	}
}

// AddWant appends to a node's interesting properties.
func (g *Graph) AddWant(n *Node, want Want) { n.Wants = g.wants.Append(n.Wants, want) }

// Fits reports whether a node's output is known to fit a slot, as a broadcast must.
func (g *Graph) Fits(n *Node) bool {
	return n.Estimate.Known() && n.Estimate.Bytes <= g.Program.Cluster.SlotMemory()
}

// AppendEdge appends to a list of edges.
func (g *Graph) AppendEdge(edges []Edge, edge Edge) []Edge { return g.edges.Append(edges, edge) }
