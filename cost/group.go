package cost

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// grouped counts the groups of an input. Statistics can bound them even where its rows are a guess.
func grouped(in *Estimate, cols []field.Col) physical.Estimate {
	if len(cols) == 0 {
		return physical.Estimate{Rows: 1, Basis: physical.Derived}
	}
	var buffer [8]Column
	keys := in.keys(buffer[:0], cols)
	groups, known := CountedGroups(keys, in.Rows)
	if in.expansion != nil {
		groups, known = in.expansion.groups(cols, 1)
	}
	known = known && !anyAssumed(keys)
	size := physical.Estimate{Rows: groups, Basis: basis(known, in)}
	if known && groups < in.Rows {
		size.Basis = max(size.Basis, physical.Assumed)
	}
	groupRange(&size, in, keys, known)
	return size
}

func distinct(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	e := in.someRows(grouped(in, op.Keys[0]))
	if e.columns == nil {
		return e
	}
	keys := pick(nil, e.columns, op.Keys[0])
	groupViews(keys)
	e.columns = slices.Clone(e.columns)
	for c := range e.columns {
		e.columns[c] = e.columns[c].detached()
	}
	for i, c := range op.Keys[0] {
		e.columns[c] = keys[i].grouped(in.Rows, e.Rows, len(keys) == 1)
	}
	return e
}

// grouped describes a key once its rows have become so many groups, by it alone or with other keys. Null is then
// one value among the others, unless it is so common that it meets every value of the other keys.
func (c Column) grouped(rows, groups float64, alone bool) Column {
	if c.Distinct > 0 || alone {
		perValue := max(groups/(c.Distinct+1), 1)
		if alone {
			perValue = 1
		}
		if repeats := rows / max(groups, 1); alone || repeats > 2 {
			c.Nulls = min(c.Nulls, perValue/max(groups, 1))
		}
	}
	c.unique = c.unique || alone
	return c
}

func aggregated(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	input := [2][]Column{in.Columns()}
	columns := pick(make([]Column, 0, len(op.Fields)), input[0], op.Keys[0])
	e := Estimate{Estimate: grouped(in, op.Keys[0]), origin: in.origin}
	groupViews(columns)
	for c := range columns {
		columns[c] = columns[c].grouped(in.Rows, e.Rows, len(columns) == 1)
	}
	members := in.Rows / max(e.Rows, 1)
	for _, aggregate := range op.Aggregates {
		columns = append(columns, describeAggregate(aggregate, input, e.Rows, members))
	}
	return e.withColumns(columns)
}

// describeAggregate describes an aggregate's results in some rows, each over so many members.
func describeAggregate(aggregate expr.Aggregate, input [2][]Column, rows, members float64) Column {
	result := Column{Distinct: rows, Origin: rows, Width: aggregate.Type().Width()}
	var arg Column
	if len(aggregate.Args) > 0 {
		arg = Describe(aggregate.Arg(), input)
	}
	switch {
	case aggregate.Func == expr.Count || aggregate.Func == expr.CountIf:
		result.Distinct, result.High, result.Spread = max(min(4*members, rows), 1), members, Tailed
	case aggregate.PicksValue():
		result = arg.detached()
		result.unique = false
	case aggregate.Func == expr.StringAgg:
		result.Width = min(members*(arg.Width+1), MaxRows)
	case arg.Spread == Unbounded:
	case aggregate.Func == expr.Sum && arg.Low >= 0:
		result.High, result.Spread = min(members*(arg.Low+arg.High)/2, MaxRows), Tailed
	case aggregate.WithinArgument() && aggregate.Type().Numeric():
		result.Low, result.High, result.Spread = arg.Low, arg.High, Even
	}
	result.Domain = max(result.Domain, result.Distinct)
	return result
}
