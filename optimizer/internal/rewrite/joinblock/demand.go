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
		if len(u.uses) == 0 && u.Readers > 0 && !u.Kind.Head() {
			u.drop()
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

// withdraw takes back a use, of a reader that no longer needs it.
func (u *use) withdraw() {
	u.from.uses = slices.DeleteFunc(u.from.uses, func(other *use) bool { return other == u })
}

// drop removes a unit that has lost all its readers.
func (u *unit) drop() {
	u.unread = true
	for _, in := range u.inputs {
		in.withdraw()
	}
	if u.block != nil {
		for _, rel := range u.block.relations {
			rel.withdraw()
		}
	}
}

// takeFilters moves what it can of the readers' filters into an operator.
func (r *rewriter) takeFilters(u *unit) {
	switch {
	case (u.Hints != nil && !u.AnyOrder) || u.OwnParallelism || u.Kind == plan.Source: // a hint of SQL's leaves conditions free
	case len(u.uses) == 1:
		use := u.uses[0]
		use.filters = slices.DeleteFunc(use.filters, func(f filter) bool { return r.pushAllOrPart(u, f) })
	case len(u.uses) > 1 && len(u.uses) <= maxCombined && !u.recordWise():
		branches := make([]*expr.Expr, len(u.uses))
		for i, use := range u.uses {
			safe := slices.DeleteFunc(slices.Clone(use.filters), func(f filter) bool { return f.CanFail() })
			branches[i] = conjunction(safe)
			if branches[i] == nil {
				return
			}
		}
		common, rest := factor(expr.NewOr(branches...))
		for _, e := range append(common, rest.Conjuncts()...) {
			r.pushAllOrPart(u, filter{Expr: e, origin: u.Operator})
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

// pushAllOrPart is push. Of an OR that cannot enter a grouping, it pushes what each branch asks of the keys.
func (r *rewriter) pushAllOrPart(u *unit, f filter) (whole bool) {
	if r.push(u, f) {
		return true
	}
	if f.Op != expr.Or || !u.groupsRows() || f.Size() > maxPushedSize {
		return false
	}
	isKey := func(c *expr.Expr) bool {
		if u.block != nil {
			return int(c.Col) < len(u.block.outputs)
		}
		return len(u.Forwards) > 0 && passes(u, 0, c)
	}
	part := weaken(f.Expr, func(e *expr.Expr) bool { return !e.CanFail() && edit.AllColumns(e, isKey) })
	if part != nil && r.push(u, filter{Expr: part, origin: f.origin, redundant: true}) {
		r.Record(edit.DeriveFilter, []string{f.origin.ID, u.ID}, quote(part, expr.Over(u.Fields)), f.origin.ID, u.ID)
	}
	return false
}

// push tries to test a condition on a unit's output before or within the unit.
func (r *rewriter) push(u *unit, f filter) bool {
	if r.pushes == 0 || len(u.pushed) == maxPushed || f.Size() > maxPushedSize || !f.mayMove() || constant(f.Expr) {
		return false
	}
	if u.groupsRows() && tellsEqualValuesApart(f.Expr) {
		return false
	}
	outer, taken := f.Expr, false
	f.moved = true
	if b := u.block; b != nil {
		if !edit.AllColumns(outer, func(c *expr.Expr) bool { return int(c.Col) < len(b.outputs) }) {
			return false
		}
		f.Expr = outer.Substitute(func(c *expr.Expr) *expr.Expr { return b.outputs[c.Col] })
		taken = f.Size() <= maxPushedSize && f.mayMove()
		if taken {
			b.require(f, nil)
		}
	}
	for side, forwards := range u.Forwards {
		if u.block == nil && edit.AllColumns(outer, func(c *expr.Expr) bool { return passes(u, side, c) }) {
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
	markNarrowestAtLeast(need, u.Fields)
	return need
}

// markNarrowestAtLeast marks the narrowest column where none is marked.
func markNarrowestAtLeast(need []bool, fields field.Schema) {
	if len(need) == 0 || slices.Contains(need, true) {
		return
	}
	narrowest := 0
	for c, f := range fields {
		if f.Type.Width() < fields[narrowest].Type.Width() {
			narrowest = c
		}
	}
	need[narrowest] = true
}

// canPrune reports whether a kept operator can do without some of its columns.
func canPrune(u *unit) bool {
	if u.Opaque() {
		return !u.ReadsAll()
	}
	switch u.Kind {
	case plan.Source:
		return true
	case plan.Map, plan.Join, plan.Cross, plan.Aggregate, plan.Union, plan.Values, plan.Expand, plan.Window:
		return !u.ReadsAll()
	case plan.Distinct: // where more than its keys is read, it might then keep another of the rows
		others := slices.Clone(u.need)
		for _, key := range u.Keys[0] {
			others[key] = false
		}
		return !slices.Contains(others, true)
	default:
		return !u.ReadsAll() && u.onlyPicksRows()
	}
}

// onlyPicksRows reports whether an operator yields rows of its one input as they are, and computes nothing but a condition.
func (u *unit) onlyPicksRows() bool {
	return len(u.inputs) == 1 && u.Fields.Equal(u.inputs[0].from.Fields) && len(u.Forwards) == 1 &&
		!slices.Contains(u.Forwards[0], field.None) && !u.AnyExpression(func(e *expr.Expr) bool { return e != u.Where })
}

// demandInputs settles the columns that a kept operator yields and reads.
func demandInputs(u *unit) {
	u.prunable = canPrune(u)
	for _, in := range u.inputs {
		if !u.prunable || in.from.Kind == plan.SolutionSet {
			markAll(in.need)
		}
	}
	switch {
	case !u.prunable:
		markAll(u.need)
		return
	case u.Opaque():
		demandInputsOfFunction(u)
		return
	case u.isIdleWindow():
		copy(u.inputs[0].need, u.need)
		return
	case u.Layout != nil:
		mark(u.need, slices.Concat(u.Layout.PartitionedBy, u.Layout.GroupedBy, u.Layout.SortedBy.Cols()))
	case u.Kind == plan.Aggregate:
		markAll(u.need[:len(u.Keys[0])])
		markOneAtLeast(u.need[len(u.Keys[0]):])
	case u.Kind == plan.Window:
		markOneAtLeast(u.need[len(u.inputs[0].need):])
	}
	u.Reads(u.need, func(side int, col field.Col) { u.inputs[side].need[col] = true })
	if u.Kind == plan.Window || (u.Select == nil && u.Kind != plan.Aggregate && u.onlyPicksRows()) {
		markNarrowestAtLeast(u.inputs[0].need, u.inputs[0].from.Fields)
		copy(u.need, u.inputs[0].need) // it yields all that it gets
	}
}

// demandInputsOfFunction is demandInputs for a function that says what it reads. Of its output, only a forwarded
// field can go. It makes each other one itself, perhaps by copying the input's field of that name.
func demandInputsOfFunction(u *unit) {
	first := u.inputs[0]
	sameFields := len(u.Forwards) == 1 && u.Fields.Equal(first.from.Fields)
	made := make([]bool, len(u.Fields))
	for c := range made {
		forwarded := slices.ContainsFunc(u.Forwards, func(from []field.Col) bool { return from[c] != field.None })
		made[c] = !forwarded || sameFields && u.Forwards[0][c] != field.Col(c)
		u.need[c] = u.need[c] || made[c]
	}
	u.Reads(u.need, func(side int, col field.Col) { u.inputs[side].need[col] = true })
	for _, in := range u.inputs[:len(u.Forwards)] {
		for c, namesake := range u.Fields.In(in.from.Fields) {
			if made[c] && namesake != field.None {
				in.need[namesake] = true
			}
		}
		markNarrowestAtLeast(in.need, in.from.Fields)
	}
	for _, sideInput := range u.inputs[len(u.Forwards):] {
		markAll(sideInput.need)
	}
	if sameFields { // a filter or a reduce must yield rows like those that it gets
		copy(u.need, first.need)
	}
}

// isIdleWindow reports whether a unit is a window that can go, since none of its results is read.
func (u *unit) isIdleWindow() bool {
	return u.Kind == plan.Window && u.Top == nil && !u.Pinned && !u.FedBack && u.Stats == nil &&
		!slices.Contains(u.need[len(u.inputs[0].need):], true)
}

// markOneAtLeast keeps one of an operator's results, without which it would be another kind of operator.
func markOneAtLeast(results []bool) {
	if len(results) > 0 && !slices.Contains(results, true) {
		results[0] = true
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
