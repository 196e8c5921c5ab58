package cost

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// opaqueFilterKeeps is the share of rows that a user's filter is supposed to keep.
const opaqueFilterKeeps = 0.5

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

func union(op *plan.Operator, inputs []*Estimate) Estimate {
	var e Estimate
	e.Basis = basis(true, inputs...)
	described := true
	for _, in := range inputs {
		e.Rows, e.Bytes, e.origin = e.Rows+in.Rows, e.Bytes+in.Bytes, min(e.origin+in.origin, MaxRows)
		described = described && in.columns != nil
	}
	if described {
		e.columns = make([]Column, len(op.Fields))
		for c := range e.columns {
			e.columns[c] = inputs[0].columns[op.Forwards[0][c]]
			rows := inputs[0].Rows
			for i, in := range inputs[1:] {
				rows += in.Rows
				e.columns[c].absorb(&in.columns[op.Forwards[i+1][c]], in.Rows/max(rows, 1))
			}
		}
	}
	if e.Rows > MaxRows {
		e.Rows, e.Bytes = MaxRows, e.Bytes/e.Rows*MaxRows
	}
	return e
}

// absorb adds the rows of another column, which make up a share of the whole. Both are supposed to draw
// from the same values, unless their ranges lie apart.
func (c *Column) absorb(other *Column, share float64) {
	ranged := c.Spread == other.Spread && c.Spread != Unbounded
	switch {
	case c.Distinct == 0 || other.Distinct == 0:
		c.Distinct, c.Domain = 0, 0
	case ranged && (c.High < other.Low || other.High < c.Low):
		c.Distinct, c.Domain = min(c.Distinct+other.Distinct, MaxRows), min(c.Domain+other.Domain, MaxRows)
	default:
		c.Domain = max(c.Domain, other.Domain)
		c.Distinct = min(c.Distinct+other.Distinct, c.Domain)
	}
	if c.Low, c.High = min(c.Low, other.Low), max(c.High, other.High); !ranged {
		c.Spread = Unbounded
	}
	c.Origin = min(c.Origin+other.Origin, MaxRows)
	c.Nulls += (other.Nulls - c.Nulls) * share
	c.Width += (other.Width - c.Width) * share
}

// opaque applies rules of thumb to a user's function, and carries the statistics of the fields that it forwards.
func opaque(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	e := Estimate{origin: in.origin}
	e.Rows, e.Basis = in.Rows, basis(op.Kind == plan.Map || op.Kind == plan.Cross, inputs...)
	var buffers [2][4]Column
	switch op.Kind {
	case plan.Filter:
		e.Rows = atLeastOne(in.Rows*opaqueFilterKeeps, in.Rows)
	case plan.Reduce, plan.GroupReduce:
		e.Estimate = grouped(in, in.keys(buffers[0][:0], op.Keys[0]))
		if op.Kind == plan.GroupReduce { // it may yield any number of rows for a group
			e.Basis = min(e.Basis, basis(false, in))
		}
	case plan.Join, plan.Cross:
		keys := [2][]Column{in.keys(buffers[0][:0], op.Keys[0]), inputs[1].keys(buffers[1][:0], op.Keys[1])}
		e.Rows = Matching([2]float64{in.Rows, inputs[1].Rows}, keys).Output(op.JoinType)
		e.origin = max(in.origin, inputs[1].origin)
	case plan.CoGroup:
		e.Rows, e.origin = max(in.Rows, inputs[1].Rows), max(in.origin, inputs[1].origin)
	default:
	}
	if in.columns != nil || inputs[len(inputs)-1].columns != nil {
		e.columns = forwarded(op, inputs, e.Rows)
	}
	switch {
	case op.Kind == plan.Filter || op.Kind == plan.Reduce:
		e.Bytes = e.Rows * in.width()
	case e.columns != nil:
		e.Bytes = e.Rows * widthOf(e.columns)
	default:
		e.Bytes = e.Rows * op.Fields.Width()
	}
	return e
}

