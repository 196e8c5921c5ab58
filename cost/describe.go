package cost

import (
	"math"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

const (
	daysPerYear = 365.2425
	// valuesPerCharacter bounds the different values of a short piece of text.
	valuesPerCharacter = 8
	// maxWidth bounds a computed string, which a chain of maps may double again and again.
	maxWidth = 1e9
)

func selected(items []*expr.Expr, sides [2][]Column) []Column {
	columns := make([]Column, len(items))
	for c, item := range items {
		columns[c] = Describe(item, sides)
	}
	return columns
}

// Describe tells what is expected of an expression's values, from the columns of each input.
func Describe(e *expr.Expr, sides [2][]Column) Column {
	switch e.Op {
	case expr.Column:
		return sides[e.Side][e.Col]
	case expr.Literal:
		return constant(e.Value)
	default:
	}
	if e.Op == expr.Case || e.Op == expr.Call && (e.Func == expr.Coalesce || e.Func == expr.Greatest || e.Func == expr.Least) {
		return oneOf(e, sides)
	}
	result := Column{Distinct: 1, Domain: 1, Origin: 1}
	var subject Column // the last argument that is no constant
	var widest, total, largest float64
	oneSource := true
	for _, arg := range e.Args {
		c := Describe(arg, sides)
		result.Origin = max(result.Origin, c.Origin)
		result.assumed, largest = result.assumed || c.assumed, max(largest, c.Domain)
		oneSource = oneSource && (arg.Op == expr.Literal || subject.Origin == 0 || subject.Origin == c.Origin)
		result.Distinct, result.Domain = min(result.Distinct*c.Distinct, MaxRows), min(result.Domain*c.Domain, MaxRows)
		if e.Strict() {
			result.Nulls = max(result.Nulls, c.Nulls)
		}
		if arg.Type == field.String {
			widest, total = max(widest, c.Width), total+c.Width
		}
		if arg.Op != expr.Literal {
			subject = c
		}
	}
	most := max(result.Origin, largest)
	if oneSource { // its rows hold no more combinations than that
		result.Distinct, result.Domain = min(result.Distinct, most), min(result.Domain, most)
	}
	result.Width = e.Type.Width()
	if e.Type == field.String && total > 0 {
		result.Width = min(textWidth(e, widest, total), maxWidth)
	}
	if length := cutLength(e); length > 0 {
		values := math.Pow(valuesPerCharacter, length)
		result.Distinct, result.Domain = min(result.Distinct, values), min(result.Domain, values)
	}
	result.bound(e, &subject)
	result.within = subject.within
	return result
}

// oneOf describes an expression whose value is always that of one of its arguments, such as the key of a full join.
func oneOf(e *expr.Expr, sides [2][]Column) Column {
	var result Column
	results, allNull, origin := 0.0, 1.0, 1.0
	for i, arg := range e.Args {
		c := Describe(arg, sides)
		origin = max(origin, c.Origin)
		if isCondition := e.Op == expr.Case && i%2 == 0 && i < len(e.Args)-1; isCondition {
			continue
		}
		if arg.Type.Base() != e.Type.Base() && (!arg.Type.Numeric() || !e.Type.Numeric()) {
			c.Spread = Unbounded // its bounds are on another scale
		} else if c.Spread == Stepped {
			c.Spread = spreadOf(e.Type)
		}
		results, allNull = results+1, allNull*c.Nulls
		switch widest := max(result.Width, c.Width); {
		case results == 1:
			result = c
		case arg.Op == expr.Literal && result.Distinct > 0:
			distinct, domain := result.Distinct+1, result.Domain+1 // a constant is most likely a new value
			result.absorb(&c, 1/results)
			result.Distinct, result.Domain, result.Width = distinct, domain, widest
		default:
			result.absorb(&c, 1/results)
			result.Width = widest
		}
	}
	if e.Op != expr.Case {
		result.Nulls = allNull
	}
	if e.Type != field.String {
		result.Width = e.Type.Width()
	}
	if e.Type == field.Bool {
		result.Distinct, result.Domain = 2, 2
	}
	result.Origin, result.nullsCounted, result.unique = origin, false, false
	return result
}

func constant(v field.Value) Column {
	c := Column{Distinct: 1, Domain: 1, Origin: 1, Width: v.Type.Width()}
	if v.Type == field.String {
		c.Width = float64(len(v.Text))
	}
	if at, ok := position(v, v.Type); ok {
		c.Low, c.High, c.Spread = at, at, spreadOf(v.Type)
	}
	if !v.Valid {
		c.Nulls = 1
	}
	return c
}

func textWidth(e *expr.Expr, widest, total float64) float64 {
	if e.Op == expr.Concat || (e.Op == expr.Call && e.Func == expr.ConcatAll) {
		return total
	}
	if length := cutLength(e); length > 0 {
		return min(widest, length)
	}
	return widest
}

// cutLength is the fixed length that an expression cuts a text to, or 0.
func cutLength(e *expr.Expr) float64 {
	cuts := e.Op == expr.Call && (e.Func == expr.Left || e.Func == expr.Right || (e.Func == expr.Substring && len(e.Args) == 3))
	if !cuts {
		return 0
	}
	return max(float64(e.Args[len(e.Args)-1].Value.Int), 0)
}

// bound gives a result the range that follows from its operation, and no more values than that holds.
func (c *Column) bound(e *expr.Expr, subject *Column) {
	if len(e.Args) == 0 {
		return
	}
	last := e.Args[len(e.Args)-1]
	operand, isNumber := position(last.Value, last.Type)
	isNumber = isNumber && last.Op == expr.Literal
	ranged := subject.Spread == Stepped || subject.Spread == Even
	switch {
	case e.Type == field.Bool:
		c.Low, c.High = 0, 1
	case e.Op == expr.Call && e.Func == expr.Year && ranged:
		perYear := daysPerYear
		if last.Type == field.Timestamp {
			perYear *= microsPerDay
		}
		c.Low, c.High = math.Floor(1970+(subject.Low+1)/perYear), math.Floor(1970+subject.High/perYear)
		c.High = max(c.Low, c.High)
	case e.Op == expr.Call && calendarRange(e.Func) > 0:
		c.Low, c.High = 1, calendarRange(e.Func)
	case e.Op == expr.Modulo && isNumber && e.Type.Integer() && operand >= 1:
		c.Low, c.High = 0, operand-1
	case e.Op == expr.Cast && ranged && e.Type.Numeric() && last.Type.Numeric():
		c.Low, c.High = subject.Low, subject.High
	case e.Op == expr.Add && ranged && isNumber:
		c.Low, c.High = subject.Low+operand, subject.High+operand
	case e.Op == expr.Subtract && ranged && isNumber:
		c.Low, c.High = subject.Low-operand, subject.High-operand
	case e.Op == expr.Multiply && ranged && isNumber && operand > 0 && max(-subject.Low, subject.High)*operand < MaxRows:
		c.Low, c.High = subject.Low*operand, subject.High*operand
	default:
		return
	}
	c.Spread = spreadOf(e.Type)
	if c.Spread == Stepped {
		values := c.High - c.Low + 1
		if c.Distinct == 0 && values <= 366 {
			c.Distinct, c.Domain = values, values
		}
		c.Distinct, c.Domain = min(c.Distinct, values), min(c.Domain, values)
	}
}

// calendarRange counts the values of a part of a time that repeats, and is 0 for any other function.
func calendarRange(f expr.Func) float64 {
	switch f {
	case expr.Quarter:
		return 4
	case expr.Month:
		return 12
	case expr.Week:
		return 53
	case expr.Day:
		return 31
	case expr.DayOfWeek, expr.ISODayOfWeek:
		return 7
	case expr.DayOfYear:
		return 366
	case expr.Hour:
		return 24
	case expr.Minute, expr.Second:
		return 60
	default:
		return 0
	}
}
