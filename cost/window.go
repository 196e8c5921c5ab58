package cost

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/physical"
)

func windowed(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	partitions := grouped(in, op.Keys[0])
	e := Estimate{Estimate: in.Estimate, origin: in.origin}
	e.Basis = basis(true, in)
	if op.Top != nil {
		e.Estimate = topOfEach(op.Top, in, partitions)
	}
	columns := append(slices.Grow([]Column(nil), len(op.Fields)), in.Columns()...)
	members := max(e.Rows/max(partitions.Rows, 1), 1)
	for _, call := range op.Windows {
		columns = append(columns, describeCall(call, [2][]Column{in.Columns()}, e.Rows, members))
	}
	return e.withColumns(columns)
}

// topOfEach counts the rows that are left when each partition is cut. Ties can keep any number more.
func topOfEach(top *plan.PartitionLimit, in *Estimate, partitions physical.Estimate) physical.Estimate {
	each := float64(top.Max)
	size := physical.Estimate{Rows: min(in.Rows, partitions.Rows*each), Basis: min(partitions.Basis, physical.Derived)}
	d := offBy(max(each, 1), 1)
	if top.By != expr.RowNumber {
		d = d.and(offBy(1, 10))
	}
	setRange(&size, d.and(doubtOf(&partitions)), 0, in.High().Rows)
	return size
}

// describeCall describes a window function's results, for rows in partitions of so many members.
func describeCall(call expr.WindowCall, input [2][]Column, rows, members float64) Column {
	result := Column{Distinct: max(rows, 1), Origin: rows, Width: call.Type().Width()}
	switch {
	case call.Func == expr.WindowAggregate:
		return describeAggregate(call.Aggregate, input, rows, members)
	case call.Func.Ranks():
		result.Distinct, result.Low, result.High, result.Spread = members, 1, members, Stepped
	case call.Func == expr.PercentRank || call.Func == expr.CumeDist:
		result.Low, result.High, result.Spread = 0, 1, Even
	case call.Func == expr.Ntile:
		buckets := min(max(float64(call.Args[0].Value.Int), 1), members)
		result.Distinct, result.Low, result.High, result.Spread = buckets, 1, buckets, Stepped
	default: // a value of another row
		result = Describe(call.Args[0], input).detached()
		result.unique, result.nullsCounted = false, false
	}
	result.Domain = max(result.Domain, result.Distinct)
	return result
}
