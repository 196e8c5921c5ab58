package search

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// findInterestingOrders tells each node on which keys a reader will sort its rows unless they come
// grouped. Only forward channels keep an order, so this follows the choice of ship strategies.
func findInterestingOrders(g *dag.Graph) {
	for _, n := range slices.Backward(g.Nodes) {
		kind := n.Op.Kind
		sorts := kind == plan.GroupReduce || kind == plan.GroupCombine || kind == plan.CoGroup
		relays := n.WantsGrouped != 0 && (kind.RecordWise() || n.Helper == dag.Share)
		if !sorts && !relays {
			continue
		}
		for side := range n.Inputs {
			edge := &n.Inputs[side]
			if !keepsOrder(edge) || len(n.Op.SortBy[side]) > 0 {
				continue
			}
			up := func(class field.Col) field.Col { return n.Up(side, class) }
			if sorts {
				edge.From.WantsGrouped = g.Table.Classes(n.In[side], n.Op.Keys[side])
			} else if keys, whole := g.Table.Map(n.WantsGrouped, up); whole {
				edge.From.WantsGrouped = keys
			}
		}
	}
}

func keepsOrder(edge *dag.Edge) bool { return edge.Ship == plan.Forward && !edge.Combine }
