package expr

import (
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/field"
)

// Parse reads an expression that yields a field, so a bare NULL is an int. An error is an *Error.
func Parse(text string, scope Scope) (*Expr, error) { return parseAll(text, scope, (*parser).value) }

// ParseCondition reads an expression that must be a bool.
func ParseCondition(text string, scope Scope) (*Expr, error) {
	return parseAll(text, scope, func(p *parser) *Expr { return NewCast(p.condition(lowest), field.Bool) })
}

// ParseItems reads an entry of a select list: a name, `expression AS name`, `*`, `left.*` or `right.*`.
func ParseItems(text string, scope Scope) ([]Item, error) {
	return parseAll(text, scope, (*parser).items)
}

// parser is a Pratt parser that types each node as it builds it.
type parser struct {
	lexer
	scope   Scope
	nesting int
	// lastField is the field that was named last.
	lastField Item
}

func parseAll[T any](text string, scope Scope, parse func(*parser) T) (result T, err error) {
	defer catch(&err)
	p := &parser{lexer: lexer{text: text}, scope: scope}
	p.advance()
	parsed := parse(p)
	if p.token.kind != endToken {
		p.fail(p.token.span, "expected an operator or the end, but found %s", p.token)
	}
	return parsed, nil
}

func (p *parser) items() []Item {
	if p.accept("*") {
		return p.scope.Star()
	}
	before := p.lexer
	if side := p.qualifier(); side != anySide && p.accept("*") {
		return p.scope.fieldsOf(side)
	}
	p.lexer = before
	e := p.value()
	named := p.accept("as")
	if named {
		p.lastField = Item{p.name().text, e}
	}
	switch {
	case p.at(","):
		p.failWith(p.token.span, "write a list in brackets, as in [a, b]", "an entry of a select is one output")
	case !named && p.token.kind == wordToken:
		p.failWith(p.token.span, "put AS before an output's name", "expected an operator or AS, but found %s", p.token)
	}
	if e != p.lastField.Expr && p.token.kind == endToken {
		p.failWith(p.since(before.token.start), "add AS and a name", "this output has no name")
	}
	return []Item{p.lastField}
}

func (p *parser) value() *Expr {
	e := p.expression(lowest)
	if e.Type == field.Null {
		return NewCast(e, field.Int)
	}
	return e
}

func (p *parser) condition(above precedence) *Expr {
	start := p.token.start
	return p.asCondition(start, p.expression(above))
}

func (p *parser) asCondition(start int, e *Expr) *Expr {
	if !widens(e.Type, field.Bool) {
		p.fail(p.since(start), "expected a condition, but this is %s", aType(e.Type))
	}
	return e
}

// precedence orders the operators from the loosest to the tightest.
type precedence uint8

const (
	lowest precedence = iota
	disjunction
	conjunction
	negation
	nullTest
	comparison
	membership
	concatenation
	addition
	multiplication
	signed
	atom
)

var operators = [...]struct {
	symbol string
	binds  precedence
}{
	Column: {"", atom}, Literal: {"", atom}, Case: {"CASE", atom}, Cast: {"CAST", atom}, Call: {"", atom},
	Or: {"OR", disjunction}, And: {"AND", conjunction}, Not: {"NOT", negation}, IsNull: {"IS", nullTest},
	Equal: {"=", comparison}, NotEqual: {"<>", comparison}, Less: {"<", comparison}, LessEqual: {"<=", comparison},
	Greater: {">", comparison}, GreaterEqual: {">=", comparison}, In: {"IN", membership}, Like: {"LIKE", membership},
	Concat: {"||", concatenation}, Add: {"+", addition}, Subtract: {"-", addition},
	Multiply: {"*", multiplication}, Divide: {"/", multiplication}, Modulo: {"%", multiplication}, Negate: {"-", signed},
}

// infix returns the operator that the next token begins, or Column. In stands for all of its precedence.
func (p *parser) infix() Op {
	switch {
	case p.at("!="):
		return NotEqual
	case p.at("=="):
		return Equal
	case p.at("not"), p.at("between"), p.at("like"), p.at("ilike"):
		return In
	}
	for op := And; op <= Concat; op++ {
		if p.at(operators[op].symbol) {
			return op
		}
	}
	return Column
}

// expression reads operators that bind more tightly than above.
func (p *parser) expression(above precedence) *Expr {
	start := p.token.start
	// Printing spends up to two calls on a level: one on the operand, and one on its parentheses.
	if p.nesting++; p.nesting > 2*MaxDepth+2 {
		p.tooDeep(p.token.span)
	}
	left := p.operand()
	for op := p.infix(); op != Column && operators[op].binds > above; op = p.infix() {
		left = p.bounded(start, p.operation(start, op, left))
	}
	p.nesting--
	return p.bounded(start, left)
}

func (p *parser) tooDeep(at span) {
	p.failWith(at, "compute a part of it in a map before", "the expression nests more than %d levels deep", MaxDepth)
}

