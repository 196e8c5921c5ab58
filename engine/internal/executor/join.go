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
	// Build returns an input as an index. It makes a new one only if no other task or earlier round has.
	Build(side int, spec join.Spec) *join.Index
	// Solution returns this task's part of the solution set that is the input on a side.
	Solution(side int) *join.Solution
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
		return buildAndProbe(t, n, [2][]field.Col{}, wholeCondition(n))
	}
}

// wholeCondition is the join's condition with the equalities of its keys.
func wholeCondition(n *physical.Node) *expr.Expr {
	var conditions []*expr.Expr
	for i := range n.Keys[plan.Left] {
		var pair [2]*expr.Expr
		for side := range pair {
			col := n.Keys[side][i]
			pair[side] = expr.NewColumn(side, col, n.Inputs[side].From.Fields[col].Type)
		}
		equal := expr.New(expr.Equal, pair[:]...)
		if n.NullsMatch(i) {
			equal = expr.NewOr(equal, expr.NewAnd(expr.New(expr.IsNull, pair[0]), expr.New(expr.IsNull, pair[1])))
		}
		conditions = append(conditions, equal)
	}
	return expr.NewAnd(append(conditions, n.Where)...)
}

func buildAndProbe(t JoinTask, n *physical.Node, keys [2][]field.Col, condition *expr.Expr) error {
	const crowdedShare = 128 // of a batch
	built, _ := n.Strategy.BuildSide()
	index := t.Build(built, join.Spec{
		Side: built, Fields: [2]field.Schema{n.Inputs[0].From.Fields, n.Inputs[1].From.Fields},
		Keys: keys, NullsMatch: n.NullsMatch, Condition: condition, Crowded: t.BatchRows() / crowdedShare,
	})
	return probe(t, n, 1-built, index, condition)
}

func probe(t Task, n *physical.Node, side int, built join.Built, condition *expr.Expr) error {
	return join.NewMatcher(n.Operator, side, condition, t.BatchRows(), t.Emit).Probe(built, n.Inputs[side].From.Fields, t.Input(side))
}

func probeSolutionSet(t JoinTask, n *physical.Node) error {
	side := slices.IndexFunc(n.Inputs, func(c physical.Channel) bool { return c.From.Kind == plan.SolutionSet })
	var keys []field.Col
	for _, key := range n.Inputs[side].From.Keys[0] {
		keys = append(keys, n.Keys[1-side][slices.Index(n.Keys[side], key)])
	}
	return probe(t, n, 1-side, t.Solution(side).ProbedBy(keys), wholeCondition(n))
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
	return join.NewMatcher(n.Operator, join.MergeSide(n.JoinType), n.Where, t.BatchRows(), t.Emit).Merge(sides, mergedNullsMatch(t, n))
}

// mergedNullsMatch reports, for each key of a merge's order, whether nulls match in all keys of the join that it stands for.
func mergedNullsMatch(t JoinTask, n *physical.Node) []bool {
	left, right := t.MergeOrder(plan.Left), t.MergeOrder(plan.Right)
	match := slices.Repeat([]bool{true}, len(left))
	for c := range match {
		for i := range n.Keys[plan.Left] {
			if !n.NullsMatch(i) && (n.Keys[plan.Left][i] == left[c].Col || n.Keys[plan.Right][i] == right[c].Col) {
				match[c] = false
			}
		}
	}
	return match
}
