package document

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/dagc/dagc/plan/diag"
)

const whitespace = " \t\r\n"

// SpanIn finds some bytes of a scalar's text in the file, through quotes, escapes and folded lines.
func (v Value) SpanIn(offset, length int) diag.Span { return v.Locator()(offset, length) }

// Locator returns SpanIn for many calls. YAML adds and removes only white space, so the text's other
// characters stand in the file in the same order, and one pass finds them all.
func (v Value) Locator() func(offset, length int) diag.Span {
	text := v.Raw()
	// before counts, for each byte of the text, the characters before it that are not white space.
	before, all := make([]int32, len(text)+1), int32(0)
	for at, r := range text {
		if !unicode.IsSpace(r) {
			all++
		}
		for i := at + 1; i <= min(at+utf8.UTFMax, len(text)); i++ {
			before[i] = all
		}
	}
	if all == 0 {
		return func(int, int) diag.Span { return v.Span() }
	}
	places := v.placeCharacters(int(all))
	return func(offset, length int) diag.Span {
		offset = min(max(offset, 0), len(text))
		first, next := before[offset], before[min(offset+max(length, 0), len(text))]
		start, end := places[first], places[min(max(next-1, first), all)].end
		marked, _, _ := strings.Cut(v.doc.file.Text[start.start:end], "\n")
		return diag.Span{Line: start.line, Column: start.column, Length: int32(max(utf8.RuneCountInString(marked), 1))}
	}
}

// place is where a character, or the escape that stands for it, is written.
type place struct{ start, end, line, column int32 }

// placeCharacters finds a scalar's first characters that are not white space, and then the place that follows them.
func (v Value) placeCharacters(count int) []place {
	source, cursor := v.doc.file.Text, v.doc.file.CursorAt(spanOf(v.node))
	places := make([]place, 0, count+1)
	for at := v.textStart(); len(places) <= count; {
		size, visible := 0, true
		if len(places) < count && at < len(source) {
			size, visible = v.unit(source[at:])
		}
		if visible {
			span := cursor.Seek(at)
			places = append(places, place{int32(at), int32(at + size), span.Line, span.Column})
		}
		at += size
	}
	return places
}

// textStart is the offset in the file of a scalar's text, past its anchor, tag, quote or header.
func (v Value) textStart() int {
	source := v.doc.file.Text
	rest := source[v.doc.file.Offset(spanOf(v.node)):]
	for strings.HasPrefix(rest, "&") || strings.HasPrefix(rest, "!") {
		rest = strings.TrimLeft(rest[max(strings.IndexAny(rest, whitespace), 1):], whitespace)
	}
	if quoted(v.node) {
		rest = rest[min(1, len(rest)):]
	} else if v.node.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0 {
		rest = rest[max(strings.IndexAny(rest, "\r\n"), 0):]
	}
	return len(source) - len(rest)
}

// unit measures the character or escape that source begins with.
func (v Value) unit(source string) (size int, visible bool) {
	switch {
	case v.node.Style&yaml.SingleQuotedStyle != 0 && strings.HasPrefix(source, "''"):
		return 2, true
	case v.node.Style&yaml.DoubleQuotedStyle != 0 && len(source) > 1 && source[0] == '\\':
		if r, _, rest, err := strconv.UnquoteChar(source, '"'); err == nil {
			return len(source) - len(rest), !unicode.IsSpace(r)
		}
		return 2, !strings.Contains(whitespace+"N_LP", source[1:2])
	}
	r, size := utf8.DecodeRuneInString(source)
	return size, !unicode.IsSpace(r)
}

// unclosed reports whether SQL text ends inside parentheses or quotes.
func unclosed(text string) (parenthesis, quote bool) {
	depth, open := 0, rune(0)
	for _, r := range text {
		switch {
		case r == open:
			open = 0
		case open != 0:
		case r == '\'' || r == '"':
			open = r
		case r == '(':
			depth++
		case r == ')':
			depth--
		}
	}
	return depth > 0, open != 0
}

// Mangled reports it where YAML has cut unquoted SQL short, at a comma or at " #".
func (v Value) Mangled() bool {
	parenthesis, quote := unclosed(v.Raw())
	if (!parenthesis && !quote) || !plain(v.node) {
		return false
	}
	file := v.doc.file
	end := file.Offset(v.SpanIn(len(v.Raw()), 0))
	rest := strings.TrimLeft(file.Text[end:], " \t")
	at := file.Cursor().Seek(len(file.Text) - len(rest))
	switch {
	case strings.HasPrefix(rest, ","):
		v.doc.fail(at, quoteAll, "inside { } or [ ], YAML splits an unquoted expression at this comma")
	case strings.HasPrefix(rest, "#") && quote:
		v.doc.fail(at, quoteAll, cutByComment)
	default:
		return false
	}
	return true
}

// splitAtCommas finds and reports a value such as `f(a, b)` or `1,5GB` in a { } mapping, whose pieces
// YAML takes for keys without values. It returns how many of the following pairs are such pieces.
func (v Value) splitAtCommas(mapping Value, following []*yaml.Node) (pieces int) {
	if mapping.node.Style&yaml.FlowStyle == 0 {
		return 0
	}
	for 2*pieces < len(following) && blank(following[2*pieces+1]) {
		pieces++
	}
	switch {
	case pieces == 0 || v.Mangled():
		return pieces
	case startsWithDigit(v.Raw()) && startsWithDigit(following[0].Value):
		at := v.Span()
		at.Length += 1 + spanOf(following[0]).Length
		v.doc.fail(at, commaFix, "inside { }, YAML splits this number at the comma")
		return pieces
	default:
		return 0
	}
}

func startsWithDigit(text string) bool { return text != "" && '0' <= text[0] && text[0] <= '9' }
