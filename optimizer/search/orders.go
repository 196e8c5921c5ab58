package search

import (
	"slices"

	"github.com/dagc/dagc/optimizer/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// findInterestingOrders tells each node on which keys a reader will sort its rows unless they come
// grouped. Only forward channels keep an order, so this follows the choice of ship strategies.
func (s *Search) findInterestingOrders() {
	for _, n := range slices.Backward(s.g.Nodes) {
		sorts := n.Op.Kind == plan.GroupReduce || n.Op.Kind == plan.GroupCombine || n.Op.Kind == plan.CoGroup
		if !sorts && (n.WantsGrouped == 0 || !n.Op.Kind.RecordWise() && n.Helper != dag.Share) {
			continue
		}
		for side := range n.Inputs {
			edge := &n.Inputs[side]
			if edge.Ship != plan.Forward || edge.Combine || len(n.Op.SortBy[side]) > 0 {
				continue
			}
			if sorts {
				edge.From.WantsGrouped = s.table.Classes(n.In[side], n.Op.Keys[side])
			} else if keys, whole := s.table.Map(n.WantsGrouped, func(class field.Col) field.Col { return n.Up(0, class) }); whole {
				edge.From.WantsGrouped = keys
			}
		}
	}
}
