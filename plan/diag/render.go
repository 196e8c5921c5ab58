package diag

import (
	"fmt"
	"strings"

	"github.com/dagc/dagc/internal/display"
)

const (
	maxExcerpt = 100 // characters of a source line
	lead       = 40  // of them before the mark, where the line is cut
	maxText    = 600 // characters of a message
	ellipsis   = '…'
)

// String prints the message as compilers do:
//
//	plan.yaml:14:12: join "with_nation" has no field "custmer" on its left
//	   14 |     keys: [custmer]
//	      |            ^~~~~~~ did you mean "customer"?
func (m Message) String() string {
	located := m.File != nil && m.Span.Line > 0
	var out strings.Builder
	switch {
	case located:
		fmt.Fprintf(&out, "%s:%d:%d: ", display.Safe(m.File.Name), m.Span.Line, m.Span.Column)
	case m.File != nil:
		fmt.Fprintf(&out, "%s: ", display.Safe(m.File.Name))
	}
	if m.Warning {
		out.WriteString("warning: ")
	}
	out.WriteString(shorten(m.Text))

	beforeFix := "; "
	if located {
		if line := m.File.Line(m.Span.Line); line != "" {
			excerpt, marks := mark([]rune(line), m.Span)
			number := fmt.Sprintf("%5d", m.Span.Line)
			fmt.Fprintf(&out, "\n%s | %s\n%*s | %s", number, excerpt, len(number), "", marks)
			beforeFix = " "
		}
	}
	if m.Fix != "" {
		out.WriteString(beforeFix + shorten(m.Fix))
	}
	return out.String()
}

// shorten drops the middle of a long text, since its end often holds the cause.
func shorten(text string) string {
	if runes := []rune(text); len(runes) > maxText {
		text = string(runes[:maxText/2]) + string(ellipsis) + string(runes[len(runes)-maxText/2:])
	}
	return display.Safe(text)
}

// mark returns the part of a line around a span, and the marks that go under it.
func mark(line []rune, at Span) (excerpt, marks string) {
	start := min(max(int(at.Column)-1, 0), len(line))
	if len(line) > maxExcerpt {
		if cut := min(start-lead, len(line)-maxExcerpt); cut > 0 {
			line, start = line[cut:], start-cut
			line[0] = ellipsis
		}
		if len(line) > maxExcerpt {
			line = append(line[:maxExcerpt-1], ellipsis)
		}
	}
	end := min(start+max(int(at.Length), 1), len(line))
	shown := func(text []rune) string { return display.Safe(strings.ReplaceAll(string(text), "\t", " ")) }
	before, marked := display.Width(shown(line[:start])), display.Width(shown(line[start:end]))
	return shown(line), strings.Repeat(" ", before) + "^" + strings.Repeat("~", max(marked-1, 0))
}
