package rewrite

import (
	"slices"
	"strconv"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// A table is a node, with the variable that each of its columns holds, if any.
type table struct {
	*node
	vars []*variable
}

// emit plans a block, and writes it out so that it yields the given columns of its root.
func (b *block) emit(cols []field.Col, stats *plan.Stats) *node {
	w := writer{planner: b.newPlanner()}
	best := w.best()
	// What a loop names must lie in its body, and stats need an operator of their own.
	own := stats != nil || b.root.fedBack
	var n *node
	if b.groups {
		n = w.finishGroups(best, cols)
	} else {
		items := make([]expr.Item, len(cols))
		for i, c := range cols {
			items[i] = expr.Item{Name: b.root.Fields[c].Name, Expr: b.outputs[c]}
		}
		w.computeBeforeSort(items)
		n = w.write(best, items).node
	}
	if rel := b.relations[0]; own && n == rel.from.out.node {
		n = b.addMap(b.name(b.root.Operator, plan.Map, "columns"), b.root.Operator, b.root.site(), n, b.itemsOf(n, firstCols(len(cols))))
	}
	if stats != nil {
		n.Stats = stats
		n.size(n.inputs)
	}
	return n
}

// A writer turns ways into nodes.
type writer struct {
	*planner
	// partials holds the variables of each measure's partial results, once the grouping has begun.
	partials [][]*variable
}

// alive lists what the rows of a way must carry.
func (w *writer) alive(at *way) []expr.Item {
	var items []expr.Item
	for _, v := range w.carried {
		if v.alive(at.relations, at.partial) {
			items = append(items, expr.Item{Expr: v.self})
		}
	}
	if at.partial {
		for _, v := range slices.Concat(w.partials...) {
			items = append(items, expr.Item{Expr: v.self})
		}
	}
	if items == nil {
		items = append(items, expr.Item{Name: "present", Expr: expr.NewBool(true)})
	}
	return items
}

// appendRead adds an item for each variable that an expression reads.
func appendRead(items []expr.Item, e *expr.Expr) []expr.Item {
	for c := range e.Columns() {
		items = append(items, expr.Item{Expr: c})
	}
	return items
}

// once drops each item after the first few that repeats a variable.
func (w *writer) once(items []expr.Item, first int) []expr.Item {
	listed, kept := make([]bool, len(w.vars)), items[:0]
	for i, item := range items {
		e := item.Expr
		if i < first || e.Op != expr.Column || !listed[e.Col] {
			kept = append(kept, item)
		}
		if e.Op == expr.Column {
			listed[e.Col] = true
		}
	}
	return kept
}

// write returns the table of a way with just the given columns, or where those are nil, with at least what is alive.
func (w *writer) write(at *way, items []expr.Item) table {
	var t table
	switch at.step {
	case join:
		return w.writeJoin(at, items)
	case group:
		t = w.beginGroups(at)
	case dropRepeats:
		t = w.write(at.from[0], w.alive(at))
		origin := w.relations[at.relations.first()].by
		w.record(distinctKeys, []string{origin.ID}, origin.ID, t.ID)
		t.node = w.addDistinct(w.added(origin, "distinct"), origin, w.root.site(), t.node)
		t.expect(at.rows)
		w.shipGroups(t.node)
	default:
		t = w.relations[at.relations.first()].table
		if at.step == readShared {
			t.node = w.readShared(t, at.layout)
		}
	}
	return w.project(t, at, items)
}

// readShared has a table come from the partition that other readers pay for.
func (w *writer) readShared(t table, keys mask) *node {
	offered := offers(t.node, w.root.site())
	at := slices.IndexFunc(offered, func(o offer) bool { return t.layoutOf(o.cols) == keys })
	if at < 0 {
		return t.node
	}
	reader := &node{Operator: t.Operator, site: w.root.site(), inputs: []*node{t.node}}
	o := offered[at]
	o.shuffle.channels, o.shuffle.paid = append(o.shuffle.channels, channel{reader, 0}), o.shuffle.paid+o.bytes
	w.share(o.shared, o.shuffle)
	reader.inputs[0].layout = layout{cols: o.cols}
	return reader.inputs[0]
}

// enter makes some tables the inputs that bind reads.
func (b *block) enter(inputs ...table) {
	b.epoch++
	for side, in := range inputs {
		b.entered[side] = in.Fields
	}
	for side, in := range slices.Backward(inputs) {
		for c, v := range in.vars {
			if v != nil {
				v.place, v.epoch = b.column(side, field.Col(c), v.Type), b.epoch
			}
		}
	}
}

// colOf returns the column of a variable in the entered table, or field.None.
func (b *block) colOf(v *variable) field.Col {
	if v.epoch != b.epoch {
		return field.None
	}
	return v.place.Col
}

// bind turns an expression over variables into one over the entered inputs.
func (b *block) bind(e *expr.Expr) *expr.Expr {
	return e.Substitute(func(c *expr.Expr) *expr.Expr {
		v := b.vars[c.Col]
		if v.epoch == b.epoch {
			return v.place
		}
		return b.bind(v.def)
	})
}

// bindAll binds items, and returns the variable that each is, if any. An item without a name keeps that of its column.
func (b *block) bindAll(items []expr.Item) ([]expr.Item, []*variable) {
	bound, vars := make([]expr.Item, len(items)), make([]*variable, len(items))
	for i, item := range items {
		if bound[i] = (expr.Item{Name: item.Name, Expr: b.bind(item.Expr)}); item.Expr.Op == expr.Column {
			vars[i] = b.vars[item.Expr.Col]
		}
		if e := bound[i].Expr; item.Name == "" && e.Op == expr.Column {
			bound[i].Name = b.entered[e.Side][e.Col].Name
		} else if item.Name == "" {
			bound[i].Name = vars[i].Name
		}
	}
	return bound, vars
}

// noteEarly records the values that a node computes before they are wanted.
func (w *writer) noteEarly(t table, at *way, scope expr.Scope) {
	for c, v := range t.vars {
		if v != nil && v.def != nil && t.Select[c].Op != expr.Column && at.relations != w.all() {
			w.record(computeEarly, []string{t.ID}, quote(t.Select[c], scope), t.ID)
		}
	}
}

// project gives a table just the given columns, unless those are nil.
func (w *writer) project(t table, at *way, items []expr.Item) table {
	if items == nil {
		return t
	}
	w.enter(t)
	bound, vars := w.bindAll(items)
	same := len(bound) == len(t.Fields)
	for c, item := range bound {
		same = same && item.Expr.Op == expr.Column && int(item.Expr.Col) == c && item.Name == t.Fields[c].Name
	}
	if same {
		return table{t.node, vars}
	}
	var id string
	origin, where := w.memberAt(at.relations, func(k plan.Kind) bool { return k == plan.Map }), w.root.site()
	if origin != nil && (t.parallelism == where.parallelism || len(w.relations) == 1) {
		id = w.name(origin, plan.Map, "columns")
	} else {
		origin, where.parallelism = t.origin, t.parallelism
		if id = w.added(origin, "columns"); len(items) < len(t.Fields) {
			w.record(pruneColumns, []string{origin.ID, id}, id, strconv.Itoa(len(items)), strconv.Itoa(len(t.Fields)))
		}
	}
	projected := table{w.addMap(id, origin, where, t.node, bound), vars}
	w.noteEarly(projected, at, expr.Over(t.Fields))
	return projected
}
