// Package postpass holds what follows the search: the passes that turn its choices into a finished
// plan, and the registry of post passes that a program may name.
package postpass

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// ReplaceUnions turns each cascade of binary unions into one union of all its inputs, and finds the
// copies of a union that came out the same. It returns the number of unions that remain.
func (f *Finalizer) ReplaceUnions(g *dag.Graph) (unions int) {
	f.g, f.outcomes = g, dag.PerNode(g, f.outcomes)
	copies := map[*plan.Operator][]*dag.Node{}
	for _, n := range g.Nodes {
		if n.Role != dag.Union || n.Helper == dag.InnerUnion {
			continue
		}
		n.Inputs = leaves(g, n)
		earlier := copies[n.Op]
		if i := slices.IndexFunc(earlier, func(other *dag.Node) bool { return shipAlike(n, other) }); i >= 0 {
			f.outcomes[n.ID].sameAs = earlier[i]
			continue
		}
		f.outcomes[n.ID].copy = len(earlier)
		copies[n.Op] = append(earlier, n)
		unions++
	}
	return unions
}

// leaves returns the edges into a cascade from left to right.
func leaves(g *dag.Graph, union *dag.Node) (found []dag.Edge) {
	for stack := []*dag.Edge{&union.Inputs[0], &union.Inputs[1]}; len(stack) > 0; {
		edge := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		if edge.From.Helper == dag.InnerUnion {
			stack = append(stack, &edge.From.Inputs[0], &edge.From.Inputs[1])
		} else {
			found = g.AppendEdge(found, *edge)
		}
	}
	slices.Reverse(found)
	return found
}

func shipAlike(a, b *dag.Node) bool {
	return a.Partitioning.Tasks == b.Partitioning.Tasks && slices.EqualFunc(a.Inputs, b.Inputs, func(x, y dag.Edge) bool {
		return x.From == y.From && x.Ship == y.Ship && (x.Ship == plan.Forward || x.To == y.To) && !x.Combine && !y.Combine
	})
}

// finishUnion gives a union the definition that fits the inputs it ended up with.
func (f *Finalizer) finishUnion(n *dag.Node, node *physical.Node) {
	earlierCopies := f.outcomes[n.ID].copy
	if earlierCopies == 0 && !n.Partitioning.Partial && len(node.Inputs) == len(n.Op.Forwards) {
		return
	}
	op := *n.Op
	if earlierCopies > 0 {
		op.ID = suffixed(op.ID, ".copy", earlierCopies-1)
	}
	if n.Partitioning.Partial {
		op.Fields, op.Stats = node.Inputs[0].From.Fields, nil
		node.Estimate = physical.Estimate{Basis: physical.Derived}
		for _, c := range node.Inputs {
			node.Estimate = cost.Sum(node.Estimate, c.From.Estimate)
		}
	}
	op.Forwards = make([][]field.Col, len(node.Inputs))
	for i, c := range node.Inputs {
		op.Forwards[i] = op.Fields.In(c.From.Fields)
	}
	node.Operator = &op
}
