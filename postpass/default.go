package postpass

import (
	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// Default resolves the keys of each node to a position, a type and a direction, so that a runtime
// can build its comparators: the keys that it groups or joins on, then the order that it needs.
// A merge's keys stand in the order and direction that its inputs are sorted in.
func Default(p *physical.OptimizedPlan) error {
	var comparators slab.Slab[physical.Comparator]
	var lists slab.Slab[[]physical.Comparator]
	var merges map[*physical.Node][2]field.Order
	for _, n := range p.Nodes {
		if len(n.Keys[0])+len(n.SortBy[0]) == 0 || n.Kind.Head() || n.Kind.Iterates() || n.Kind == plan.Partition {
			continue
		}
		n.Comparators = lists.Take(len(n.Inputs))
		for side := range n.Inputs {
			c, keys := &n.Inputs[side], n.InputKeys(side)
			list := comparators.Take(len(keys) + len(n.SortBy[side]))[:0]
			add := func(order ...field.SortKey) {
				for _, key := range order {
					list = append(list, physical.Comparator{Position: key.Col, Type: c.From.Fields[key.Col].Type, Desc: key.Desc})
				}
			}
			switch {
			case n.Strategy != plan.Merge:
				for _, key := range keys {
					add(field.SortKey{Col: key})
				}
			case n.Inputs[plan.Left].Local != physical.NoLocal && n.Inputs[plan.Right].Local != physical.NoLocal:
				add(c.Order[:len(keys)]...)
			default:
				if merges == nil {
					merges = p.MergeOrders()
				}
				add(merges[n][side]...)
			}
			add(n.SortBy[side]...)
			n.Comparators[side] = list
		}
	}
	return nil
}
