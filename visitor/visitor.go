// Package visitor holds the passes that build the optimizer's graph and learn what the search needs to know.
package visitor

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
)

// Visitor is called on each node before and after that node's inputs.
type Visitor interface {
	// PreVisit reports whether to go on to the node's PostVisit and, in a Walk, its inputs.
	PreVisit(n *dag.Node) bool
	PostVisit(n *dag.Node)
}

// Walk goes depth first from the roots, and enters a shared node once. It keeps its own stack, so a
// graph may be of any depth. It leaves a Mark on each node, and does not enter one that has it.
func Walk(roots []*dag.Node, v Visitor) {
	type frame struct {
		node *dag.Node
		next int
	}
	stack := make([]frame, 0, 64)
	enter := func(n *dag.Node) {
		if n.Mark {
			return
		}
		n.Mark = true
		if v.PreVisit(n) {
			stack = append(stack, frame{node: n})
		}
	}
	for _, root := range roots {
		for enter(root); len(stack) > 0; {
			top := &stack[len(stack)-1]
			n, i := top.node, top.next
			top.next++
			switch {
			case i < len(n.Inputs):
				enter(n.Inputs[i].From)
			case i < len(n.Inputs)+len(n.Needs):
				enter(n.Needs[i-len(n.Inputs)])
			default:
				stack = stack[:len(stack)-1]
				v.PostVisit(n)
			}
		}
	}
}

// Sweep visits nodes that already stand after their inputs. Unlike in a Walk, a node's PreVisit
// follows that of all its readers. Every node gets its PostVisit.
func Sweep(nodes []*dag.Node, v Visitor) {
	for _, n := range slices.Backward(nodes) {
		v.PreVisit(n)
	}
	for _, n := range nodes {
		v.PostVisit(n)
	}
}
