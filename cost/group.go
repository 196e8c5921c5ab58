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
		if aggregate.Arg != nil {
			arg = Describe(aggregate.Arg, input)
		}
		switch aggregate.Reducer {
		case expr.Count, expr.CountDistinct:
			result.Distinct, result.High, result.Spread = max(min(4*members, e.Rows), 1), members, Tailed
		case expr.Sum:
			if arg.Spread != Unbounded && arg.Low >= 0 {
				result.High, result.Spread = min(members*(arg.Low+arg.High)/2, MaxRows), Tailed
			}
		case expr.Avg:
			if arg.Spread != Unbounded {
				result.Low, result.High, result.Spread = arg.Low, arg.High, Even
			}
		case expr.Min, expr.Max:
			result = arg
		}
		result.Domain = max(result.Domain, result.Distinct)
		columns = append(columns, result)
	}
	return e.withColumns(columns)
}
