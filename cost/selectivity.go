package cost

import (
	"math"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/synopsis"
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
	v := s.judge(condition, nil)
	return v.share, v.known
}

// selectivity estimates conditions.
type selectivity struct {
	sides [2][]Column
	// assumed notes that a rule of thumb was needed.
	assumed bool
	// guessing leaves synopses aside. Otherwise filters holds what was measured on them.
	guessing bool
	filters  []synopsis.Filter
}

// A verdict is what a condition is expected to keep.
type verdict struct {
	share float64
	// counted is the factor in share that needs no assumption about how values are spread, and chance how far off that may be.
	counted float64
	chance  doubt
	// known says that no rule of thumb went into share.
	known bool
}

// judge estimates a whole condition. It tells tested, if any, of each part that picks among one column's values.
func (s *selectivity) judge(condition *expr.Expr, tested func(test)) verdict {
	var c conjunction
	s.conjoin(&c, condition.Conjuncts(), tested)
	return verdict{c.result(), c.counted * c.measured, c.doubt, !s.assumed}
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

// maxSpans and maxSubjectDepth bound the search for conditions on the same subject.
const maxSpans, maxSubjectDepth = 16, 4

// A conjunction gathers the shares of conditions that must all hold.
type conjunction struct {
	product, smallest, counted float64
	// measured is the share of those that synopses tell, which the other figures leave out.
	measured float64
	doubt    doubt
	// origin is the most rows that a tested column began with.
	origin float64
	// notNull holds the first few subjects whose nulls a condition has dropped already.
	notNull [maxSpans]*expr.Expr
	terms   int
}

// result takes the conditions as independent, unless that leaves next to no row. People seldom ask for
// combinations that do not occur, so such conditions are more likely related, as a city is to its postcode.
// The rows are then the geometric mean of one row and of those that the strictest condition keeps alone.
func (c *conjunction) result() float64 {
	if c.terms < 2 || c.origin < 1 || c.product == 0 {
		return c.measured * c.product
	}
	return c.measured * max(c.product, min(math.Sqrt(c.smallest/c.origin), c.smallest))
}

// conjoin adds conditions to an empty conjunction. Bounds on one subject make one span.
func (s *selectivity) conjoin(c *conjunction, conditions []*expr.Expr, tested func(test)) {
	c.product, c.smallest, c.counted, c.measured = 1, 1, 1, 1
	spans := make([]span, 0, maxSpans)
	for _, condition := range s.measure(c, conditions, tested) {
		bound, bounds := spanOf(condition)
		same := slices.IndexFunc(spans, func(other span) bool { return bounds && other.subject.Equal(bound.subject) })
		switch {
		case same >= 0:
			spans[same].low, spans[same].high = max(spans[same].low, bound.low), min(spans[same].high, bound.high)
		case bounds && len(spans) < maxSpans:
			spans = append(spans, bound)
		default:
			s.include(c, test{share: s.one(condition), span: everything(subjectOf(condition)), condition: condition}, tested)
		}
	}
	for _, bound := range spans {
		s.include(c, test{share: s.within(bound), span: bound}, tested)
	}
}

// include adds one condition's share to a conjunction.
func (s *selectivity) include(c *conjunction, t test, tested func(test)) {
	if subject := t.span.subject; subject != nil {
		column := Describe(subject, s.sides)
		c.origin, s.assumed = max(c.origin, column.Origin), s.assumed || column.assumed
		if keepsNulls := t.condition != nil && t.condition.Op == expr.IsNull; !keepsNulls && column.Nulls > 0 && c.dropsNulls(subject) {
			t.share = min(t.share/max(1-column.Nulls, 1e-9), 1)
		}
		if t.counted(&column) {
			c.counted *= t.share
		}
		if tested != nil && subject.Op == expr.Column {
			t.col = subject.Col
			tested(t)
		}
	}
	c.product, c.smallest, c.terms = c.product*t.share, min(c.smallest, t.share), c.terms+1
}

// dropsNulls notes that a condition drops a subject's nulls, and reports whether an earlier one has.
func (c *conjunction) dropsNulls(subject *expr.Expr) (again bool) {
	for i, earlier := range c.notNull {
		if earlier == nil {
			c.notNull[i] = subject
			return false
		}
		if earlier.Equal(subject) {
			return true
		}
	}
	return false
}

// counted reports whether statistics settle a test however skewed the data is: it asks only for nulls, or
// picks values that each stand in one row.
func (t test) counted(c *Column) bool {
	condition := t.condition
	if condition != nil && condition.Op == expr.Not {
		condition = condition.Args[0]
	}
	switch {
	case condition != nil && condition.Op == expr.IsNull:
		return c.nullsCounted
	case t.share == 0 || !c.unique:
		return false
	case condition == nil:
		return c.Spread == Stepped && c.High-c.Low < 2*c.Distinct
	default:
		return condition.Op == expr.Equal || condition.Op == expr.In
	}
}

// subjectOf returns what a condition tests against constants or for null, or nil.
func subjectOf(e *expr.Expr) *expr.Expr {
	if e.Op == expr.Not {
		e = e.Args[0]
	}
	if (e.Op == expr.Or || e.Op == expr.And) && e.Depth() <= maxSubjectDepth {
		first := subjectOf(e.Args[0])
		other := func(arg *expr.Expr) bool {
			own := subjectOf(arg)
			return arg.Op == expr.IsNull || own == nil || !first.Equal(own)
		}
		if first == nil || slices.ContainsFunc(e.Args, other) {
			return nil
		}
		return first
	}
	varies := func(arg *expr.Expr) bool { return arg.Op != expr.Literal }
	tests := e.Op.Compares() || e.Op == expr.In || e.Op == expr.Like || e.Op == expr.IsNull
	if tests && !slices.ContainsFunc(e.Args[1:], varies) {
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
		if bound.subject.Type.Integer() && c.looksLikeCounts() {
			// Either the values thin out from the low end, or they are evenly spaced: the mean of both is never far below the truth.
			share = (share + math.Log((high-c.Low+2)/(low-c.Low+1))/math.Log(c.High-c.Low+2)) / 2
		}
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
		var c conjunction
		s.conjoin(&c, e.Args, nil)
		return c.result()
	case expr.Or:
		return s.either(e.Args)
	case expr.Not:
		decided := 1.0
		if subject := subjectOf(e); subject != nil && e.Args[0].Op != expr.IsNull {
			decided -= Describe(subject, s.sides).Nulls
		}
		return max(decided-s.one(e.Args[0]), 0)
	case expr.IsNull:
		if c := Describe(e.Args[0], s.sides); c.padded {
			return s.assume(max(c.Nulls, leastUnmatched)) // it asks for the rows without a partner, so there are some
		} else if c.Nulls > 0 || c.nullsCounted {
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
		return min(share, 1-Describe(e.Args[0], s.sides).Nulls)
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
		var c conjunction
		s.conjoin(&c, condition.Conjuncts(), nil)
		share := c.result()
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
	case left.stated != nil && b.Value.Valid:
		return left.shareOf(b.Value)
	case left.Distinct > 0:
		return present / left.Distinct
	default:
		return s.assume(present * equalKeeps)
	}
}

// shareOf is the share of rows with a value, by the frequent values. The others share evenly what those leave.
func (c *Column) shareOf(value field.Value) float64 {
	rest, least := 1-c.Nulls, 1.0
	for _, f := range c.stated.Frequent {
		own, _ := position(f.Value, f.Value.Type)
		if at, _ := position(value, f.Value.Type); at == own && f.Value.Text == value.Text {
			return f.Share
		}
		rest, least = rest-f.Share, min(least, f.Share)
	}
	others := c.stated.Distinct.Or(1/equalKeeps) - float64(len(c.stated.Frequent))
	return min(max(rest, 0)/max(others, 1), least)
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
