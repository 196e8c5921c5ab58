package syntax

// precedence orders the operators from the loosest to the tightest, as DuckDB does.
type precedence uint8

const (
	lowest precedence = iota
	disjunction
	conjunction
	negation
	nullTest
	comparison
	membership
	otherOperator
	addition
	multiplication
	exponentiation
	timeZone
	signed
)

// expression reads an expression. It stops before the first token that cannot continue it.
func (p *parser) expression() *Expr { return p.expressionAbove(lowest) }

// expressions reads one or more expressions, with commas between them.
func (p *parser) expressions() []*Expr {
	mark := len(p.pending)
	p.pushExpressions()
	list := cut(&p.lists, len(p.pending)-mark)
	copy(list, p.popSince(mark))
	return list
}

func (p *parser) pushExpressions() {
	for more := true; more; more = p.continuesList() {
		p.push(p.expression())
	}
}

// expressionAbove reads operators that bind more tightly than above.
func (p *parser) expressionAbove(above precedence) *Expr {
	start := p.token.Start
	p.descend()
	left := p.operand()
	for left.Kind != Star {
		binds, op := p.infix()
		if binds <= above {
			break
		}
		left = p.operation(start, left, binds, op)
	}
	p.ascend()
	return left
}

// noOperator stands for an infix form that is not a Binary.
const noOperator = ^Operator(0)

// infix returns how tightly the next token binds the operand before it, which is lowest where it does not.
func (l *lexer) infix() (precedence, Operator) {
	switch l.token.word {
	case "or":
		return disjunction, noOperator
	case "and":
		return conjunction, noOperator
	case "is", "isnull", "notnull":
		return nullTest, noOperator
	case "=", "==":
		return comparison, Equal
	case "<>", "!=":
		return comparison, NotEqual
	case "<":
		return comparison, Less
	case "<=":
		return comparison, LessEqual
	case ">":
		return comparison, Greater
	case ">=":
		return comparison, GreaterEqual
	case "not", "in", "between", "like", "ilike", "similar", "glob":
		return membership, noOperator
	case "||":
		return otherOperator, Concat
	case "&":
		return otherOperator, BitAnd
	case "|":
		return otherOperator, BitOr
	case "<<":
		return otherOperator, ShiftLeft
	case ">>":
		return otherOperator, ShiftRight
	case "~", "!~", "~~", "!~~", "~~*", "!~~*", "^@", "->", "->>":
		return otherOperator, noOperator
	case "+":
		return addition, Plus
	case "-":
		return addition, Minus
	case "*":
		return multiplication, Times
	case "/":
		return multiplication, Divide
	case "//":
		return multiplication, IntegerDivide
	case "%":
		return multiplication, Modulo
	case "**", "^":
		return exponentiation, Power
	case "at":
		if l.peek().word == "time" {
			return timeZone, noOperator
		}
	case "collate":
		l.fail(l.token.Span, "COLLATE is not supported")
	}
	return lowest, noOperator
}

func (p *parser) operation(start int32, left *Expr, binds precedence, op Operator) *Expr {
	switch {
	case op != noOperator:
		return p.binary(start, left, binds, op)
	case binds == disjunction:
		return p.connective(Or, start, left, binds)
	case binds == conjunction:
		return p.connective(And, start, left, binds)
	case binds == nullTest:
		return p.test(start, left)
	case binds == membership:
		return p.membership(start, left)
	case binds == otherOperator:
		return p.matchOperator(start, left)
	default:
		p.expect("at")
		p.expect("time")
		p.expect("zone")
		return p.callOf("timezone", start, p.expressionAbove(timeZone), left)
	}
}

func (p *parser) binary(start int32, left *Expr, binds precedence, op Operator) *Expr {
	p.advance()
	if op.Compares() && (p.at("any") || p.at("some") || p.at("all")) && p.peek().word == "(" {
		return p.quantified(start, left, op)
	}
	e := p.node(Binary, start, left, p.expressionAbove(binds))
	e.Op = op
	if op.Compares() {
		if next, _ := p.infix(); next == comparison {
			p.failWith(p.token.Span, "join them with AND", "comparisons cannot be chained")
		}
	}
	return e
}

