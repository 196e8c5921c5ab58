package expr

import (
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan/field"
)

// unit is a length of time: some months, or some microseconds.
type unit struct {
	name           string
	months, micros int64
}

const (
	microsPerSecond = 1_000_000
	microsPerHour   = 3600 * microsPerSecond
	microsPerDay    = 24 * microsPerHour
)

var units = [...]unit{
	{"year", 12, 0}, {"quarter", 3, 0}, {"month", 1, 0}, {"week", 0, 7 * microsPerDay}, {"day", 0, microsPerDay},
	{"hour", 0, microsPerHour}, {"minute", 0, 60 * microsPerSecond}, {"second", 0, microsPerSecond},
	{"millisecond", 0, 1000}, {"microsecond", 0, 1},
}

const unitsFix = "use year, quarter, month, week, day, hour, minute, second, millisecond or microsecond"

func unitNamed(name string) (unit, bool) {
	for _, u := range units {
		if strings.EqualFold(name, u.name) || strings.EqualFold(name, u.name+"s") {
			return u, true
		}
	}
	return unit{}, false
}

// step is one part of an interval. No field has such a type, so it lives only until it is added to a time.
type step struct {
	count *Expr
	unit  unit
}

// atInterval tells the keyword from a field of that name.
func (p *parser) atInterval() bool {
	if !p.at("interval") {
		return false
	}
	ahead := p.lexer
	ahead.advance()
	return ahead.token.kind == stringToken || ahead.token.kind == numberToken || ahead.at("(")
}

// interval reads INTERVAL 3 DAY, INTERVAL '3' DAY, INTERVAL (n) DAY or INTERVAL '1 year 3 days'.
func (p *parser) interval() []step {
	p.expect("interval")
	var count *Expr
	if text := p.token; text.kind == stringToken {
		p.advance()
		words := strings.Fields(text.text)
		if len(words) != 1 {
			return p.spelledInterval(text.span, words)
		}
		count = newInteger(p.wholeNumber(text.span, words[0]))
	} else {
		count = p.primary()
	}
	u := p.unit(p.token.span, p.token.text)
	p.advance()
	return []step{{count, u}}
}

// spelledInterval puts the months first, which is the order that they are added in.
func (p *parser) spelledInterval(at span, words []string) []step {
	if len(words) == 0 || len(words)%2 == 1 {
		p.fail(at, "expected an interval such as '1 year 3 days'")
	}
	var steps []step
	var months int64
	for i := 0; i < len(words); i += 2 {
		count, u := p.wholeNumber(at, words[i]), p.unit(at, words[i+1])
		if u.months > 0 && len(words) > 2 {
			months += count * u.months
		} else {
			steps = append(steps, step{newInteger(count), u})
		}
	}
	if months != 0 || len(steps) == 0 {
		steps = append([]step{{newInteger(months), unit{name: "month"}}}, steps...)
	}
	return steps
}

func (p *parser) wholeNumber(at span, text string) int64 {
	n, err := strconv.ParseInt(text, 10, 32)
	if err != nil {
		p.fail(at, "an interval needs a whole number below 2147483648, not %q", text)
	}
	return n
}

func (p *parser) unit(at span, name string) unit {
	u, ok := unitNamed(name)
	if !ok {
		p.failWith(at, unitsFix, "expected a unit of time")
	}
	return u
}

func (p *parser) shift(start int, e *Expr, by []step, back bool) *Expr {
	for _, s := range by {
		if !widens(e.Type, field.Timestamp) && !isText(e) {
			p.fail(p.since(start), "an interval cannot be added to %s", aType(e.Type))
		}
		if !widens(s.count.Type, field.Long) {
			p.fail(p.since(start), "an interval needs a whole number, not %s", aType(s.count.Type))
		}
		if back {
			s.count = New(Negate, s.count)
		}
		e = p.call(start, AddInterval, newString(s.unit.name), s.count, e)
	}
	return e
}
