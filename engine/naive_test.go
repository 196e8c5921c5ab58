package engine_test

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table"
)

type row = []field.Value

// naive evaluates a program as it is written, a row at a time. It shares only the expressions with the engine.
type naive struct {
	*plan.Program
	known map[plan.Ref][]row
}

// undefined is the panic for a program that fails as written, or is too large to check.
type undefined struct{ error }

// evaluate returns each sink's rows by its id.
func evaluate(p *plan.Program) (sinks map[string][]row, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			reason, ok := fault.(undefined)
			if !ok {
				panic(fault)
			}
			err = reason
		}
	}()
	e, sinks := naive{p, map[plan.Ref][]row{}}, map[string][]row{}
	for ref, n := range p.Nodes {
		if n.Kind == plan.Sink {
			sinks[n.ID] = e.rows(plan.Ref(ref))
		}
	}
	return sinks, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(undefined{err})
	}
	return value
}

func readRows(dir string, file *plan.File, fields field.Schema) (rows []row) {
	for _, split := range must(table.Open(dir, file, fields)).Splits {
		for batch, err := range split.Batches() {
			for i := range must(batch, err).Rows {
				rows = append(rows, batch.Row(i))
			}
		}
	}
	return rows
}

func batchesOf(rows []row) (batches []*column.Batch) {
	for _, r := range rows {
		b := &column.Batch{Rows: 1}
		for _, v := range r {
			b.Columns = append(b.Columns, column.Repeat(v, 1))
		}
		batches = append(batches, b)
	}
	return batches
}

func project(expressions []*expr.Expr, rows ...row) row {
	return must(expr.Project(expressions, batchesOf(rows)...)).Row(0)
}

func holds(condition *expr.Expr, rows ...row) bool {
	return condition == nil || len(must(condition.Filter(batchesOf(rows)...))) == 1
}

func pick(r row, cols []field.Col) (picked row) {
	for _, c := range cols {
		picked = append(picked, r[c])
	}
	return picked
}

func spell(r row) string {
	cells := make([]string, len(r))
	for i, v := range r {
		cells[i] = column.Format(v)
	}
	return strings.Join(cells, ",")
}

func compare(a, b field.Value) int {
	return cmp.Or(cmp.Compare(a.Int, b.Int), cmp.Compare(a.Double, b.Double), cmp.Compare(a.Text, b.Text))
}

func (e naive) rows(ref plan.Ref) []row {
	rows, ok := e.known[ref]
	if !ok {
		if rows = e.compute(e.Nodes[ref]); len(rows) > 1500 {
			panic(undefined{errors.New("too many rows")})
		}
		e.known[ref] = rows
	}
	return rows
}

// as returns a node's rows with their columns matched by name.
func (e naive) as(ref plan.Ref, fields field.Schema) (rows []row) {
	for _, r := range e.rows(ref) {
		rows = append(rows, pick(r, fields.In(e.Nodes[ref].Fields)))
	}
	return rows
}

func (e naive) compute(n plan.Node) (out []row) {
	switch n.Kind {
	case plan.Source:
		return readRows(e.Dir, n.File, n.Fields)
	case plan.Union:
		for _, input := range n.Inputs {
			out = append(out, e.as(input, n.Fields)...)
		}
		return out
	case plan.Join, plan.Cross:
		return e.join(n)
	case plan.BulkIteration, plan.DeltaIteration:
		return e.iterate(n)
	case plan.Aggregate, plan.Distinct:
		return e.group(n)
	case plan.Sort:
		return sortRows(n, slices.Clone(e.rows(n.Inputs[0])))
	}
	for _, r := range e.rows(n.Inputs[0]) {
		if n.Kind == plan.Map {
			r = project(n.Select, r)
		}
		if holds(n.Where, r) {
			out = append(out, r)
		}
	}
	return out
}

func sortRows(n plan.Node, rows []row) []row {
	slices.SortFunc(rows, func(a, b row) int {
		for _, key := range n.SortBy[0] {
			switch x, y := a[key.Col], b[key.Col]; {
			case x == y:
			case !x.Valid:
				return 1
			case !y.Valid:
				return -1
			case key.Desc:
				return compare(y, x)
			default:
				return compare(x, y)
			}
		}
		return 0
	})
	if n.Limited {
		return rows[:min(len(rows), int(n.Limit))]
	}
	return rows
}

