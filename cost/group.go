package cost

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/physical"
)

// grouped counts the groups of an input. Statistics can bound them even where its rows are a guess.
func grouped(in *Estimate, keys []Column) physical.Estimate {
	if len(keys) == 0 {
		return physical.Estimate{Rows: 1, Basis: physical.Derived}
	}
	groups, known := Groups(keys, in.Rows)
	if known && groups < in.Rows {
		return physical.Estimate{Rows: groups, Basis: max(basis(true, in), physical.Assumed)}
	}
	return physical.Estimate{Rows: groups, Basis: basis(known, in)}
}

func distinct(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	return in.someRows(grouped(in, in.keys(nil, op.Keys[0])))
}

func aggregated(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	input := [2][]Column{in.Columns()}
	columns := pick(make([]Column, 0, len(op.Fields)), input[0], op.Keys[0])
	e := Estimate{Estimate: grouped(in, columns), origin: in.origin}
	members := in.Rows / max(e.Rows, 1)
	for _, aggregate := range op.Aggregates {
		result := Column{Distinct: e.Rows, Origin: e.Rows, Width: aggregate.Type().Width()}
		var arg Column
		if len(aggregate.Args) > 0 {
			arg = Describe(aggregate.Arg(), input)
		}
		switch {
		case aggregate.Func == expr.Count || aggregate.Func == expr.CountIf:
			result.Distinct, result.High, result.Spread = max(min(4*members, e.Rows), 1), members, Tailed
		case aggregate.PicksValue():
			result = arg
		case aggregate.Func == expr.StringAgg:
			result.Width = min(members*(arg.Width+1), MaxRows)
		case arg.Spread == Unbounded:
		case aggregate.Func == expr.Sum && arg.Low >= 0:
			result.High, result.Spread = min(members*(arg.Low+arg.High)/2, MaxRows), Tailed
		case aggregate.WithinArgument() && aggregate.Type().Numeric():
			result.Low, result.High, result.Spread = arg.Low, arg.High, Even
		}
		result.Domain = max(result.Domain, result.Distinct)
		columns = append(columns, result)
	}
	return e.withColumns(columns)
}
