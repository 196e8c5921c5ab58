package search

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// findInterestingOrders tells each node on which keys a reader will sort its rows unless they come
// grouped. Only forward channels keep an order, so this follows the choice of ship strategies.
func (s *Search) findInterestingOrders() {
	s.wantsGrouped = dag.PerNode(s.g, s.wantsGrouped)
	for _, n := range slices.Backward(s.g.Nodes) {
		sorts := len(n.Op.Keys[0]) > 0 && sortsByDefault(n.Op)
		relays := s.wantsGrouped[n.ID] != 0 && (n.Op.Kind.RecordWise() || n.Helper == dag.SharedShuffle)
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
				s.wantsGrouped[edge.From.ID] = s.table.Classes(n.In[side], n.Op.Keys[side])
			} else if keys, whole := s.table.Map(s.wantsGrouped[n.ID], up); whole {
				s.wantsGrouped[edge.From.ID] = keys
			}
		}
	}
}

func keepsOrder(edge *dag.Edge) bool { return edge.Ship == plan.Forward && !edge.Combine }

// sortsByDefault reports whether an operator's usual strategy takes its groups from sorted rows.
func sortsByDefault(op *plan.Operator) bool {
	usual := op.Strategies(false)[0]
	return usual == plan.SortedGroup || usual == plan.Merge
}
