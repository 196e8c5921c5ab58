package cost

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// An estimator works out an operator's output from its inputs, before what the operator states is applied.
type estimator func(op *plan.Operator, inputs []*Estimate) Estimate

// The methods that several kinds share.
const (
	asItsInput   = "as many rows as its input"
	perKey       = "one row for each value of the keys"
	perPartner   = "how many rows find a partner on the keys"
	asLastRound  = "the size of its last round"
	asFirstRound = "a loop's head is taken to stay as large as its first input"
)

// estimators has, for each kind, the estimator of its declared form and of the one with a user's function,
// and the method in words. The kinds that the optimizer adds are estimated where they are added.
var estimators = [...]struct {
	declared, opaque estimator
	method           string
}{
	plan.Source:          {declared: guessed, method: "taken to be large"},
	plan.Sink:            {declared: sameRows, method: asItsInput},
	plan.Map:             {declared: mapped, opaque: oneForEachRow, method: asItsInput},
	plan.Filter:          {declared: filtered, opaque: someOfTheRows, method: "the share of the rows that the condition keeps"},
	plan.FlatMap:         {opaque: aboutAsManyRows, method: asItsInput},
	plan.MapPartition:    {opaque: aboutAsManyRows, method: asItsInput},
	plan.Reduce:          {opaque: oneForEachGroup, method: perKey},
	plan.GroupReduce:     {opaque: aboutOneForEachGroup, method: perKey},
	plan.GroupCombine:    {opaque: aboutAsManyRows, method: asItsInput},
	plan.Aggregate:       {declared: aggregated, method: perKey},
	plan.Distinct:        {declared: distinct, method: perKey},
	plan.Join:            {declared: joined, opaque: oneForEachPair, method: perPartner},
	plan.CoGroup:         {opaque: aboutAsManyRows, method: perPartner},
	plan.Cross:           {declared: joined, opaque: oneForEachPair, method: "the pairs of rows"},
	plan.Union:           {declared: union, method: "the sum of its inputs"},
	plan.Partition:       {declared: sameRows, method: asItsInput},
	plan.SortPartition:   {declared: sameRows, method: asItsInput},
	plan.Sort:            {declared: limited, method: asItsInput},
	plan.Limit:           {declared: limited, method: asItsInput},
	plan.Values:          {declared: values, method: "the rows that it lists"},
	plan.Expand:          {declared: expanded, method: "one row for each row of its input and each list"},
	plan.Window:          {declared: windowed, method: "as many rows as its input, or the top rows of each partition"},
	plan.BulkIteration:   {declared: acrossLoop, method: asLastRound},
	plan.DeltaIteration:  {declared: acrossLoop, method: asLastRound},
	plan.PartialSolution: {declared: acrossLoop, method: asFirstRound},
	plan.SolutionSet:     {declared: acrossLoop, method: asFirstRound},
	plan.Workset:         {declared: acrossLoop, method: asFirstRound},
}

// estimatorOf returns nil for an operator that has none.
func estimatorOf(op *plan.Operator) estimator {
	switch {
	case int(op.Kind) >= len(estimators):
		return nil
	case op.Opaque():
		return estimators[op.Kind].opaque
	default:
		return estimators[op.Kind].declared
	}
}

// Method says in words how the rows of a kind of operator are estimated. It is empty for a kind without an estimator.
func Method(kind plan.Kind) string {
	if int(kind) >= len(estimators) {
		return ""
	}
	return estimators[kind].method
}

// basis is that of a figure worked out from the inputs: by statistics, or else by a rule of thumb.
func basis(known bool, inputs ...*Estimate) physical.Basis {
	b := physical.Assumed
	if known {
		b = physical.Derived
	}
	for _, in := range inputs {
		b = min(b, in.Basis)
	}
	return b
}

func guessed(op *plan.Operator, _ []*Estimate) Estimate {
	return Estimate{Estimate: physical.Estimate{Rows: guessedRows, Bytes: guessedRows * op.Fields.Width()}, origin: guessedRows}
}

func sameRows(_ *plan.Operator, inputs []*Estimate) Estimate {
	e := *inputs[0]
	e.Basis = basis(true, inputs[0])
	return e
}

// acrossLoop carries an estimate into a loop or out of it.
func acrossLoop(op *plan.Operator, inputs []*Estimate) Estimate {
	e := *inputs[0]
	if op.Stats != nil && op.Stats.Planned && op.Kind != plan.BulkIteration { // the loop grows, and so holds other values than at first
		e.columns, e.origin = nil, op.Stats.Rows.Value
		e.Rows, e.Bytes = e.origin, e.origin*op.Fields.Width()
		setRange(&e.Estimate, offBy(100, 30), 0, MaxRows)
	}
	if e.columns != nil && !op.Fields.Equal(e.op.Fields) {
		e.columns = nil // those of `next` may stand in another order
	}
	return e
}

func mapped(op *plan.Operator, inputs []*Estimate) Estimate {
	return sameRows(op, inputs).withColumns(selected(op.Select, [2][]Column{inputs[0].Columns()}))
}

func filtered(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	columns := slices.Clone(in.Columns())
	v := narrow(op.Where, columns, in.Rows)
	return in.share(v).withColumns(columns)
}

func limited(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	size := physical.Estimate{Rows: in.Rows, Least: in.Least, Most: in.Most, Basis: basis(true, in)}
	if skipped := float64(op.Offset); skipped > 0 {
		size.Rows, size.Least = atLeastOne(size.Rows-skipped, size.Rows), max(size.Least-skipped, 0)
	}
	limit := float64(op.Limit)
	if op.Limited {
		if limit < size.Rows {
			size.Rows, size.Basis = limit, physical.Derived
		}
		size.Least, size.Most = min(size.Least, limit), min(size.Most, limit)
	}
	return in.someRows(size)
}

// share counts the rows that a condition keeps.
func (e *Estimate) share(v verdict) Estimate {
	kept := Estimate{origin: e.origin}
	kept.Rows, kept.Basis = atLeastOne(e.Rows*v.share, e.Rows), basis(v.known, e)
	if e.Rows > 0 {
		v.share = kept.Rows / e.Rows
	}
	setRange(&kept.Estimate, v.doubt().and(doubtOf(&e.Estimate)), 0, e.High().Rows)
	return kept
}

// withColumns completes an estimate of rows, by columns that become its own.
func (e Estimate) withColumns(columns []Column) Estimate {
	capDistinct(columns, e.Rows)
	e.columns, e.Bytes = columns, e.Rows*widthOf(columns)
	return e
}

// someRows describes so many of the rows, whole and unchanged.
func (e *Estimate) someRows(size physical.Estimate) Estimate {
	some := *e
	some.Estimate = size
	some.Bytes = size.Rows * e.width()
	if e.columns != nil && size.Rows < e.Rows {
		some.columns = slices.Clone(e.columns)
		capDistinct(some.columns, size.Rows)
	}
	return some
}
