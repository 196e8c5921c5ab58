package rewrite

import (
	"slices"
	"strconv"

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
		if !u.live() {
			continue
		}
		kept, positions := marked(u.need)
		if u.block != nil {
			u.out = output{u.block.emit(kept, r.restated(u, kept, positions)), positions}
		} else {
			u.out = r.keep(u, kept, positions)
		}
		u.out.shared = u.out.shared || len(u.uses) > 1
		if len(kept) < len(u.Fields) {
			r.record(pruneColumns, []string{u.ID}, u.ID, strconv.Itoa(len(kept)), strconv.Itoa(len(u.Fields)))
		}
	}
	for i := range r.units {
		if u := &r.units[i]; u.same == u && u.Kind.RecordWise() && gathers(u) && r.taken[u.ID] == 0 {
			r.record(mergeSteps, []string{u.ID}, u.ID)
		}
	}
}

// marked lists the marked columns, and where each column stands among those.
func marked(need []bool) (cols, positions []field.Col) {
	cols, positions = make([]field.Col, 0, len(need)), make([]field.Col, len(need))
	for c, needed := range need {
		if positions[c] = field.None; needed {
			positions[c] = field.Col(len(cols))
			cols = append(cols, field.Col(c))
		}
	}
	return cols, positions
}

// filtered returns what a use reads, after the filters that no operator took over.
func (r *rewriter) filtered(u *use, reader site) output {
	out := u.from.out
	if len(u.filters) == 0 {
		return out
	}
	namesake := u.filters[max(slices.IndexFunc(u.filters, func(f filter) bool { return !f.echo }), 0)]
	origin, at := namesake.origin, reader
	var id string
	// A filter that was moved here must not bring a change of parallelism with it.
	written := slices.ContainsFunc(u.filters, func(f filter) bool { return !f.moved && !f.echo })
	if namesake.echo || (out.parallelism != at.parallelism && !written) {
		id, at.parallelism = r.added(origin, "filter"), out.parallelism
	} else {
		id = r.name(origin, plan.Filter, "filter")
	}
	for rest := u.filters; len(rest) > 0; {
		first, count := rest[0], 1
		for count < len(rest) && rest[count].origin == first.origin && rest[count].moved == first.moved {
			count++
		}
		if first.moved {
			text := quote(conjunction(rest[:count]), expr.Over(u.from.Fields))
			r.record(pushFilter, []string{first.origin.ID, id}, text, first.origin.ID, u.from.ID)
		}
		rest = rest[count:]
	}
	out.node = r.addFilter(id, origin, at, out.node, r.renumber(conjunction(u.filters), out.cols))
	return out
}

// exactly returns what a use reads, without the columns that only others need.
func (r *rewriter) exactly(u *use, reader *unit) output {
	out := r.filtered(u, reader.site())
	cols, positions := marked(u.need)
	if len(cols) == len(out.Fields) || len(cols) == 0 {
		return out
	}
	id := r.added(u.from.Operator, "columns")
	r.record(pruneColumns, []string{u.from.ID, id}, id, strconv.Itoa(len(cols)), strconv.Itoa(len(out.Fields)))
	at := site{out.parallelism, reader.Within}
	return output{r.addMap(id, u.from.Operator, at, out.node, r.itemsOf(out.node, pick(out.cols, cols))), positions}
}

// keep writes out an operator that stays, with the given columns.
func (r *rewriter) keep(u *unit, cols, positions []field.Col) output {
	inputs := make([]*node, len(u.inputs))
	to := make([][]field.Col, len(u.inputs))
	changed := len(cols) < len(u.Fields) || u.pushed != nil
	for i, use := range u.inputs {
		in := r.exactly(use, u)
		inputs[i], to[i] = in.node, in.cols
		changed = changed || len(in.Fields) < len(in.cols)
	}
	op := u.Operator
	if changed {
		op = r.narrowed(u, cols, positions, to)
	}
	n := r.newNode(op, u.Operator, u.site(), inputs...)
	n.kept = u
	if u.Kind.Head() || u.Kind.Iterates() {
		n.size([]*node{r.unit(r.sizedBy(u)[0]).out.node})
		n.rounds = r.roundsOf(u.Within)
	} else {
		n.size(inputs[:len(u.Inputs)])
	}
	r.arrange(n)
	return output{n, positions}
}

func (r *rewriter) roundsOf(loop plan.Ref) float64 {
	const most = 1e12
	rounds := 1.0
	for ; loop != plan.NoRef && rounds < most; loop = r.units[loop].Within {
		rounds *= float64(r.units[loop].MaxIterations)
	}
	return rounds
}

// narrowed returns an operator with only some of its columns, over inputs whose columns have moved.
func (r *rewriter) narrowed(u *unit, cols, positions []field.Col, to [][]field.Col) *plan.Operator {
	op := *u.Operator
	op.Stats = r.restated(u, cols, positions)
	if !narrows(u) {
		return &op
	}
	op.Fields, op.Where, op.Select, op.Aggregates, op.Forwards = pick(u.Fields, cols), r.renumber(u.Where, to...), nil, nil, nil
	for _, c := range cols {
		if u.Select != nil {
			op.Select = append(op.Select, r.renumber(u.Select[c], to...))
		} else if at := int(c) - len(u.Keys[0]); u.Kind == plan.Aggregate && at >= 0 {
			aggregate := u.Aggregates[at]
			aggregate.Arg = r.renumber(aggregate.Arg, to...)
			op.Aggregates = append(op.Aggregates, aggregate)
		}
	}
	for side, forwards := range u.Forwards {
		forwards = pick(forwards, cols)
		for c, from := range forwards {
			if from != field.None {
				forwards[c] = to[side][from]
			}
		}
		op.Forwards = append(op.Forwards, forwards)
		if side < len(op.Keys) {
			op.Keys[side], op.SortBy[side] = pick(to[side], u.Keys[side]), reordered(u.SortBy[side], to[side])
		}
	}
	if l := u.Layout; l != nil {
		op.Layout = &plan.Layout{
			PartitionedBy: pick(positions, l.PartitionedBy), GroupedBy: pick(positions, l.GroupedBy),
			SortedBy: reordered(l.SortedBy, positions), Replicated: l.Replicated,
		}
	}
	return &op
}

func reordered(order field.Order, to []field.Col) field.Order {
	order = slices.Clone(order)
	for i, key := range order {
		order[i].Col = to[key.Col]
	}
	return order
}
