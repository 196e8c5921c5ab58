package cost

import (
	"math"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// The shares of rows that conditions are supposed to keep where statistics do not tell.
const (
	equalKeeps = 0.1
	boundKeeps = 1.0 / 3
	likeKeeps  = 0.1
	nullKeeps  = 0.05
	otherKeeps = 0.5
)

// Selectivity is the share of rows that meet a condition, and whether statistics tell it.
func Selectivity(condition *expr.Expr, sides [2][]Column) (share float64, known bool) {
	s := selectivity{sides: sides}
	return s.all(condition.Conjuncts(), nil), !s.assumed
}

// narrow is Selectivity for a filter. It also changes the columns to describe the rows that are kept.
func narrow(condition *expr.Expr, columns []Column, rows float64) (share float64, known bool) {
	type test struct {
		col   field.Col
		share float64
		span  span
	}
	tests := make([]test, 0, 8)
	s := selectivity{sides: [2][]Column{columns}}
	share = s.all(condition.Conjuncts(), func(col field.Col, share float64, bound span) { tests = append(tests, test{col, share, bound}) })
	own := slices.Repeat([]float64{1}, len(columns))
	for _, t := range tests {
		c := &columns[t.col]
		if values := min(t.share/max(1-c.Nulls, 1e-9), 1); c.Distinct > 0 {
			c.Distinct, c.Domain = max(c.Distinct*values, 1), max(c.Domain*values, 1)
		}
		if low, high := max(c.Low, t.span.low), min(c.High, t.span.high); c.Spread != Tailed && low <= high {
			c.Low, c.High = low, high
		}
		c.Nulls = 0
		own[t.col] *= t.share
	}
	for c := range columns {
		if own[c] > 0 {
			columns[c] = columns[c].Thinned(rows*own[c], share/own[c])
		}
	}
	capDistinct(columns, rows*share)
	return share, !s.assumed
}

// selectivity estimates conditions, and notes whether it needed a rule of thumb.
type selectivity struct {
	sides   [2][]Column
	assumed bool
}

func (s *selectivity) assume(share float64) float64 {
	s.assumed = true
	return share
}

// span is the stretch of a subject's values that comparisons with constants leave.
type span struct {
	subject   *expr.Expr
	low, high float64
}

func everything(subject *expr.Expr) span { return span{subject, math.Inf(-1), math.Inf(1)} }

// maxSpans bounds the search for bounds on the same subject.
const maxSpans = 16

// all estimates conditions that are independent, but for bounds on one subject, which make one span.
// It tells tested, if any, of each condition that picks among one column's values.
func (s *selectivity) all(conditions []*expr.Expr, tested func(field.Col, float64, span)) float64 {
	share := 1.0
	keep := func(bound span, kept float64) {
		share *= kept
		if tested != nil && bound.subject != nil && bound.subject.Op == expr.Column {
			tested(bound.subject.Col, kept, bound)
		}
	}
	spans := make([]span, 0, maxSpans)
	for _, condition := range conditions {
		bound, bounds := spanOf(condition)
		same := slices.IndexFunc(spans, func(other span) bool { return bounds && other.subject.Equal(bound.subject) })
		switch {
		case same >= 0:
			spans[same].low, spans[same].high = max(spans[same].low, bound.low), min(spans[same].high, bound.high)
		case bounds && len(spans) < maxSpans:
			spans = append(spans, bound)
		default:
			keep(everything(subjectOf(condition)), s.one(condition))
		}
	}
	for _, bound := range spans {
		keep(bound, s.within(bound))
	}
	return share
}

// subjectOf returns what a condition tests against constants, or nil.
func subjectOf(e *expr.Expr) *expr.Expr {
	if e.Op == expr.Not {
		e = e.Args[0]
	}
	varies := func(arg *expr.Expr) bool { return arg.Op != expr.Literal }
	if (e.Op.Compares() || e.Op == expr.In || e.Op == expr.Like) && !slices.ContainsFunc(e.Args[1:], varies) {
		return e.Args[0]
	}
	return nil
}

// spanOf reads a condition as a bound on something that varies.
func spanOf(e *expr.Expr) (span, bool) {
	op := e.Op
	if !op.Compares() || op == expr.Equal || op == expr.NotEqual {
		return span{}, false
	}
	subject, limit := e.Args[0], e.Args[1]
	if subject.Op == expr.Literal {
		subject, limit, op = limit, subject, op.Mirrored()
	}
	at, ok := position(limit.Value, subject.Type)
	if !ok || limit.Op != expr.Literal {
		return span{}, false
	}
	bound := everything(subject)
	switch stepped := spreadOf(subject.Type) == Stepped; {
	case stepped && op == expr.Less:
		bound.high = math.Ceil(at) - 1
	case stepped && op == expr.Greater:
		bound.low = math.Floor(at) + 1
	case op == expr.Less || op == expr.LessEqual:
		bound.high = at
	default:
		bound.low = at
	}
	return bound, true
}

func (s *selectivity) within(bound span) float64 {
	c := Describe(bound.subject, s.sides)
	low, high := max(bound.low, c.Low), min(bound.high, c.High)
	var share float64
	switch {
	case c.Spread == Unbounded && (math.IsInf(bound.low, 0) || math.IsInf(bound.high, 0)):
		share = s.assume(boundKeeps)
	case c.Spread == Unbounded:
		share = s.assume(boundKeeps * boundKeeps)
	case c.Spread == Tailed:
		beyond := func(at float64) float64 { return math.Exp(-max(at-c.Low, 0) / max(c.High-c.Low, 1e-9)) }
		share = s.assume(max(beyond(bound.low)-beyond(bound.high), 0.01))
	case high < low:
	case c.Spread == Stepped:
		share = (high - low + 1) / (c.High - c.Low + 1)
	case c.High == c.Low:
		share = 1
	default:
		share = (high - low) / (c.High - c.Low)
		if c.Distinct > 0 { // the values at both ends count
			share += (1 - share) / c.Distinct
		}
	}
	return min(share, 1) * (1 - c.Nulls)
}

func (s *selectivity) one(e *expr.Expr) float64 {
	switch e.Op {
	case expr.Literal:
		return float64(e.Value.Int)
	case expr.And:
		return s.all(e.Args, nil)
	case expr.Or:
		return s.either(e.Args)
	case expr.Not:
		decided := 1.0
		if subject := subjectOf(e); subject != nil {
			decided -= Describe(subject, s.sides).Nulls
		}
		return max(decided-s.one(e.Args[0]), 0)
	case expr.IsNull:
		if c := Describe(e.Args[0], s.sides); c.Nulls > 0 {
			return c.Nulls
		}
		return s.assume(nullKeeps)
	case expr.Equal:
		return s.equal(e.Args[0], e.Args[1])
	case expr.NotEqual:
		return max(1-Describe(e.Args[0], s.sides).Nulls-s.equal(e.Args[0], e.Args[1]), 0)
	case expr.In:
		share := 0.0
		for _, item := range e.Args[1:] {
			share += s.equal(e.Args[0], item)
		}
		return min(share, 1)
	case expr.Like:
		return s.like(e.Args[0], e.Args[1])
	default:
		if bound, bounds := spanOf(e); bounds {
			return s.within(bound)
		}
		return s.assume(otherKeeps)
	}
}

// either takes conditions as independent, but for equalities on one subject, which exclude each other.
func (s *selectivity) either(conditions []*expr.Expr) float64 {
	first := subjectOf(conditions[0])
	sum, missed, exclusive := 0.0, 1.0, first != nil
	for _, condition := range conditions {
		share := s.one(condition)
		sum, missed = sum+share, missed*(1-share)
		exclusive = exclusive && condition.Op == expr.Equal && first.Equal(subjectOf(condition))
	}
	if exclusive {
		return min(sum, 1)
	}
	return 1 - missed
}

func (s *selectivity) equal(a, b *expr.Expr) float64 {
	if a.Op == expr.Literal {
		a, b = b, a
	}
	left, right := Describe(a, s.sides), Describe(b, s.sides)
	present := (1 - left.Nulls) * (1 - right.Nulls)
	if a.Equal(b) {
		return 1 - left.Nulls
	}
	if b.Op != expr.Literal {
		if domain := max(left.Domain, right.Domain); domain > 0 {
			return present / domain
		}
		return s.assume(present * equalKeeps)
	}
	at, _ := position(b.Value, a.Type)
	switch ranged := left.Spread == Stepped || left.Spread == Even; {
	case ranged && (at < left.Low || at > left.High):
		return 0
	case left.Distinct > 0:
		return present / left.Distinct
	default:
		return s.assume(present * equalKeeps)
	}
}

// like supposes that each piece of text between wildcards is as rare as the next.
func (s *selectivity) like(text, pattern *expr.Expr) float64 {
	if pattern.Op == expr.Literal && !strings.ContainsAny(pattern.Value.Text, "%_") {
		return s.equal(text, pattern)
	}
	c, share := Describe(text, s.sides), likeKeeps
	if pattern.Op == expr.Literal {
		pieces := len(strings.FieldsFunc(pattern.Value.Text, func(r rune) bool { return r == '%' }))
		share = math.Pow(likeKeeps, float64(min(pieces, 2)))
	}
	if c.Distinct > 0 {
		share = max(share, 1/c.Distinct)
	}
	return s.assume(share * (1 - c.Nulls))
}