// bounded also refuses nested shorthands such as BETWEEN, each of which doubles the size.
func (p *parser) bounded(start int, e *Expr) *Expr {
	if e.Depth() > MaxDepth || e.Size() > 1<<16+16*len(p.text) {
		p.tooDeep(p.since(start))
	}
	return e
}

func (p *parser) operation(start int, op Op, left *Expr) *Expr {
	binds := operators[op].binds
	switch op {
	case And, Or:
		args := []*Expr{p.asCondition(start, left)}
		for p.accept(operators[op].symbol) {
			args = append(args, p.condition(binds))
		}
		return connect(op, args)
	case IsNull:
		return p.test(start, left)
	case In:
		if p.accept("not") {
			return NewNot(p.membership(start, left))
		}
		return p.membership(start, left)
	}
	p.advance()
	if binds == addition && p.atInterval() {
		return p.shift(start, left, p.interval(), op == Subtract)
	}
	e := p.build(start, op, left, p.expression(binds))
	if op.Compares() && p.infix().Compares() {
		p.failWith(p.token.span, "join them with AND, or use BETWEEN", "comparisons cannot be chained")
	}
	return e
}

// build types an operation on what has been read since start.
func (p *parser) build(start int, op Op, args ...*Expr) *Expr {
	e, err := typed(op, args)
	return p.check(start, e, err)
}

func (p *parser) call(start int, f Func, args ...*Expr) *Expr {
	e, err := typedCall(f, args)
	return p.check(start, e, err)
}

func (p *parser) check(start int, e *Expr, err *Error) *Expr {
	if err != nil {
		p.raise(p.since(start), err)
	}
	return e
}

// test reads IS [NOT] NULL, TRUE, FALSE or DISTINCT FROM.
func (p *parser) test(start int, left *Expr) *Expr {
	p.expect("is")
	negated := p.accept("not")
	var e *Expr
	switch {
	case p.accept("true"):
		e = NewCall(Coalesce, p.asCondition(start, left), NewBool(false))
	case p.accept("false"):
		e = NewCall(Coalesce, NewNot(p.asCondition(start, left)), NewBool(false))
	case p.accept("distinct"):
		p.expect("from")
		right := p.expression(nullTest)
		e = NewCall(Coalesce, p.build(start, NotEqual, left, right), New(NotEqual, New(IsNull, left), New(IsNull, right)))
	default:
		p.expect("null")
		e = New(IsNull, left)
	}
	if negated {
		return NewNot(e)
	}
	return e
}

func (p *parser) membership(start int, left *Expr) *Expr {
	switch {
	case p.accept("in"):
		p.expect("(")
		return p.build(start, In, p.list(left)...)
	case p.accept("between"):
		low := p.build(start, GreaterEqual, left, p.expression(membership))
		p.expect("and")
		return NewAnd(low, p.build(start, LessEqual, left, p.expression(membership)))
	case p.accept("like"):
		return p.like(start, left)
	case p.accept("ilike"):
		args := slices.Clone(p.like(start, left).Args)
		args[0], args[1] = NewCall(Lower, args[0]), NewCall(Lower, args[1])
		return New(Like, args...)
	}
	p.fail(p.token.span, "expected IN, BETWEEN or LIKE, but found %s", p.token)
	return nil
}

func (p *parser) like(start int, text *Expr) *Expr {
	args := []*Expr{text, p.expression(membership)}
	if p.accept("escape") {
		if p.token.kind != stringToken || len([]rune(p.token.text)) != 1 {
			p.fail(p.token.span, "expected one character in quotes, but found %s", p.token)
		}
		args = append(args, newString(p.advance().text))
	}
	return p.build(start, Like, args...)
}

// list appends expressions, up to a closing parenthesis.
func (p *parser) list(args ...*Expr) []*Expr {
	for more := true; more; more = p.accept(",") {
		args = append(args, p.expression(lowest))
	}
	p.expect(")")
	return args
}

func (p *parser) name() token {
	if (p.token.kind != wordToken && p.token.kind != quotedToken) || p.token.text == "" {
		p.fail(p.token.span, "expected a name, but found %s", p.token)
	}
	return p.advance()
}

// qualifier reads `left.` or `right.`, if that is next.
func (p *parser) qualifier() int {
	name := p.token
	if name.kind != wordToken || !strings.HasPrefix(p.text[name.end:], ".") {
		return anySide
	}
	side := slices.IndexFunc(sideNames[:], p.at)
	switch {
	case !p.scope.Pair:
		p.failWith(name.span, "write the field's name alone, in double quotes if it holds a dot", "this operator has only one input")
	case side < 0:
		p.failWith(name.span, "write left or right", "%s is not a side", name)
	case side == 1 && p.scope.LeftOnly:
		p.fail(name.span, rightIsHidden)
	}
	p.advance()
	p.expect(".")
	return side
}