func forwarded(op *plan.Operator, inputs []*Estimate, rows float64) []Column {
	columns := make([]Column, len(op.Fields))
	for c, f := range op.Fields {
		columns[c] = Column{Origin: rows, Width: f.Type.Width()}
	}
	for side, forwards := range op.Forwards {
		in := inputs[side]
		for c, from := range forwards {
			if from == field.None || in.columns == nil {
				continue
			}
			columns[c] = in.columns[from]
			if op.Kind == plan.Filter {
				columns[c] = columns[c].Thinned(in.Rows, opaqueFilterKeeps)
			}
			columns[c].Distinct = min(columns[c].Distinct, max(rows, 1))
		}
	}
	return columns
}

// keys appends the descriptions of some columns to a list, without their widths where none is described.
func (e *Estimate) keys(list []Column, cols []field.Col) []Column {
	if e.columns != nil {
		return pick(list, e.columns, cols)
	}
	for range cols {
		list = append(list, Column{Origin: e.origin})
	}
	return list
}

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

func declared(op *plan.Operator, inputs []*Estimate) Estimate {
	in := inputs[0]
	e := *in
	e.Basis = basis(true, in)
	width := in.width()
	switch op.Kind {
	case plan.Map:
		e.columns = selected(op.Select, [2][]Column{in.Columns()})
		capDistinct(e.columns, e.Rows)
	case plan.Filter:
		columns := slices.Clone(in.Columns())
		share, known := narrow(op.Where, columns, in.Rows)
		e.Rows, e.Basis, e.columns = atLeastOne(in.Rows*share, in.Rows), basis(known, in), columns
	case plan.Join, plan.Cross:
		e = joined(op, inputs)
	case plan.Aggregate:
		e = aggregated(op, in)
	case plan.Distinct:
		e.Estimate = grouped(in, in.keys(nil, op.Keys[0]))
	case plan.Sort:
		if limit := float64(op.Limit); op.Limited && limit < in.Rows {
			e.Rows, e.Basis = limit, physical.Derived
		}
	default:
		return e
	}
	if op.Kind != plan.Distinct && op.Kind != plan.Sort {
		width = widthOf(e.columns)
	} else if e.columns != nil && e.Rows < in.Rows {
		e.columns = slices.Clone(e.columns)
		capDistinct(e.columns, e.Rows)
	}
	e.Bytes = e.Rows * width
	return e
}

func capDistinct(columns []Column, rows float64) {
	for c := range columns {
		columns[c].Distinct = min(columns[c].Distinct, max(rows, 1))
	}
}

func joined(op *plan.Operator, inputs []*Estimate) Estimate {
	var sides, keys [2][]Column
	var buffers [2][4]Column
	for side, in := range inputs[:2] {
		sides[side] = in.Columns()
		keys[side] = in.keys(buffers[side][:0], op.Keys[side])
	}
	match := Matching([2]float64{inputs[0].Rows, inputs[1].Rows}, keys)
	if op.Where != nil {
		share, known := Selectivity(op.Where, sides)
		match = match.Where(share)
		match.Known = match.Known && known
	}
	e := Estimate{origin: max(inputs[0].origin, inputs[1].origin)}
	e.Rows, e.Basis = match.Output(op.JoinType), basis(match.Known, inputs...)
	if op.JoinType.Filters() && !inputs[1].Known() {
		e.Rows, e.Basis = inputs[0].Rows, basis(false, inputs[0])
	}
	e.columns = selected(op.Select, sides)
	for c, item := range op.Select {
		if item.Op != expr.Column {
			continue
		}
		side, column := int(item.Side), &e.columns[c]
		if key := slices.Index(op.Keys[side], item.Col); key >= 0 && (op.JoinType == plan.Inner || op.JoinType == plan.Semi) {
			*column = column.Meet(keys[1-side][key])
		} else {
			*column = column.Thinned(match.Rows[side], match.Kept(op.JoinType, side))
		}
		if op.JoinType.Pads(side) {
			column.Nulls = max(column.Nulls, min(match.Rows[1-side]*(1-match.Found[1-side])/max(e.Rows, 1), 1))
		}
	}
	capDistinct(e.columns, e.Rows)
	return e
}

func aggregated(op *plan.Operator, in *Estimate) Estimate {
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
	capDistinct(columns, e.Rows)
	e.columns = columns
	return e
}
