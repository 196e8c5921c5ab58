package display

import (
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// Safe makes a user's text harmless on a terminal. Line breaks, escape sequences, invisible marks
// and bytes that are not UTF-8 are spelled out as in Go: \n, \x1b, \u202e.
func Safe(text string) string {
	if plain(text) {
		return text
	}
	var safe strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		char := text[:size]
		if !strconv.IsPrint(r) || (r == utf8.RuneError && size == 1) {
			quoted := strconv.Quote(char)
			char = quoted[1 : len(quoted)-1]
		}
		safe.WriteString(char)
		text = text[size:]
	}
	return safe.String()
}

// plain reports whether text is all printable ASCII, as nearly all is.
func plain(text string) bool {
	for i := range len(text) {
		if text[i] < ' ' || text[i] > '~' {
			return false
		}
	}
	return true
}

// DOT keeps a label of safe text as it is. The library escapes quotes and backslashes, but Graphviz also reads entities.
func DOT(label string) string { return strings.ReplaceAll(label, "&", "&amp;") }

// columns measures text the same way in every locale, so that output does not depend on the machine.
var columns = runewidth.Condition{StrictEmojiNeutral: true}

// Width is how many columns of a terminal some safe text takes.
func Width(text string) int {
	if plain(text) {
		return len(text)
	}
	return columns.StringWidth(text)
}

// Cut shortens safe text to at most width columns, and marks the cut with an ellipsis.
func Cut(text string, width int) string {
	if len(text) <= width {
		return text
	}
	return columns.Truncate(text, width, "…")
}

// Pad fills safe text up to width columns, with spaces on its right.
func Pad(text string, width int) string {
	return text + strings.Repeat(" ", max(0, width-Width(text)))
}

// PadLeft fills safe text up to width columns, with spaces on its left.
func PadLeft(text string, width int) string {
	return strings.Repeat(" ", max(0, width-Width(text))) + text
}

// List joins names with commas, safely and within width columns: "a, b, … 12 more".
func List(names []string, width int) string {
	var shown []string
	used := -len(", ")
	for _, name := range names {
		if used > width {
			break
		}
		shown = append(shown, Safe(name))
		used += len(", ") + Width(shown[len(shown)-1])
	}
	if used <= width || len(names) <= 1 {
		return Cut(strings.Join(shown, ", "), width)
	}
	for count := min(len(shown), len(names)-1); ; count-- {
		list, rest := strings.Join(shown[:count], ", "), ", … "+strconv.Itoa(len(names)-count)+" more"
		if room := width - Width(rest); count == 1 || Width(list) <= room {
			return Cut(list, max(room, 1)) + rest
		}
	}
}

// Wrap breaks safe text into lines of at most width columns, at spaces where it can.
func Wrap(text string, width int) iter.Seq[string] {
	return func(yield func(string) bool) {
		for len(text) > width {
			// Measuring all the rest would be quadratic.
			end := min(len(text), 4*width+4)
			for end < len(text) && !utf8.RuneStart(text[end]) {
				end--
			}
			line := text[:end]
			if plain(line) {
				line = line[:width]
			} else {
				line = columns.Truncate(line, width, "")
			}
			if len(line) == len(text) {
				break
			}
			if space := strings.LastIndexByte(text[:len(line)+1], ' '); space > 0 {
				line = line[:space]
			}
			if !yield(line) {
				return
			}
			text = strings.TrimPrefix(text[len(line):], " ")
		}
		yield(text)
	}
}
