// Package visitor holds the passes that build the optimizer's graph and learn what the search needs to know.
//
// They run in this order: GraphCreator, Estimator, BranchFinder, InterestFinder. Each keeps what only it
// needs in slices by node id, and uses their memory again for the next graph. Their zero values are ready to use.
package visitor

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
)

// visitor is called on each node on the way towards the sources, and again on the way back.
type visitor interface {
	// preVisit follows that of all the node's readers.
	preVisit(n *dag.Node)
	// postVisit follows that of all its inputs.
	postVisit(n *dag.Node)
}

// sweep visits nodes that stand after their inputs, first backwards and then forwards.
func sweep(nodes []*dag.Node, v visitor) {
	for _, n := range slices.Backward(nodes) {
		v.preVisit(n)
	}
	for _, n := range nodes {
		v.postVisit(n)
	}
}

// walker goes depth first from the sinks. It keeps its own stack, so a graph may be of any depth.
type walker struct {
	entered []bool // by node id
	stack   []frame
}

type frame struct {
	node *dag.Node
	// next counts the inputs and dependencies that have been entered.
	next int
}

// number lists in g.Nodes each node that a sink depends on, after all that it depends on, and makes that place its id.
func (w *walker) number(g *dag.Graph) {
	w.entered, g.Nodes = dag.PerNode(g, w.entered), g.Nodes[:0]
	for _, sink := range g.Sinks {
		w.enter(sink)
		for len(w.stack) > 0 {
			top := &w.stack[len(w.stack)-1]
			n, i := top.node, top.next
			top.next++
			switch {
			case i < len(n.Inputs):
				w.enter(n.Inputs[i].From)
			case i < len(n.Inputs)+len(n.Dependencies):
				w.enter(n.Dependencies[i-len(n.Inputs)])
			default:
				w.stack, g.Nodes = w.stack[:len(w.stack)-1], append(g.Nodes, n)
			}
		}
	}
	for id, n := range g.Nodes {
		n.ID = int32(id)
	}
}

func (w *walker) enter(n *dag.Node) {
	if !w.entered[n.ID] {
		w.entered[n.ID] = true
		w.stack = append(w.stack, frame{node: n})
	}
}