func (e naive) join(n plan.Node) (out []row) {
	lefts, rights := e.rows(n.Inputs[0]), e.rows(n.Inputs[1])
	if len(lefts)*len(rights) > 20_000 {
		panic(undefined{errors.New("too many pairs")})
	}
	var padding [2]row
	for side, input := range n.Inputs {
		for _, f := range e.Nodes[input].Fields {
			padding[side] = append(padding[side], field.Value{Type: f.Type})
		}
	}
	equal := func(a, b field.Value) bool { return a.Valid && b.Valid && compare(a, b) == 0 }
	rightMatched := make([]bool, len(rights))
	for _, l := range lefts {
		matched := false
		for i, r := range rights {
			if slices.EqualFunc(pick(l, n.Keys[0]), pick(r, n.Keys[1]), equal) && holds(n.Where, l, r) {
				if matched, rightMatched[i] = true, true; !n.JoinType.Filters() {
					out = append(out, project(n.Select, l, r))
				}
			}
		}
		if matched && n.JoinType == plan.Semi || !matched && (n.JoinType == plan.Anti || n.JoinType.Pads(plan.Right)) {
			out = append(out, project(n.Select, l, padding[plan.Right]))
		}
	}
	for i, r := range rights {
		if !rightMatched[i] && n.JoinType.Pads(plan.Left) {
			out = append(out, project(n.Select, padding[plan.Left], r))
		}
	}
	return out
}

func (e naive) group(n plan.Node) (out []row) {
	groups := map[string][]row{}
	if len(n.Keys[0]) == 0 {
		groups[""] = nil
	}
	for _, r := range e.rows(n.Inputs[0]) {
		key := spell(pick(r, n.Keys[0]))
		groups[key] = append(groups[key], r)
	}
	for _, rows := range groups {
		var result row
		if n.Kind == plan.Distinct {
			result = rows[0]
		} else if len(rows) > 0 {
			result = pick(rows[0], n.Keys[0])
		}
		for _, a := range n.Aggregates {
			result = append(result, reduce(a, rows))
		}
		out = append(out, result)
	}
	return out
}

// reduce takes sums of integers only.
func reduce(a expr.Aggregate, rows []row) field.Value {
	var values row
	result := field.Value{Type: a.Type(), Valid: true}
	for _, r := range rows {
		if v := project([]*expr.Expr{cmp.Or(a.Arg, expr.NewBool(true))}, r)[0]; v.Valid {
			values, result.Int = append(values, v), result.Int+v.Int
		}
	}
	slices.SortFunc(values, compare)
	switch {
	case a.Reducer == expr.Count:
		result.Int = int64(len(values))
	case a.Reducer == expr.CountDistinct:
		result.Int = int64(len(slices.Compact(values)))
	case len(values) == 0:
		result.Valid = false
	case a.Reducer == expr.Min:
		result = values[0]
	case a.Reducer == expr.Max:
		result = values[len(values)-1]
	case a.Reducer == expr.Avg:
		result.Int, result.Double = 0, float64(result.Int)/float64(len(values))
	}
	return result
}

func (e naive) iterate(n plan.Node) []row {
	loop, headFields := n.Loop, e.Nodes[n.Loop.Head].Fields
	current, solution := e.as(n.Inputs[len(n.Inputs)-1], headFields), map[string]row{}
	update := func(in naive, ref plan.Ref) {
		for _, r := range in.as(ref, n.Fields) {
			solution[spell(pick(r, n.Keys[0]))] = r
		}
	}
	if n.Kind == plan.DeltaIteration {
		update(e, n.Inputs[0])
	}
	for range n.MaxIterations {
		round := naive{e.Program, maps.Clone(e.known)}
		round.known[loop.Head], round.known[loop.Solution] = current, slices.Collect(maps.Values(solution))
		current = round.as(loop.Next, headFields)
		if n.Kind == plan.DeltaIteration {
			update(round, loop.Delta)
		}
		if n.Kind == plan.DeltaIteration && len(current) == 0 || loop.UntilEmpty != plan.NoRef && len(round.rows(loop.UntilEmpty)) == 0 {
			break
		}
	}
	if n.Kind == plan.DeltaIteration {
		return slices.Collect(maps.Values(solution))
	}
	return current
}
