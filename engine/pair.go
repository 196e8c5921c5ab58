package engine

import (
	"iter"
	"slices"

	"github.com/dagc/dagc/engine/internal/join"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// join runs a join or a cross.
func (t *task) join() {
	built, _ := t.Strategy.BuildSide()
	switch t.Strategy {
	case plan.Merge:
		t.merge()
	case plan.ProbeSolutionSet:
		t.probeSolutionSet()
	case plan.HashBuildLeft, plan.HashBuildRight:
		t.probe(1-built, t.Keys[1-built], t.build(built, t.Keys[built]), t.Where)
	default:
		t.probe(1-built, nil, t.build(built, nil), t.wholeCondition(nil))
	}
}

// wholeCondition is the join's condition with the equalities of its keys, but for those that an index has matched.
func (t *task) wholeCondition(matched []int) *expr.Expr {
	var conditions []*expr.Expr
	for i := range t.Keys[plan.Left] {
		var pair [2]*expr.Expr
		for side := range pair {
			col := t.Keys[side][i]
			pair[side] = expr.NewColumn(side, col, t.Inputs[side].From.Fields[col].Type)
		}
		if !slices.Contains(matched, i) {
			conditions = append(conditions, expr.New(expr.Equal, pair[:]...))
		}
	}
	return expr.NewAnd(append(conditions, t.Where)...)
}

// build reads a side into an index, unless another task or an earlier round has.
func (t *task) build(side int, keys []field.Col) *join.Index {
	p := t.round.pipe(t.in[side])
	queue := min(t.index, len(p.queues)-1)
	return p.queues[queue].index.get(t, func() *join.Index {
		index := join.NewIndex(p.From.Fields, keys)
		for batch := range p.batches(t, queue) {
			before := index.Memory()
			index.Add(batch)
			p.account.add(index.Memory() - before)
			t.check(nil)
		}
		return index
	})
}

// probe streams a side past an index: by its keys, or without any past all of its rows.
func (t *task) probe(side int, keys []field.Col, index *join.Index, condition *expr.Expr) {
	m := join.NewMatcher(t.Operator, side, condition, t.job.BatchRows, t.emit)
	m.Begin(index.Rows)
	for batch := range t.input(side) {
		if len(keys) > 0 {
			m.ProbeIndex(batch, keys, index)
		} else {
			m.ProbeAll(batch)
		}
		t.check(m.Err())
	}
	m.End(t.Inputs[side].From.Fields)
	t.check(m.Err())
}

func (t *task) probeSolutionSet() {
	side := slices.Index(t.in, nil)
	l := t.round.of(t.Inputs[side].From).loop
	var matched []int
	var keys []field.Col
	for _, key := range l.Keys[0] {
		i := slices.Index(t.Keys[side], key)
		matched, keys = append(matched, i), append(keys, t.Keys[1-side][i])
	}
	t.probe(1-side, keys, l.solution[t.index], t.wholeCondition(matched))
}

func (t *task) merge() {
	var sides [2]*join.Sorted
	var held [2]int64
	for side := range sides {
		next, stop := iter.Pull(t.input(side))
		defer stop()
		sides[side] = &join.Sorted{
			Fields: t.Inputs[side].From.Fields, Order: t.job.mergeOrders[t.Node][side],
			Next: func() *column.Batch {
				batch, _ := next()
				return batch
			},
			Hold: func(bytes int64) {
				held[side] = bytes
				t.account.set(held[plan.Left] + held[plan.Right])
				t.check(nil)
			},
		}
	}
	m := join.NewMatcher(t.Operator, join.MergeSide(t.JoinType), t.Where, t.job.BatchRows, t.emit)
	m.Merge(sides)
	t.check(m.Err())
}
