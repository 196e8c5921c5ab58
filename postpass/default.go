package postpass

import (
	"slices"

	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// Default resolves the keys of each node to a position, a type and a direction, so that a runtime
// can build its comparators: the keys that it groups or joins on, then the order that it needs.
func Default(p *physical.OptimizedPlan) error {
	var comparators slab.Slab[physical.Comparator]
	var lists slab.Slab[[]physical.Comparator]
	for _, n := range p.Nodes {
		if len(n.Keys[0])+len(n.SortBy[0]) == 0 || n.Kind.Head() || n.Kind.Iterates() || n.Kind == plan.Partition {
			continue
		}
		n.Comparators = lists.Take(len(n.Inputs))
		for side := range n.Inputs {
			c := &n.Inputs[side]
			keys := n.InputKeys(side)
			list := comparators.Take(len(keys) + len(n.SortBy[side]))[:0]
			for _, key := range keys {
				// A sort that the channel does may have turned a key around.
				desc := slices.Contains(c.Order, field.SortKey{Col: key, Desc: true})
				list = append(list, physical.Comparator{Position: key, Type: c.From.Fields[key].Type, Desc: desc})
			}
			for _, key := range n.SortBy[side] {
				list = append(list, physical.Comparator{Position: key.Col, Type: c.From.Fields[key.Col].Type, Desc: key.Desc})
			}
			n.Comparators[side] = list
		}
	}
	return nil
}
