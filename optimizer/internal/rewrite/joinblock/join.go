package joinblock

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// writeSide returns an input of a join, which is narrowed where it travels or lacks a key.
func (w *writer) writeSide(at *candidate, side int) table {
	from := at.from[side]
	t := w.write(from, nil)
	w.setInputs(t)
	lacks := slices.ContainsFunc(from.keys, func(key liveKey) bool { return w.colOf(key.variable) == field.None })
	if from.step == join || (at.ship[side] == plan.Forward && !lacks && t.parallelism == w.root.Parallelism) {
		return t
	}
	items := w.liveItems(from)
	held := func(item expr.Item) bool {
		return item.Expr.Op == expr.Column && w.colOf(w.vars[item.Expr.Col]) != field.None
	}
	if len(items) == len(t.vars) && !slices.ContainsFunc(items, func(item expr.Item) bool { return !held(item) }) {
		return t
	}
	return w.project(t, from, items)
}

func (w *writer) writeJoin(at *candidate, items []expr.Item) table {
	sides := [2]table{w.writeSide(at, plan.Left), w.writeSide(at, plan.Right)}
	j := w.pair(at.from[0].joinSet, at.from[1].joinSet)
	op, origin := w.joinOperator(j)
	for side, t := range sides {
		w.setInputs(t)
		for _, v := range j.keys[side] {
			op.Keys[side] = append(op.Keys[side], w.colOf(v))
		}
	}
	w.reduceSide(at, j, origin, &sides)

	yields := items
	if len(j.after) > 0 || items == nil {
		yields = w.liveItems(at)
		for _, c := range j.after {
			yields = appendRead(yields, c.Expr)
		}
		yields = w.withoutRepeats(yields, 0)
	}
	w.setInputs(sides[:]...)
	bound, vars := w.bindAll(yields)
	edit.SetSelect(op, bound, 2)
	op.Where = w.bindConditions(j.on, at, op.ID)
	t := table{w.add(op, origin, w.root.placement(), sides[0].node, sides[1].node), vars}
	t.stateRows(min(at.rows/max(shareOf(j.after), 1e-9), max(at.rows, t.estimate.Rows)))
	w.noteEarly(t, at, expr.OverPair(sides[0].Fields, sides[1].Fields))
	w.shipJoin(t, at, j)
	if len(j.after) == 0 {
		return t
	}
	w.setInputs(t)
	origin = j.after[0].origin
	id := w.idFor(origin, plan.Filter, "filter")
	t.node = w.addFilter(id, origin, w.root.placement(), t.node, w.bindConditions(j.after, at, id))
	t.stateRows(at.rows)
	if items == nil {
		items = w.liveItems(at)
	}
	return w.project(t, at, items)
}

// joinOperator begins the operator of a pairing. It has the id of the join that was written over the same relations.
func (w *writer) joinOperator(j *joinPair) (op, origin *plan.Operator) {
	op = &plan.Operator{Kind: plan.Join, JoinType: j.join}
	if len(j.keys[0]) == 0 && j.join == plan.Inner {
		op.Kind = plan.Cross
		w.crosses = w.crosses || len(j.on) == 0
	}
	if slices.Contains(j.nullSafe, true) {
		op.NullSafe = slices.Clone(j.nullSafe)
	}
	origin = w.memberAt(j.sides[0].relations|j.sides[1].relations, plan.Kind.Pairs)
	if w.root.AnyOrder {
		origin = w.joinThatAdds(j)
	}
	stillOwns := func(rel *relation) bool { return rel.by == origin && rel.join != plan.Inner }
	switch {
	case j.owner != nil:
		origin = j.owner.by
		op.ID = w.idFor(origin, op.Kind, "join")
	case origin != nil && !slices.ContainsFunc(w.relations, stillOwns):
		op.ID = w.idFor(origin, op.Kind, "join")
		if origin.Kind == plan.Cross && op.Kind == plan.Join {
			w.Record(edit.CrossToJoin, []string{origin.ID}, origin.ID)
		}
	case w.root.AnyOrder:
		origin = w.relations[j.smaller().relations.first()].from.Operator
		op.ID = w.NewID(origin, "join")
	default:
		origin = cmp.Or(j.origin, w.root.Operator)
		op.ID = w.NewID(origin, "join")
	}
	return op, origin
}

// joinThatAdds returns the written join that brought in a side of a pairing, or nil. SQL names a join after the table
// that it adds, and that name must stay true in another order.
func (w *writer) joinThatAdds(j *joinPair) *plan.Operator {
	for _, side := range [...]*joinSet{j.smaller(), j.sides[plan.Right], j.sides[plan.Left]} {
		for _, m := range w.members {
			if m.sides[1] == side.relations && w.ownerOf(side) == nil && !w.reused[m.Operator] {
				return m.Operator
			}
		}
	}
	return nil
}

// smaller returns the side with fewer relations, or else with fewer rows.
func (j *joinPair) smaller() *joinSet {
	bySize := func(a, b *joinSet) int {
		return cmp.Or(cmp.Compare(a.relations.count(), b.relations.count()), cmp.Compare(a.rows, b.rows))
	}
	return slices.MinFunc(j.sides[:], bySize)
}

// bindConditions binds conditions for the operator with an id, and records those that it has from further on.
func (w *writer) bindConditions(conditions []*condition, at *candidate, id string) *expr.Expr {
	bound := make([]*expr.Expr, len(conditions))
	for i, c := range conditions {
		bound[i] = w.bind(c.Expr)
		if c.origin.ID != id && (c.moved || c.scope != at.relations) && (i == 0 || conditions[i-1].origin != c.origin) {
			w.Record(edit.PushFilter, []string{c.origin.ID, id}, quote(c.Expr, w.scope()), c.origin.ID, id)
		}
	}
	return expr.NewAnd(bound...)
}

// reduceSide puts a reducer before the side of a join where one saves most.
func (w *writer) reduceSide(at *candidate, j *joinPair, origin *plan.Operator, sides *[2]table) {
	var best semiJoinReducer
	large, most := 0, 0.0
	for side, t := range sides {
		shipped := w.model.Ship(at.ship[side], t.estimate.Estimate, w.root.Parallelism)
		s := w.reducerFor(j, side, t, shipped)
		if saved := s.saves(shipped + s.shippedEarlier); saved > most {
			best, large, most = s, side, saved
		}
	}
	small := 1 - large
	if most > 0 {
		sides[large].node = w.reduce(&best, origin, sides[large].node, sides[small].node,
			sides[large].colsOf(j.keys[large], best.keys), sides[small].colsOf(j.keys[small], best.keys))
	}
}

// shipJoin notes what a join will ship, and how it leaves its rows.
func (w *writer) shipJoin(t table, at *candidate, j *joinPair) {
	t.partitioning = w.unpack(t, at.partitionedBy)
	for side, in := range t.inputs {
		if at.ship[side] == plan.Broadcast {
			t.broadcast = w.model.Broadcast(in.estimate.Estimate, t.parallelism)
		}
		if at.ship[side] != plan.Hash {
			continue
		}
		var cols []field.Col
		for i, v := range j.keys[0] {
			if v.key&at.hashed != 0 {
				cols = append(cols, t.Keys[side][i])
			}
		}
		w.ship(t.node, side, cols, w.model.Shuffle(in.estimate.Estimate))
	}
}
