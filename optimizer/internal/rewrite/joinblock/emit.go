package joinblock

import (
	"slices"
	"strconv"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// An output is a unit as it was written out.
type output struct {
	*node
	// cols holds where each of the unit's columns stands, or field.None.
	cols []field.Col
}

// emit writes out each unit, from the sources on.
func (r *rewriter) emit() {
	for i := range r.units {
		u := &r.units[i]
		if u.absorbed || u.unread || (u.Kind.Head() && r.units[u.Within].unread) {
			continue
		}
		kept, positions := marked(u.need)
		switch {
		case u.block == nil:
			u.out = r.writeKept(u, kept, positions)
		case u.block.neverTrue != nil:
			u.out = output{r.writeEmpty(u, kept), positions}
		default:
			u.out = output{u.block.write(kept, r.adjustedStats(u, kept, positions)), positions}
		}
		if r.copiesLookPromising(u) {
			r.promising = append(r.promising, u.ref)
		}
		u.out.shared = u.out.shared || len(u.uses) > 1
		if len(kept) < len(u.Fields) {
			r.Record(edit.PruneColumns, []string{u.ID}, u.ID, strconv.Itoa(len(kept)), strconv.Itoa(len(u.Fields)))
		}
	}
	for i := range r.units {
		if u := &r.units[i]; u.Kind.RecordWise() && joinsBlock(u) && !r.reused[u.Operator] {
			r.Record(edit.MergeSteps, []string{u.ID}, u.ID)
		}
	}
}

// writeEmpty writes a block that yields no rows.
func (r *rewriter) writeEmpty(u *unit, cols []field.Col) *node {
	op := &plan.Operator{ID: r.NewID(u.Operator, "empty"), Kind: plan.Values, Fields: edit.Pick(u.Fields, cols)}
	cause := u.block.neverTrue.origin.ID
	r.Record(edit.DropEmpty, []string{u.ID, cause}, u.ID, cause)
	return r.add(op, u.Operator, u.placement())
}

func (n *node) isEmpty() bool { return n.Kind == plan.Values && len(n.Rows) == 0 }

// marked lists the marked columns, and where each column stands among those.
func marked(need []bool) (cols, positions []field.Col) {
	cols, positions = make([]field.Col, 0, len(need)), make([]field.Col, len(need))
	for c, needed := range need {
		positions[c] = field.None
		if needed {
			positions[c] = field.Col(len(cols))
			cols = append(cols, field.Col(c))
		}
	}
	return cols, positions
}

// filteredInput returns what a use reads, after the filters that no operator took over.
func (r *rewriter) filteredInput(u *use, reader placement) output {
	out := u.from.out
	if len(u.filters) == 0 {
		return out
	}
	namesake := u.filters[max(slices.IndexFunc(u.filters, func(f filter) bool { return !f.redundant }), 0)]
	origin, at := namesake.origin, reader
	var id string
	// A filter that was moved here must not bring a change of parallelism with it.
	written := slices.ContainsFunc(u.filters, func(f filter) bool { return !f.moved && !f.redundant })
	switch {
	case origin.AnyOrder && !written: // one WHERE gives many filters, which their tables tell apart
		origin = u.from.Operator
		fallthrough
	case namesake.redundant || (out.parallelism != at.parallelism && !written):
		id, at.parallelism = r.NewID(origin, "filter"), out.parallelism
	default:
		id = r.idFor(origin, plan.Filter, "filter")
	}
	for rest := u.filters; len(rest) > 0; {
		first, count := rest[0], 1
		for count < len(rest) && rest[count].origin == first.origin && rest[count].moved == first.moved {
			count++
		}
		if first.moved {
			text := quote(conjunction(rest[:count]), expr.Over(u.from.Fields))
			r.Record(edit.PushFilter, []string{first.origin.ID, id}, text, first.origin.ID, u.from.ID)
		}
		rest = rest[count:]
	}
	out.node = r.addFilter(id, origin, at, out.node, r.renumber(conjunction(u.filters), out.cols))
	out.At = namesake.origin.At
	return out
}

// prunedInput returns what a use reads, without the columns that only others need.
func (r *rewriter) prunedInput(u *use, reader *unit) output {
	out := r.filteredInput(u, reader.placement())
	cols, positions := marked(u.need)
	if len(cols) == len(out.Fields) || len(cols) == 0 {
		return out
	}
	id := r.NewID(u.from.Operator, "columns")
	r.Record(edit.PruneColumns, []string{u.from.ID, id}, id, strconv.Itoa(len(cols)), strconv.Itoa(len(out.Fields)))
	at := placement{out.parallelism, reader.Within}
	return output{r.addMap(id, u.from.Operator, at, out.node, r.itemsOf(out.node, edit.Pick(out.cols, cols))), positions}
}

// writeKept writes out an operator that stays, with the given columns.
func (r *rewriter) writeKept(u *unit, cols, positions []field.Col) output {
	inputs := make([]*node, len(u.inputs))
	to := make([][]field.Col, len(u.inputs))
	changed := len(cols) < len(u.Fields) || u.pushed != nil
	for i, use := range u.inputs {
		in := r.prunedInput(use, u)
		inputs[i], to[i] = in.node, in.cols
		changed = changed || len(in.Fields) < len(in.cols)
	}
	if u.isIdleWindow() {
		r.Record(edit.DropWindow, []string{u.ID}, u.ID)
		return output{inputs[0], positions}
	}
	op := u.Operator
	if changed {
		op = r.narrowed(u, cols, positions, to)
	}
	if u.Kind == plan.Union && !u.Pinned && !u.FedBack && u.Stats == nil {
		op, inputs = withoutEmptyInputs(op, inputs)
		if len(inputs) == 1 {
			return output{inputs[0], positions}
		}
	}
	n := r.newNode(op, u.Operator, u.placement(), inputs...)
	n.kept = u
	if u.Kind.Head() || u.Kind.Iterates() {
		n.estimateFrom([]*node{r.unit(edit.SizedBy(r.program, u.Node)[0]).out.node})
		n.rounds = r.roundsOf(u.Within)
	} else {
		n.estimateFrom(inputs[:len(inputs)-len(u.Broadcast)])
	}
	r.predictShipping(n)
	return output{n, positions}
}

// withoutEmptyInputs drops the inputs of a union that yield no rows, but for the one that gives its fields their order.
func withoutEmptyInputs(union *plan.Operator, inputs []*node) (*plan.Operator, []*node) {
	first := slices.IndexFunc(inputs, func(in *node) bool { return !in.isEmpty() })
	if first < 0 || !slices.ContainsFunc(inputs, (*node).isEmpty) || !inputs[first].Fields.Equal(union.Fields) {
		return union, inputs
	}
	op := *union
	op.Forwards = nil
	for i, in := range inputs {
		if !in.isEmpty() {
			op.Forwards = append(op.Forwards, union.Forwards[i])
		}
	}
	return &op, slices.DeleteFunc(inputs, (*node).isEmpty)
}

// roundsOf is how often the body of a loop runs.
func (r *rewriter) roundsOf(loop plan.Ref) float64 {
	const most = 1e12
	rounds := 1.0
	for ; loop != plan.NoRef && rounds < most; loop = r.units[loop].Within {
		rounds *= float64(r.units[loop].ExpectedRounds())
	}
	return rounds
}

// narrowed returns an operator with only some of its columns, over inputs whose columns have moved.
func (r *rewriter) narrowed(u *unit, cols, positions []field.Col, to [][]field.Col) *plan.Operator {
	op := *u.Operator
	op.Stats = r.adjustedStats(u, cols, positions)
	if !u.prunable {
		return &op
	}
	move := func(e *expr.Expr) *expr.Expr { return r.renumber(e, to...) }
	op.Fields, op.Where, op.Forwards = edit.Pick(u.Fields, cols), move(u.Where), nil
	op.Select = pickResults(u.Select, len(u.Fields), cols, move)
	op.Aggregates = pickResults(u.Aggregates, len(u.Fields), cols, func(a expr.Aggregate) expr.Aggregate { return a.Map(move) })
	op.Windows = pickResults(u.Windows, len(u.Fields), cols, func(call expr.WindowCall) expr.WindowCall { return call.Map(move) })
	op.Rows = slices.Clone(u.Rows)
	for i, row := range u.Rows {
		op.Rows[i] = pickResults(row, len(row), cols, move)
	}
	for side, forwards := range u.Forwards {
		forwards = edit.Pick(forwards, cols)
		for c, from := range forwards {
			if from != field.None {
				forwards[c] = to[side][from]
			}
		}
		op.Forwards = append(op.Forwards, forwards)
		if side < len(op.Keys) {
			op.Keys[side], op.SortBy[side] = edit.Pick(to[side], u.Keys[side]), reordered(u.SortBy[side], to[side])
		}
	}
	op.ReadFields = slices.Clone(u.ReadFields)
	for side, read := range u.ReadFields {
		op.ReadFields[side] = edit.Pick(to[side], read)
	}
	if l := u.Layout; l != nil {
		op.Layout = &plan.Layout{
			PartitionedBy: edit.Pick(positions, l.PartitionedBy), GroupedBy: edit.Pick(positions, l.GroupedBy),
			SortedBy: reordered(l.SortedBy, positions), Replicated: l.Replicated,
		}
	}
	return &op
}

// pickResults takes a list that gives the last of an operator's width columns. It returns the entries of some columns, moved.
func pickResults[T any](results []T, width int, cols []field.Col, move func(T) T) []T {
	var picked []T
	for _, c := range cols {
		if at := int(c) - (width - len(results)); at >= 0 {
			picked = append(picked, move(results[at]))
		}
	}
	return picked
}

func reordered(order field.Order, to []field.Col) field.Order {
	order = slices.Clone(order)
	for i, key := range order {
		order[i].Col = to[key.Col]
	}
	return order
}
