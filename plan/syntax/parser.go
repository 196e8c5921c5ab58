package syntax

import (
	"fmt"
	"math"
	"strings"
)

// parser holds the state that all parts of the grammar share. It reports a fault by panicking with an *Error.
// To look further ahead than peek does, copy its lexer and advance the copy.
type parser struct {
	lexer
	// nesting counts the grammar's recursive calls, and tallest is the greatest depth of a tree so far.
	nesting int
	tallest int16

	// Nodes and short lists are cut from blocks, since allocating each took most of the time.
	nodes []Expr
	lists []*Expr
	names []Name
	// pending holds the elements of the lists that are being read.
	pending []*Expr

	// defined counts the CTEs and views of each name that can be read here, and tables lists the other names in FROM.
	defined map[string]int
	tables  []Name
}

// parseAll reads all of a text by one rule of the grammar. An error is an *Error.
func parseAll[T any](text string, standalone bool, rule func(*parser) T) (result T, err error) {
	defer Catch(&err)
	if len(text) > math.MaxInt32 {
		return result, &Error{Text: "the text is longer than 2 GB"}
	}
	p := &parser{lexer: lexer{text: text, lower: lowerASCII(text), standalone: standalone}}
	p.advance()
	parsed := rule(p)
	if !p.atEnd() {
		p.unexpected("an operator or the end")
	}
	return parsed, nil
}

func (l *lexer) fail(at Span, format string, args ...any) { l.failWith(at, "", format, args...) }

func (l *lexer) failWith(at Span, fix, format string, args ...any) {
	panic((&Error{Text: fmt.Sprintf(format, args...), Fix: fix, Cut: int(at.Start) == len(l.text)}).At(at))
}

// unexpected fails at the next token, and says what should have stood there.
func (l *lexer) unexpected(wanted string) {
	if l.at("[") {
		l.fail(l.token.Span, "lists are not supported")
	}
	l.fail(l.token.Span, "expected %s, but found %s", wanted, l.describe(l.token))
}

// since spans what has been read from start on.
func (l *lexer) since(start int32) Span { return Span{start, l.lastEnd} }

func (l *lexer) atEnd() bool { return l.token.kind == endToken }

// at reports whether the next token is a keyword, given in lower case, or a symbol.
func (l *lexer) at(word string) bool { return l.token.word == word }

// peek returns the token after the next.
func (l *lexer) peek() token {
	ahead := *l
	ahead.advance()
	return ahead.token
}

func (l *lexer) accept(word string) bool {
	if l.token.word != word {
		return false
	}
	l.advance()
	return true
}

// acceptPair reads two words, if both are next.
func (l *lexer) acceptPair(first, second string) bool {
	if !l.at(first) || l.peek().word != second {
		return false
	}
	l.advance()
	l.advance()
	return true
}

func (l *lexer) expect(word string) {
	if !l.accept(word) {
		l.unexpected(`"` + strings.ToUpper(word) + `"`)
	}
}

// descend must precede each recursive call in the grammar, and ascend follow it.
func (p *parser) descend() {
	// A printed expression spends up to two calls on a level: one on the operand, and one on its parentheses.
	p.nesting++
	if p.nesting > 2*MaxDepth+2 {
		p.tooDeep(p.token.Span)
	}
}

func (p *parser) ascend() { p.nesting-- }

func (p *parser) tooDeep(at Span) {
	if p.standalone {
		p.failWith(at, "compute a part of it in a map before", "the expression nests more than %d levels deep", MaxDepth)
	}
	p.failWith(at, "give a part of it a name, in a WITH or a view", "this nests more than %d levels deep", MaxDepth)
}

// atName reports whether the next token is a quoted name, or a word that is not reserved.
func (l *lexer) atName() bool {
	return l.token.kind == quotedToken || (l.token.kind == wordToken && l.token.class != reserved)
}

// name reads a quoted name, or a word that is not reserved.
func (l *lexer) name() Name {
	if l.token.kind == wordToken && l.token.class == reserved {
		l.failWith(l.token.Span, "put a name that is a keyword in double quotes",
			"expected a name, but found %s", l.describe(l.token))
	}
	return l.label()
}

// label reads a name where even a reserved word is one: after AS or a dot.
func (l *lexer) label() Name {
	t := l.token
	switch {
	case t.kind == wordToken:
		l.advance()
		return Name{t.Of(l.text), t.word, t.Span}
	case t.kind != quotedToken || t.End-t.Start == 2:
		l.unexpected("a name")
	}
	l.advance()
	return Name{unquote(t.Of(l.text)), unquote(t.Of(l.lower)), t.Span}
}

// path reads a name of one or more parts, such as schema.table.
func (p *parser) path() []Name {
	path := append(cut(&p.names, 1)[:0], p.name())
	for p.accept(".") {
		path = append(path, p.label())
	}
	return path
}

// alias reads `AS name`, or a name that can stand without AS. It returns the zero Name where there is neither.
func (l *lexer) alias() Name {
	switch {
	case l.accept("as"):
		if t := l.token; t.kind == stringToken && t.End-t.Start > 2 {
			l.advance()
			return Name{unquote(t.Of(l.text)), unquote(t.Of(l.lower)), t.Span}
		}
		return l.label()
	case l.token.kind == quotedToken, l.token.kind == wordToken && l.token.class == ordinary:
		return l.label()
	default:
		return Name{}
	}
}

// stringLiteral reads text in single quotes.
func (l *lexer) stringLiteral() string {
	t := l.token
	if t.kind != stringToken {
		l.unexpected("text in single quotes")
	}
	l.advance()
	return unquote(t.Of(l.text))
}

// continuesList reads a comma, and reports whether another element follows. A list may end in a comma.
func (l *lexer) continuesList() bool {
	if !l.accept(",") {
		return false
	}
	switch l.token.word {
	case ")", ";":
		return false
	case "from", "where", "group", "having", "qualify", "window", "order", "limit", "offset", "union", "intersect", "except":
		return l.standalone
	default:
		return l.standalone || !l.atEnd()
	}
}

// cut takes n elements off a block, and starts a new block where too few are left.
func cut[T any](block *[]T, n int) []T {
	if len(*block)+n > cap(*block) {
		const least, most = 4, 64
		*block = make([]T, 0, max(n, least, min(2*cap(*block), most)))
	}
	end := len(*block) + n
	*block = (*block)[:end]
	return (*block)[end-n : end : end]
}

// node makes an expression of what has been read since start.
func (p *parser) node(kind Kind, start int32, args ...*Expr) *Expr {
	e := &cut(&p.nodes, 1)[0]
	e.Kind, e.Span = kind, p.since(start)
	if len(args) > 0 {
		e.Args = cut(&p.lists, len(args))
		for i, arg := range args {
			e.Args[i] = arg
			p.placeAbove(e, arg.depth)
		}
	}
	return e
}

// placeAbove records that e holds a tree of some depth.
func (p *parser) placeAbove(e *Expr, depth int16) {
	e.depth = max(e.depth, depth+1)
	p.tallest = max(p.tallest, e.depth)
	// The margin is for what printing adds to a typed expression, such as the cast of a null.
	const margin = 4
	if e.depth > MaxDepth+margin {
		p.tooDeep(e.Span)
	}
}

func (p *parser) push(e *Expr) { p.pending = append(p.pending, e) }

// popSince removes what was pushed since pending had some length. The result is valid until the next push.
func (p *parser) popSince(mark int) []*Expr {
	list := p.pending[mark:]
	p.pending = p.pending[:mark]
	return list
}
