package joinblock

import (
	"slices"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// These bound what one operator takes over from its readers, so that a long chain takes linear time.
const (
	maxPushed     = 32
	maxPushedSize = 256
	maxCombined   = 8 // readers whose filters make one OR
	// A program starts with credit for so many pushes, and earns more with each operator.
	firstPushes, pushesPerOperator = 4096, 2
)

// demand carries filters and the need for columns from the sinks to the sources.
func (r *rewriter) demand() {
	r.pushes = firstPushes
	for i := range slices.Backward(r.units) {
		u := &r.units[i]
		r.pushes += pushesPerOperator
		if u.absorbed {
			continue
		}
		r.takeFilters(u)
		u.need = r.needOf(u)
		if u.block != nil {
			u.block.demandRelations()
		} else {
			demandInputs(u)
		}
	}
}

// takeFilters moves what it can of the readers' filters into an operator.
func (r *rewriter) takeFilters(u *unit) {
	switch {
	case u.Hints != nil || u.OwnParallelism || u.Kind == plan.Source:
	case len(u.uses) == 1:
		use := u.uses[0]
		use.filters = slices.DeleteFunc(use.filters, func(f filter) bool { return r.push(u, f) })
	case len(u.uses) > 1 && len(u.uses) <= maxCombined && !u.recordWise():
		branches := make([]*expr.Expr, len(u.uses))
		for i, use := range u.uses {
			safe := slices.DeleteFunc(slices.Clone(use.filters), func(f filter) bool { return f.CanFail() })
			if branches[i] = conjunction(safe); branches[i] == nil {
				return
			}
		}
		common, rest := factor(expr.NewOr(branches...))
		for _, e := range append(common, rest.Conjuncts()...) {
			r.push(u, filter{Expr: e, origin: u.Operator})
		}
		if u.pushed != nil {
			r.Record(edit.FilterShared, []string{u.ID}, u.ID)
		}
	}
}

// recordWise reports whether a unit only filters and maps the rows of a source.
func (u *unit) recordWise() bool {
	b := u.block
	return b != nil && !b.groups && len(b.relations) == 1 && b.relations[0].from.Kind == plan.Source
}

// push tries to test a condition on a unit's output before or within the unit.
func (r *rewriter) push(u *unit, f filter) bool {
	if r.pushes == 0 || len(u.pushed) == maxPushed || f.Size() > maxPushedSize || f.CanFail() || constant(f.Expr) {
		return false
	}
	if u.groupsRows() && tellsEqualValuesApart(f.Expr) {
		return false
	}
	outer, taken := f.Expr, false
	f.moved = true
	if b := u.block; b != nil {
		if !allColumns(outer, func(c *expr.Expr) bool { return int(c.Col) < len(b.outputs) }) {
			return false
		}
		f.Expr = outer.Substitute(func(c *expr.Expr) *expr.Expr { return b.outputs[c.Col] })
		if taken = f.Size() <= maxPushedSize && !f.CanFail(); taken {
			b.require(f, nil)
		}
	}
	for side, forwards := range u.Forwards {
		if u.block == nil && allColumns(outer, func(c *expr.Expr) bool { return passes(u, side, c) }) {
			f.Expr, taken = r.renumber(outer, forwards), true
			u.inputs[side].filters = append(u.inputs[side].filters, f)
		}
	}
	if taken {
		u.pushed, r.pushes = append(u.pushed, outer), r.pushes-1
	}
	return taken
}

// passes reports whether dropping an input's rows by a forwarded column drops just the output's rows with those values.
func passes(u *unit, side int, c *expr.Expr) bool {
	from := u.inputs[side].from
	return u.PassesFilter(side, c.Col) && from.Fields[u.Forwards[side][c.Col]].Type == c.Type && from.Kind != plan.SolutionSet
}

// groupsRows reports whether what a unit yields for a row depends on the other rows with equal keys.
func (u *unit) groupsRows() bool {
	return u.Kind.Groups() || u.Distribution() == plan.KeysTogether
}

// needOf marks the columns that a unit's readers want: at least one, so that its rows can be counted.
func (r *rewriter) needOf(u *unit) []bool {
	need := make([]bool, len(u.Fields))
	for _, use := range u.uses {
		for c, needed := range use.need {
			need[c] = need[c] || needed
		}
		for _, f := range use.filters {
			for c := range f.Columns() {
				need[c.Col] = true
			}
		}
	}
	if u.Stats != nil && r.TrustsKeys(u.Operator) {
		mark(need, slices.Concat(u.Stats.Unique...))
	}
	if len(need) > 0 && !slices.Contains(need, true) {
		narrowest := 0
		for c, f := range u.Fields {
			if f.Type.Width() < u.Fields[narrowest].Type.Width() {
				narrowest = c
			}
		}
		need[narrowest] = true
	}
	return need
}

// canPrune reports whether a kept operator can do without some of its columns. A distinct of which more
// than the keys is read cannot, since it may then keep another of the rows.
func canPrune(u *unit) bool {
	if u.Kind == plan.Distinct {
		others := slices.Clone(u.need)
		for _, key := range u.Keys[0] {
			others[key] = false
		}
		return !slices.Contains(others, true)
	}
	return !u.Opaque() && u.Kind != plan.Sink && !u.Kind.Iterates() && !u.Kind.Head()
}

// demandInputs settles the columns that a kept operator yields and reads.
func demandInputs(u *unit) {
	whole := !canPrune(u)
	for _, in := range u.inputs {
		if whole || in.from.Kind == plan.SolutionSet {
			markAll(in.need)
		}
	}
	own := slices.Concat(u.Keys[0], u.SortBy[0].Cols())
	switch {
	case whole:
		markAll(u.need)
		return
	case u.Layout != nil:
		mark(u.need, slices.Concat(u.Layout.PartitionedBy, u.Layout.GroupedBy, u.Layout.SortedBy.Cols()))
	case u.Kind == plan.Aggregate:
		markAll(u.need[:len(u.Keys[0])])
		if aggregates := u.need[len(u.Keys[0]):]; len(aggregates) > 0 && !slices.Contains(aggregates, true) {
			aggregates[0] = true // without any, it would be another kind of operator
		}
	case u.Kind != plan.Source && u.Kind != plan.Union && u.Select == nil: // it yields its input's fields
		mark(u.need, own)
		for c := range u.Where.Columns() {
			u.need[c.Col] = true
		}
	}
	read := func(e *expr.Expr) {
		for c := range e.Columns() {
			u.inputs[c.Side].need[c.Col] = true
		}
	}
	read(u.Where)
	for c, needed := range u.need {
		switch aggregate := c - len(u.Keys[0]); {
		case !needed:
		case u.Select != nil:
			read(u.Select[c])
		case u.Kind == plan.Aggregate && aggregate >= 0:
			for e := range u.Aggregates[aggregate].Exprs() {
				read(e)
			}
		default:
			for side, forwards := range u.Forwards {
				u.inputs[side].need[forwards[c]] = true
			}
		}
	}
	if u.Kind == plan.Join {
		mark(u.inputs[0].need, u.Keys[0])
		mark(u.inputs[1].need, u.Keys[1])
	}
}

func mark(need []bool, cols []field.Col) {
	for _, c := range cols {
		need[c] = true
	}
}

func markAll(need []bool) {
	for c := range need {
		need[c] = true
	}
}
