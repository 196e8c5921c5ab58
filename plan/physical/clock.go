package physical

import (
	"slices"
	"time"

	"github.com/dagc/dagc/plan/expr"
)

// AtTime returns the plan with a time in the place of now(), current_date and their like, so that all the rows of
// a run see the same. A plan that has them is copied, since it may run again.
func (p *OptimizedPlan) AtTime(now time.Time) *OptimizedPlan {
	if !slices.ContainsFunc(p.Nodes, func(n *Node) bool { return n.AnyExpression((*expr.Expr).ReadsClock) }) {
		return p
	}
	fixed := p.clone()
	for _, n := range fixed.Nodes {
		n.Operator = n.MapExpressions(func(e *expr.Expr) *expr.Expr { return e.AtTime(now) })
	}
	return fixed
}

// clone copies the nodes and their channels, and shares the operators.
func (p *OptimizedPlan) clone() *OptimizedPlan {
	copied, nodes := *p, make([]Node, len(p.Nodes))
	copyOf := func(n *Node) *Node {
		if n == nil {
			return nil
		}
		return &nodes[n.Index]
	}
	own := func(c *Channel) *Channel {
		if c == nil {
			return nil
		}
		return new(*c)
	}
	copied.Nodes = make([]*Node, len(nodes))
	for i, original := range p.Nodes {
		n := &nodes[i]
		*n, copied.Nodes[i] = *original, n
		n.Iteration, n.Of, n.Inputs, n.Broadcast = copyOf(n.Iteration), copyOf(n.Of), slices.Clone(n.Inputs), slices.Clone(n.Broadcast)
		if f := n.Feedback; f != nil {
			n.Feedback = &Feedback{own(f.Next), own(f.Delta), own(f.UntilEmpty)}
		}
		for c := range n.Channels() {
			c.From, c.Boundaries = copyOf(c.From), copyOf(c.Boundaries)
		}
	}
	return &copied
}