func (p *parser) quantified(start int32, left *Expr, op Operator) *Expr {
	kind := Any
	if p.at("all") {
		kind = All
	}
	p.advance()
	e := p.subquery(kind, start, left)
	e.Op = op
	return e
}

func (p *parser) connective(kind Kind, start int32, first *Expr, binds precedence) *Expr {
	mark, word := len(p.pending), p.token.word
	p.push(first)
	for p.accept(word) {
		p.push(p.expressionAbove(binds))
	}
	return p.node(kind, start, p.popSince(mark)...)
}

func negated(e *Expr, not bool) *Expr {
	e.Negated = not
	return e
}

// test reads ISNULL, NOTNULL, or IS [NOT] NULL, UNKNOWN, TRUE, FALSE or DISTINCT FROM.
func (p *parser) test(start int32, left *Expr) *Expr {
	word := p.token.word
	p.advance()
	if word != "is" {
		return negated(p.node(IsNull, start, left), word == "notnull")
	}
	not := p.accept("not")
	switch {
	case p.accept("true"):
		return negated(p.node(IsTrue, start, left), not)
	case p.accept("false"):
		return negated(p.node(IsFalse, start, left), not)
	case p.accept("distinct"):
		p.expect("from")
		return negated(p.node(IsDistinct, start, left, p.expressionAbove(nullTest)), not)
	case !p.accept("unknown"):
		p.expect("null")
	}
	return negated(p.node(IsNull, start, left), not)
}

func (p *parser) membership(start int32, left *Expr) *Expr {
	not := p.accept("not")
	switch {
	case p.accept("in"):
		return p.in(start, left, not)
	case p.accept("between"):
		low := p.expressionAbove(membership)
		p.expect("and")
		return negated(p.node(Between, start, left, low, p.expressionAbove(membership)), not)
	case p.accept("like"):
		return negated(p.like(Like, start, left), not)
	case p.accept("ilike"):
		return negated(p.like(ILike, start, left), not)
	case p.accept("similar"):
		p.expect("to")
		return negated(p.node(SimilarTo, start, left, p.expressionAbove(membership)), not)
	case p.at("glob"):
		p.failWith(p.token.Span, "use LIKE, with % in the place of * and _ in the place of ?", "GLOB is not supported")
	case !p.accept("null"):
		p.unexpected("IN, BETWEEN or LIKE")
	}
	return negated(p.node(IsNull, start, left), true)
}

func (p *parser) in(start int32, left *Expr, not bool) *Expr {
	if p.atQueryInParentheses() {
		e := p.subquery(Any, start, left)
		if not {
			return p.node(Not, start, e)
		}
		return e
	}
	mark := len(p.pending)
	p.push(left)
	p.expect("(")
	p.refuseStandaloneQuery()
	p.pushExpressions()
	p.expect(")")
	return negated(p.node(In, start, p.popSince(mark)...), not)
}

func (p *parser) like(kind Kind, start int32, text *Expr) *Expr {
	pattern := p.expressionAbove(membership)
	if !p.accept("escape") {
		return p.node(kind, start, text, pattern)
	}
	at := p.token
	escape := p.primary()
	if escape.Kind != String || len([]rune(escape.Text)) != 1 {
		p.fail(at.Span, "expected one character in quotes, but found %s", p.describe(at))
	}
	return p.node(kind, start, text, pattern, escape)
}

// matchOperator reads PostgreSQL's symbols for LIKE, ILIKE, SIMILAR TO and starts_with.
func (p *parser) matchOperator(start int32, text *Expr) *Expr {
	symbol := p.token.word
	p.advance()
	pattern := p.expressionAbove(otherOperator)
	kind := SimilarTo
	switch symbol {
	case "->":
		return p.callOf("json_extract", start, text, pattern)
	case "->>":
		return p.callOf("json_extract_string", start, text, pattern)
	case "^@":
		return p.callOf("starts_with", start, text, pattern)
	case "~~", "!~~":
		kind = Like
	case "~~*", "!~~*":
		kind = ILike
	}
	return negated(p.node(kind, start, text, pattern), symbol[0] == '!')
}
