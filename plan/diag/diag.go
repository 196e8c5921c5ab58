// Package diag holds located messages about users' files.
package diag

import (
	"fmt"
	"strings"
)

// File is the text that messages point into.
type File struct {
	Name string
	Text string
}

// Span is a stretch of one line. Lines and columns count characters from 1. The zero Span is nowhere.
type Span struct {
	Line, Column, Length int32
}

// Message is an error or a warning.
type Message struct {
	File    *File // nil for a program built from Go values
	Span    Span
	Warning bool
	Text    string
	// Fix stands beside the marked text, as in: did you mean "customer"?
	Fix string
}

// List is all that was found wrong at once.
type List []Message

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, m := range l {
		lines[i] = fmt.Sprintf("%d:%d: %s", m.Span.Line, m.Span.Column, m.Text)
	}
	return strings.Join(lines, "\n")
}
