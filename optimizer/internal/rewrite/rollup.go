package rewrite

import (
	"slices"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// aggregateBeforeExpand has a rollup, a cube or other grouping sets aggregate by all their keys first. The
// expand then repeats each of those groups for each set, and not each row:
//
//	aggregate(expand(x))  becomes  aggregate(expand(aggregate(x)))
//
// It runs before the join blocks are planned, so that the new aggregate ends the block of its input.
func aggregateBeforeExpand(p *plan.Program, log *edit.Log) *plan.Program {
	if !has(p, plan.Expand) {
		return p
	}
	e, usage := edit.NewEditor(p), edit.UsageOf(p)
	for i := range p.Nodes {
		n := &p.Nodes[i]
		if n.Kind != plan.Aggregate || usage[i].Pinned || n.Stats != nil {
			continue
		}
		expand := &p.Nodes[n.Inputs[0]]
		if expand.Kind == plan.Expand && usage[n.Inputs[0]].Private() && len(expand.Rows) > 1 && expand.Within == n.Within {
			aggregateFinest(e, log, plan.Ref(i))
		}
	}
	return e.Program()
}

func aggregateFinest(e *edit.Editor, log *edit.Log, ref plan.Ref) {
	n := e.Nodes[ref]
	expand := e.Nodes[n.Inputs[0]]
	finest, ok := finestKeys(expand.Operator, n.Keys[0])
	differsBySet := func(x *expr.Expr) bool {
		return !edit.AllColumns(x, func(c *expr.Expr) bool { return expand.Forwards[0][c.Col] != field.None })
	}
	if !ok || slices.ContainsFunc(n.Aggregates, func(a expr.Aggregate) bool { return !a.Splits() || a.Any(differsBySet) }) {
		return
	}
	steps := newTwoStep(n.Operator)
	for i, a := range n.Aggregates {
		steps.split(i, a.Map(func(x *expr.Expr) *expr.Expr {
			return x.Substitute(func(c *expr.Expr) *expr.Expr { return expand.Rows[0][c.Col] })
		}))
	}
	first := edit.NewAggregate(log.NewID(n.Operator, "finest"), e.Nodes[expand.Inputs[0]].Fields, finest, steps.partials, steps.names)
	columns := edit.Columns(first.Fields)
	rows := make([][]*expr.Expr, len(expand.Rows))
	for i, row := range expand.Rows {
		for _, key := range edit.Pick(row, n.Keys[0]) {
			rows[i] = append(rows[i], key.Substitute(func(c *expr.Expr) *expr.Expr { return columns[slices.Index(finest, c.Col)] }))
		}
		rows[i] = append(rows[i], columns[len(finest):]...)
	}
	fields := slices.Concat(edit.Pick(expand.Fields, n.Keys[0]), first.Fields[len(finest):])
	expanded := e.Add(edit.NewExpand(expand.ID, fields, rows), n.Inputs[0], e.Add(first, ref, expand.Inputs[0]))
	steps.finish(e, log, ref, expanded, nil)
	log.Record(edit.RollUpGroups, []string{n.ID, first.ID}, n.ID, first.ID)
}

// finestKeys returns the input columns that an expand makes some keys of. It fails where a key is computed.
func finestKeys(expand *plan.Operator, keys []field.Col) (finest []field.Col, ok bool) {
	for _, key := range keys {
		for _, row := range expand.Rows {
			switch value := row[key]; {
			case value.Op == expr.Literal:
			case value.Op != expr.Column:
				return nil, false
			case !slices.Contains(finest, value.Col):
				finest = append(finest, value.Col)
			}
		}
	}
	return finest, len(finest) > 0
}
