package executor

import (
	"iter"
	"slices"

	"github.com/dagc/dagc/engine/internal/join"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// JoinTask is a Task that also keeps what outlasts one task of a join.
type JoinTask interface {
	Task
	// Build returns an input as an index. It fills a new one only if no other task or earlier round has.
	Build(side int, empty func() *join.Index) *join.Index
	// Solution returns this task's part of the solution set that is the input on a side.
	Solution(side int) *join.Index
	// MergeOrder is the order of an input that a merge relies on.
	MergeOrder(side int) field.Order
}

// Join runs a join or a cross, by the node's strategy.
func Join(t JoinTask, n *physical.Node) error {
	switch n.Strategy {
	case plan.Merge:
		return merge(t, n)
	case plan.ProbeSolutionSet:
		return probeSolutionSet(t, n)
	case plan.HashBuildLeft, plan.HashBuildRight:
		return buildAndProbe(t, n, n.Keys, n.Where)
	default:
		return buildAndProbe(t, n, [2][]field.Col{}, wholeCondition(n, nil))
	}
}

// wholeCondition is the join's condition with the equalities of its keys, but for those that an index has matched.
func wholeCondition(n *physical.Node, matched []int) *expr.Expr {
	var conditions []*expr.Expr
	for i := range n.Keys[plan.Left] {
		var pair [2]*expr.Expr
		for side := range pair {
			col := n.Keys[side][i]
			pair[side] = expr.NewColumn(side, col, n.Inputs[side].From.Fields[col].Type)
		}
		if !slices.Contains(matched, i) {
			conditions = append(conditions, expr.New(expr.Equal, pair[:]...))
		}
	}
	return expr.NewAnd(append(conditions, n.Where)...)
}

func buildAndProbe(t JoinTask, n *physical.Node, keys [2][]field.Col, condition *expr.Expr) error {
	built, _ := n.Strategy.BuildSide()
	index := t.Build(built, func() *join.Index { return join.NewIndex(n.Inputs[built].From.Fields, keys[built]) })
	return probe(t, n, 1-built, keys[1-built], index, condition)
}

// probe streams a side past an index: by its keys, or without any past all of its rows.
func probe(t Task, n *physical.Node, side int, keys []field.Col, index *join.Index, condition *expr.Expr) error {
	m := join.NewMatcher(n.Operator, side, condition, t.BatchRows(), t.Emit)
	m.Begin(index.Rows)
	for batch := range t.Input(side) {
		if len(keys) > 0 {
			m.ProbeIndex(batch, keys, index)
		} else {
			m.ProbeAll(batch)
		}
		if m.Err() != nil {
			return m.Err()
		}
	}
	m.End(n.Inputs[side].From.Fields)
	return m.Err()
}

func probeSolutionSet(t JoinTask, n *physical.Node) error {
	side := slices.IndexFunc(n.Inputs, func(c physical.Channel) bool { return c.From.Kind == plan.SolutionSet })
	var matched []int
	var keys []field.Col
	for _, key := range n.Inputs[side].From.Keys[0] {
		i := slices.Index(n.Keys[side], key)
		matched, keys = append(matched, i), append(keys, n.Keys[1-side][i])
	}
	return probe(t, n, 1-side, keys, t.Solution(side), wholeCondition(n, matched))
}

func merge(t JoinTask, n *physical.Node) error {
	var sides [2]*join.Sorted
	var held [2]int64
	for side := range sides {
		next, stop := iter.Pull(t.Input(side))
		defer stop()
		sides[side] = &join.Sorted{
			Fields: n.Inputs[side].From.Fields, Order: t.MergeOrder(side),
			Next: func() *column.Batch {
				batch, _ := next()
				return batch
			},
			Hold: func(bytes int64) {
				held[side] = bytes
				t.Hold(held[plan.Left] + held[plan.Right])
			},
		}
	}
	m := join.NewMatcher(n.Operator, join.MergeSide(n.JoinType), n.Where, t.BatchRows(), t.Emit)
	m.Merge(sides)
	return m.Err()
}
