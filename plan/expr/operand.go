package expr

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
)

// operand reads all that can stand before an infix operator.
func (p *parser) operand() *Expr {
	start := p.token.start
	switch {
	case p.accept("not"):
		return NewNot(p.condition(negation))
	case p.accept("-"):
		return p.build(start, Negate, p.expression(signed))
	case p.accept("+"):
		return p.build(start, Multiply, p.expression(signed), newInteger(1))
	case p.atInterval():
		by := p.interval()
		if !p.accept("+") {
			p.fail(p.since(start), "an interval can only be added to a date or timestamp, or taken from one")
		}
		return p.shift(start, p.expression(addition), by, false)
	}
	e := p.primary()
	for p.accept("::") {
		e = p.bounded(start, p.cast(start, e, p.typeName()))
	}
	return e
}

func (p *parser) primary() *Expr {
	start := p.token.start
	switch kind := p.token.kind; {
	case kind == numberToken:
		return p.number()
	case kind == stringToken:
		return newString(p.advance().text)
	case p.accept("("):
		e := p.expression(lowest)
		p.expect(")")
		return e
	case p.accept("null"):
		return NewLiteral(field.Value{})
	case p.accept("true"):
		return NewBool(true)
	case p.accept("false"):
		return NewBool(false)
	case p.accept("case"):
		return p.cases(start)
	case kind != wordToken && kind != quotedToken:
		p.fail(p.token.span, "expected a value, but found %s", p.token)
	}
	side := p.qualifier()
	name := p.name()
	if side == anySide && name.kind == wordToken {
		if p.accept("(") {
			return p.function(name)
		}
		if t, ok := typeNamed(name.text); ok && p.token.kind == stringToken {
			e, err := castLiteral(newString(p.advance().text), t)
			return p.check(start, e, err)
		}
	}
	return p.field(start, side, name)
}

func (p *parser) field(start, side int, name token) *Expr {
	item, err := p.scope.resolve(side, name.text)
	switch {
	case err == nil:
	case name.kind == wordToken && isKeyword(name.text):
		p.fail(name.span, "expected a value, but found %s", name)
	case name.kind == quotedToken && err.Fix == "":
		err.Fix = "a string takes single quotes"
	}
	p.lastField = item
	return p.check(start, item.Expr, err)
}

func (p *parser) number() *Expr {
	t := p.advance()
	if n, err := strconv.ParseInt(t.text, 10, 64); err == nil {
		return newInteger(n)
	}
	x, _ := strconv.ParseFloat(t.text, 64)
	if digits(t.text) == len(t.text) || math.IsInf(x, 0) {
		p.fail(t.span, "%s is too large a number", t)
	}
	return NewLiteral(field.Value{Type: field.Double, Valid: true, Double: x})
}

func (p *parser) cases(start int) *Expr {
	var subject *Expr
	if !p.at("when") {
		subject = p.expression(lowest)
	}
	var args []*Expr
	for len(args) == 0 || p.at("when") {
		p.expect("when")
		if when := p.token.start; subject != nil {
			args = append(args, p.build(when, Equal, subject, p.expression(lowest)))
		} else {
			args = append(args, p.condition(lowest))
		}
		p.expect("then")
		args = append(args, p.expression(lowest))
	}
	otherwise := NewLiteral(field.Value{})
	if p.accept("else") {
		otherwise = p.expression(lowest)
	}
	p.expect("end")
	return p.build(start, Case, append(args, otherwise)...)
}

