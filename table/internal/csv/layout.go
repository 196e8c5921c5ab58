package csv

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/names"
)

// layout is where a file's header stands, and what lies between its cells.
type layout struct {
	delimiter string
	// skipRows counts all lines above the header, and title reports that some which are not yet skipped hold text.
	skipRows int
	title    bool
	// sure reports that those lines cannot be the header themselves.
	sure bool
}

// betterLayout looks for a delimiter and a line that would give a better header than the one that was read: one with
// the fields, or without fields the first one that fills the widest row. It returns nil where there is none.
func (f *File) betterLayout(fields field.Schema) *layout {
	dialect, lines := &f.text.Options.CSV, f.firstLines()
	delimiters := []string{string(f.delimiter)}
	if dialect.Delimiter == 0 || fields != nil {
		delimiters = append(delimiters, ",", ";", "\t", "|")
	}
	var best *layout
	for _, delimiter := range delimiters {
		rows := (&syntax{delimiter: []byte(delimiter), newline: f.newline}).rowsOf(lines)
		at := findHeader(rows, fields)
		if at < 0 || (best != nil && f.skipRows+at >= best.skipRows) {
			continue
		}
		l := &layout{delimiter: delimiter, skipRows: f.skipRows + at}
		l.title = slices.ContainsFunc(lines[:at], func(line []byte) bool { return !f.blank(line) })
		l.sure = !l.title || fields != nil || filled(rows[at-1]) == 0 || headsValues(rows[at:])
		// Under a header of one column, cells may well hold another delimiter.
		if l.title && (dialect.Header != nil || (!l.sure && delimiter != string(f.delimiter) && len(f.header) == 1)) {
			continue
		}
		best = l
	}
	if best == nil || (!best.title && best.delimiter == string(f.delimiter)) {
		return nil
	}
	return best
}

// layoutError names the keys that would choose a better layout, or returns nil where there is none.
func (f *File) layoutError(fields field.Schema) error {
	l := f.betterLayout(fields)
	if l == nil {
		return nil
	}
	var keys []string
	if l.delimiter != string(f.delimiter) {
		keys = append(keys, f.text.Options.Key("delimiter", strconv.Quote(l.delimiter)))
	}
	if l.title {
		keys = append(keys, f.text.Options.Key("skip_rows", strconv.Itoa(l.skipRows)))
	}
	return fmt.Errorf("%s:%d: to read this line as the header, set %s", f.text.Path, l.skipRows+1, strings.Join(keys, " and "))
}

// firstLines returns the lines among which a header may be.
func (f *File) firstLines() (lines [][]byte) {
	const mostLines, mostBytes = 50, 256 << 10
	w, err := f.text.Window(f.top, min(f.text.End, f.top+mostBytes))
	if err != nil {
		return nil
	}
	defer w.Close()
	for line, err := w.Line(); err == nil && len(lines) < mostLines; line, err = w.Line() {
		lines = append(lines, slices.Clone(line))
	}
	return lines
}

// headsValues reports whether the first row has only names, and one of the next few has a number or a date.
func headsValues(rows [][]string) bool {
	hasValue := func(row []string) bool { return slices.ContainsFunc(row, looksLikeValue) }
	return !hasValue(rows[0]) && slices.ContainsFunc(rows[1:min(len(rows), 4)], hasValue)
}

// looksLikeValue reports whether text is a number or a date, in any notation.
func looksLikeValue(text string) bool {
	return strings.ContainsAny(text, "0123456789") && strings.Trim(text, "0123456789+-.,/: ") == ""
}

// findHeader returns the index of the row that is the header, or -1.
func findHeader(rows [][]string, fields field.Schema) int {
	if fields != nil {
		return slices.IndexFunc(rows, func(row []string) bool {
			_, err := names.Match(row, fields)
			return err == nil
		})
	}
	width, most := usualWidth(rows), 0
	for _, row := range rows {
		most = max(most, filled(row))
	}
	// A title is narrower than the table, or a spreadsheet has padded it with empty cells.
	at := slices.IndexFunc(rows, func(row []string) bool {
		n := filled(row)
		return width > 1 && ((n > 1 && n == most) || (len(row) == width && (2*n > most || n == most-1)))
	})
	if at > 0 && looksLikeValue(rows[at][0]) {
		return -1 // it starts with a number or a date, so it is data
	}
	return at
}

// rowsOf returns the cells of the row that starts on each line, or nil where no sound one does.
func (s *syntax) rowsOf(lines [][]byte) [][]string {
	rows := make([][]string, len(lines))
	for i := 0; i < len(lines); i++ {
		text, last := lines[i], i
		cells, _, err := s.row(text, 0, nil)
		for errors.Is(err, errOpenQuote) && last+1 < len(lines) {
			last++
			text = slices.Concat(text, lines[last])
			cells, _, err = s.row(text, 0, nil)
		}
		if err == nil && !s.blank(text) {
			for _, c := range cells {
				rows[i] = append(rows[i], strings.TrimSpace(string(text[c.Start:c.End])))
			}
			i = last
		}
	}
	return rows
}

// usualWidth is the commonest number of cells, the greater one of equals.
func usualWidth(rows [][]string) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		if n := len(row); n > 0 {
			counts[n]++
			if counts[n] > counts[width] || (counts[n] == counts[width] && n > width) {
				width = n
			}
		}
	}
	return width
}

func filled(row []string) (n int) {
	for _, text := range row {
		if text != "" {
			n++
		}
	}
	return n
}
