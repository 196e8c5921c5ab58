package expr

import (
	"fmt"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// Error says what is wrong with a stretch of an expression's text, given in bytes.
type Error struct {
	Offset, Length int
	Text           string
	// Fix stands beside the marked text, as in: did you mean "customer"?
	Fix string
	// Cut reports that the text ends too early, as it does where YAML has split it at a comma or a #.
	Cut bool
}

func (e *Error) Error() string {
	if e.Fix == "" {
		return e.Text
	}
	return e.Text + ": " + e.Fix
}

type span struct{ start, end int }

type tokenKind uint8

const (
	endToken tokenKind = iota
	wordToken
	quotedToken
	stringToken
	numberToken
	symbolToken
)

type token struct {
	span
	kind tokenKind
	text string // without quotes
}

func (t token) String() string {
	if t.kind == endToken {
		return "the end"
	}
	return fmt.Sprintf("%.40q", t.text)
}

// lexer yields tokens one at a time. It and the parser report a fault by panicking with an *Error.
type lexer struct {
	text    string
	token   token
	lastEnd int // of the token before
}

func (l *lexer) fail(at span, format string, args ...any) { l.failWith(at, "", format, args...) }

func (l *lexer) failWith(at span, fix, format string, args ...any) {
	l.raise(at, &Error{Text: fmt.Sprintf(format, args...), Fix: fix, Cut: at.start == len(l.text)})
}

func (*lexer) raise(at span, err *Error) {
	err.Offset, err.Length = at.start, at.end-at.start
	panic(err)
}

// since spans what has been read from start on.
func (l *lexer) since(start int) span { return span{start, l.lastEnd} }

// at reports whether the next token is a keyword, in any letter case, or a symbol.
func (l *lexer) at(text string) bool {
	t := &l.token
	return (t.kind == wordToken || t.kind == symbolToken) && len(t.text) == len(text) && strings.EqualFold(t.text, text)
}

func (l *lexer) accept(text string) bool {
	found := l.at(text)
	if found {
		l.advance()
	}
	return found
}

func (l *lexer) expect(text string) {
	if !l.accept(text) {
		l.fail(l.token.span, "expected %q, but found %s", strings.ToUpper(text), l.token)
	}
}

// advance moves on, and returns the token that it passed.
func (l *lexer) advance() token {
	passed := l.token
	l.lastEnd = passed.end
	rest := strings.TrimLeftFunc(l.text[passed.end:], unicode.IsSpace)
	start := len(l.text) - len(rest)
	kind, length := l.measure(start)
	l.token = token{span{start, start + length}, kind, rest[:length]}
	if kind == stringToken || kind == quotedToken {
		quote := rest[:1]
		l.token.text = strings.ReplaceAll(rest[1:length-1], quote+quote, quote)
	}
	return passed
}

func (l *lexer) measure(start int) (tokenKind, int) {
	rest := l.text[start:]
	first, size := utf8.DecodeRuneInString(rest)
	switch {
	case rest == "":
		return endToken, 0
	case first == '\'':
		return stringToken, l.quotedLength(start)
	case first == '"':
		return quotedToken, l.quotedLength(start)
	case digits(strings.TrimPrefix(rest, ".")) > 0:
		if date := rest[:min(len(rest), len(time.DateOnly))]; isDate(date) {
			l.failWith(span{start, start + len(date)}, fmt.Sprintf("write DATE '%s', or put spaces around each minus", date),
				"this looks like a date, but is a subtraction")
		}
		length := numberLength(rest)
		if suffix := wordLength(rest[length:]); suffix > 0 {
			l.fail(span{start, start + length + suffix}, "%q is not a number", rest[:length+suffix])
		}
		return numberToken, length
	case isWordPart(first):
		return wordToken, wordLength(rest)
	}
	switch rest[:min(2, len(rest))] {
	case "<=", ">=", "<>", "!=", "==", "||", "::":
		return symbolToken, 2
	case "--", "/*":
		l.failWith(span{start, start + 2}, "use a YAML comment outside it", "an expression cannot hold a comment")
	}
	if !strings.ContainsRune("+-*/%<>=(),.", first) {
		fix := map[rune]string{
			'&': "write AND", '|': "write OR", '!': "write NOT", '`': `quote a name with "`,
			'‘': "write a straight '", '’': "write a straight '", '“': `write a straight "`, '”': `write a straight "`,
		}[first]
		l.failWith(span{start, start + size}, fix, "unexpected %q", first)
	}
	return symbolToken, 1
}

func (l *lexer) quotedLength(start int) int {
	quote := l.text[start]
	for i := start + 1; i < len(l.text); i++ {
		if l.text[i] != quote {
			continue
		}
		if i++; i == len(l.text) || l.text[i] != quote {
			return i - start
		}
	}
	l.raise(span{start, len(l.text)}, &Error{Text: fmt.Sprintf("this %c is never closed", quote), Cut: true})
	return 0
}

func isDate(s string) bool {
	return len(s) == len(time.DateOnly) && digits(s) == 4 && s[4] == '-' && digits(s[5:]) == 2 && s[7] == '-' && digits(s[8:]) == 2
}

func isWordPart(r rune) bool {
	return r == '_' || unicode.IsLetter(r) || unicode.IsDigit(r) || (r >= utf8.RuneSelf && unicode.IsMark(r))
}

func wordLength(s string) int { return len(s) - len(strings.TrimLeftFunc(s, isWordPart)) }

func digits(s string) int {
	n := 0
	for n < len(s) && '0' <= s[n] && s[n] <= '9' {
		n++
	}
	return n
}

func numberLength(s string) int {
	n := digits(s)
	if n < len(s) && s[n] == '.' {
		n += 1 + digits(s[n+1:])
	}
	if n+1 < len(s) && (s[n] == 'e' || s[n] == 'E') {
		exponent := n + 1
		if s[exponent] == '+' || s[exponent] == '-' {
			exponent++
		}
		if count := digits(s[exponent:]); count > 0 {
			n = exponent + count
		}
	}
	return n
}