// function reads a call, from after its opening parenthesis.
func (p *parser) function(name token) *Expr {
	start := name.start
	switch lower := strings.ToLower(name.text); lower {
	case "cast":
		e := p.expression(lowest)
		p.expect("as")
		t := p.typeName()
		p.expect(")")
		return p.cast(start, e, t)
	case "extract":
		part := p.datePart()
		p.expect("from")
		return p.call(start, part, p.list()...)
	case "date_part", "datepart":
		part := p.datePart()
		p.expect(",")
		return p.call(start, part, p.list()...)
	case "position":
		needle := p.expression(membership)
		p.expect("in")
		return p.call(start, Strpos, append(p.list(), needle)...)
	case "substring", "substr":
		return p.call(start, Substring, p.substringArgs()...)
	case "nullif":
		args := p.exactly(2, name)
		return p.build(start, Case, p.build(start, Equal, args...), NewLiteral(field.Value{}), args[0])
	case "if":
		return p.build(start, Case, p.exactly(3, name)...)
	case "mod":
		return p.build(start, Modulo, p.exactly(2, name)...)
	default:
		return p.call(start, p.functionNamed(name.span, lower), p.list()...)
	}
}

func (p *parser) exactly(count int, name token) []*Expr {
	args := p.list()
	if len(args) != count {
		p.fail(p.since(name.start), "%s takes %d arguments, not %d", name.text, count, len(args))
	}
	return args
}

func (p *parser) functionNamed(at span, name string) Func {
	f, ok := funcNamed(name)
	if ok {
		return f
	}
	if _, reduces := reducers.Parse(name); reduces {
		p.failWith(at, "it must be the whole of an entry in `aggregates`", "%s is an aggregate function", name)
	}
	p.failWith(at, diag.Suggest(name, funcNames()), "there is no function %q", name)
	return f
}

func (p *parser) substringArgs() []*Expr {
	args := []*Expr{p.expression(lowest)}
	switch {
	case p.accept(","):
		return p.list(args...)
	case p.at("for"):
		args = append(args, newInteger(1))
	default:
		p.expect("from")
		args = append(args, p.expression(lowest))
	}
	if p.accept("for") {
		args = append(args, p.expression(lowest))
	}
	p.expect(")")
	return args
}

func (p *parser) datePart() Func {
	name := strings.ToLower(p.token.text)
	f, ok := funcNamed(name)
	if !ok {
		f, ok = funcNamed(strings.TrimSuffix(name, "s"))
	}
	if !ok || !f.Extracts() {
		p.failWith(p.token.span, "use one of "+strings.Join(funcNames()[Year:Epoch+1], ", "), "%s is not a part of a date", p.token)
	}
	p.advance()
	return f
}

// typeNames holds each type's names. The first is the one printed.
var typeNames = [...][]string{
	field.Bool: {"BOOLEAN", "BOOL"}, field.Int: {"INTEGER", "INT", "INT4"}, field.Long: {"BIGINT", "LONG", "INT8"},
	field.Double: {"DOUBLE", "FLOAT8"}, field.Date: {"DATE"}, field.Timestamp: {"TIMESTAMP", "DATETIME"},
	field.String: {"VARCHAR", "STRING", "TEXT"},
}

func typeNamed(name string) (field.Type, bool) {
	for t, names := range typeNames {
		if slices.Contains(names, strings.ToUpper(name)) {
			return field.Type(t), true
		}
	}
	return field.Null, false
}

func (p *parser) typeName() field.Type {
	t, ok := typeNamed(p.token.text)
	if !ok || p.token.kind != wordToken {
		p.failWith(p.token.span, "use one of "+strings.Join(field.TypeNames(), ", "), "expected a type, but found %s", p.token)
	}
	p.advance()
	if t == field.Double {
		p.accept("precision")
	}
	return t
}

func (p *parser) cast(start int, e *Expr, to field.Type) *Expr {
	if !castable(e.Type, to) {
		p.fail(p.since(start), "%s cannot be cast to %s", aType(e.Type), aType(to))
	}
	return NewCast(e, to)
}

// isKeyword reports whether a name must be quoted. It includes words that only other SQL dialects reserve.
func isKeyword(name string) bool {
	switch strings.ToLower(name) {
	case "and", "or", "not", "between", "in", "like", "ilike", "escape", "is", "null", "true", "false", "case", "when",
		"then", "else", "end", "as", "from", "for", "distinct", "interval", "select":
		return true
	default:
		return false
	}
}
