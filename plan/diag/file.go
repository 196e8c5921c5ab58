package diag

import (
	"strings"
	"sync"
	"unicode/utf8"
)

// File is the text that messages point into.
type File struct {
	Name string
	Text string

	// lineStarts holds the byte at which each line begins, once someone has asked.
	lineStarts []int
	findLines  sync.Once
}

func (f *File) name() string {
	if f == nil {
		return ""
	}
	return f.Name
}

// lineBreaks are the characters that end a line in YAML.
const lineBreaks = "\n\r\u0085\u2028\u2029"

// Line returns a line without its break, or "" where the file has none of that number.
func (f *File) Line(number int32) string {
	rest := f.Text[f.Offset(Span{Line: number, Column: 1}):]
	if end := strings.IndexAny(rest, lineBreaks); end >= 0 {
		return rest[:end]
	}
	return rest
}

// Offset returns the byte at which a span begins.
func (f *File) Offset(at Span) int { return f.CursorAt(at).offset }

// CursorAt returns a cursor where a span begins.
func (f *File) CursorAt(at Span) *Cursor {
	f.findLines.Do(func() {
		f.lineStarts = []int{0}
		for c := f.Cursor(); c.offset < len(f.Text); {
			c.step()
			if int(c.line) > len(f.lineStarts) {
				f.lineStarts = append(f.lineStarts, c.offset)
			}
		}
	})
	c := f.Cursor()
	c.line = min(max(at.Line, 1), int32(len(f.lineStarts)))
	c.offset = f.lineStarts[c.line-1]
	for c.offset < len(f.Text) && (c.line < at.Line || (c.line == at.Line && c.column < at.Column)) {
		c.step()
	}
	return c
}

// Cursor turns rising byte offsets into positions, in one pass over the text.
type Cursor struct {
	text         string
	offset       int
	line, column int32
}

// Cursor returns a cursor at the start of the file.
func (f *File) Cursor() *Cursor { return &Cursor{text: f.Text, line: 1, column: 1} }

// Seek moves on to a byte, and returns the span of the character there.
func (c *Cursor) Seek(offset int) Span {
	for end := min(offset, len(c.text)); c.offset < end; {
		if b := c.text[c.offset]; b >= ' ' && b < utf8.RuneSelf {
			c.offset++
			c.column++
		} else {
			c.step()
		}
	}
	return Span{Line: c.line, Column: c.column, Length: 1}
}

func (c *Cursor) step() {
	r, size := utf8.DecodeRuneInString(c.text[c.offset:])
	c.offset += size
	c.column++
	if r >= ' ' && r < utf8.RuneSelf || r == '\r' && strings.HasPrefix(c.text[c.offset:], "\n") {
		return
	}
	if strings.ContainsRune(lineBreaks, r) {
		c.line, c.column = c.line+1, 1
	}
}

// Lines returns all lines without their breaks, so that line n is at n-1.
func (f *File) Lines() (lines []string) {
	rest := strings.ReplaceAll(f.Text, "\r\n", "\n")
	for rest != "" {
		end := strings.IndexAny(rest, lineBreaks)
		if end < 0 {
			return append(lines, rest)
		}
		_, size := utf8.DecodeRuneInString(rest[end:])
		lines, rest = append(lines, rest[:end]), rest[end+size:]
	}
	return lines
}
