package cost

import (
	"math"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// pairing is how the rows of a join's inputs pair up.
type pairing struct {
	Match
	doubt doubt
	// skew is how many times more pairs there may be because both sides repeat their keys: frequent values
	// multiply. It only ever adds pairs, so no other error makes up for it.
	skew float64
	// sides holds the inputs' columns, where they are described or needed.
	sides [2][]Column
}

// pair matches the keys of a join or cross, and applies its further condition.
func pair(op *plan.Operator, inputs []*Estimate) pairing {
	p := pairing{skew: 1}
	var buffers [2][4]Column
	var keys [2][]Column
	var unique [2]bool
	repeats, mostValues := true, 1.0
	if left, right := inputs[plan.Left], inputs[plan.Right]; !op.Opaque() || left.columns != nil || right.columns != nil {
		p.sides = apart(left.Columns(), right.Columns())
	}
	for side, in := range inputs[:2] {
		keys[side] = in.keys(buffers[side][:0], op.Keys[side])
		if in.columns != nil {
			keys[side] = pick(buffers[side][:0], p.sides[side], op.Keys[side])
		}
		unique[side] = in.Known() && in.High().Rows <= 1 || slices.ContainsFunc(keys[side], func(c Column) bool { return c.unique })
		if unique[side] {
			repeats = false
		} else if in.columns != nil {
			values, _ := Groups(keys[side], in.Rows)
			rows := in.Rows
			if len(keys[side]) == 1 { // what a filter leaves of a key that repeats may well repeat too
				rows, values = keys[side][0].Origin, keys[side][0].Domain
			}
			repeats, mostValues = repeats && rows > 1.05*values, max(mostValues, values)
		}
	}
	for i, nullsMatch := range op.NullSafe {
		if nullsMatch { // null is one more value
			keys[plan.Left][i], keys[plan.Right][i] = keys[plan.Left][i].NullSafe(), keys[plan.Right][i].NullSafe()
		}
	}
	p.Match = Joining(op.JoinType, [2]float64{inputs[plan.Left].Rows, inputs[plan.Right].Rows}, keys)
	p.unique = unique
	p.Known = p.Known && !anyAssumed(keys[plan.Left]) && !anyAssumed(keys[plan.Right])
	if len(keys[plan.Left]) > 0 {
		p.doubt = joinDoubt(p.Match, repeats)
		if repeats && p.Known && !p.Measured && !op.JoinType.Filters() {
			p.skew = math.Sqrt(mostValues)
		}
	}
	if op.Where != nil {
		s := selectivity{sides: p.sides}
		v := s.judge(op.Where, nil)
		p.Match, p.doubt = p.Where(v.share), p.doubt.and(v.doubt())
		p.Known = p.Known && v.known
	}
	return p
}

// estimate counts the rows of the join.
func (p pairing) estimate(op *plan.Operator, inputs []*Estimate) Estimate {
	left, right := inputs[plan.Left], inputs[plan.Right]
	e := Estimate{origin: max(left.origin, right.origin)}
	e.Rows, e.Basis = p.Output(op.JoinType), basis(p.Known, inputs...)
	if op.JoinType.Filters() && !right.Known() {
		e.Rows, e.Basis = left.Rows, basis(false, left)
	}
	d := p.doubt.and(doubtOf(&left.Estimate)).and(doubtOf(&right.Estimate))
	if op.Stats != nil && op.Stats.Planned { // one side was most likely reduced by the other's keys
		d = p.doubt.or(doubtOf(&left.Estimate)).or(doubtOf(&right.Estimate))
	}
	if op.JoinType == plan.Anti { // the rest of a share that is itself in doubt
		d = d.and(offBy(1/leastUnmatched, 1/leastUnmatched))
	}
	d.above += math.Log(p.skew)
	least, most := 0.0, min(left.High().Rows*right.High().Rows, MaxRows)
	for side, in := range inputs[:2] {
		if p.unique[1-side] {
			most = min(most, in.High().Rows)
		}
	}
	for side, in := range inputs[:2] {
		switch {
		case !op.JoinType.Pads(1 - side):
		case p.unique[1-side] && op.JoinType != plan.FullOuter:
			least, most = in.Low().Rows, in.High().Rows
		default:
			least, most = max(least, in.Low().Rows), most+in.High().Rows
		}
	}
	if op.JoinType.Filters() {
		most = left.High().Rows
	}
	setRange(&e.Estimate, d, least, most)
	return e
}

func joined(op *plan.Operator, inputs []*Estimate) Estimate {
	p := pair(op, inputs)
	e := p.estimate(op, inputs)
	if op.Stats != nil && op.Stats.Planned && (op.JoinType == plan.Inner || op.JoinType == plan.Semi) {
		// The columns lose as many values as the planned rows say.
		p.scale(ratio(op.Stats.Rows.Or(e.Rows), e.Rows))
		e = p.estimate(op, inputs)
	}
	sides := p.sides
	columns, keys := selected(op.Select, sides), [2]field.Positions{field.PositionsIn(op.Keys[0]), field.PositionsIn(op.Keys[1])}
	for c, item := range op.Select {
		if item.Op != expr.Column {
			continue
		}
		side, column := int(item.Side), &columns[c]
		if key := keys[side].Of(item.Col); key >= 0 && (op.JoinType == plan.Inner || op.JoinType == plan.Semi) {
			*column = p.Key(op.JoinType, side, *column, sides[1-side][op.Keys[1-side][key]])
			column.nullsCounted = !op.NullsMatch(key)
		} else {
			*column = p.Column(op.JoinType, side, *column)
		}
		if op.JoinType.Pads(side) {
			padded := min(p.Rows[1-side]*(1-p.Found[1-side])/max(e.Rows, 1), 1)
			column.Nulls, column.nullsCounted = padded+(1-padded)*column.Nulls, false
			if item.Type == field.String {
				column.Width *= 1 - padded
			}
		}
	}
	return e.withColumns(columns)
}
