package csv

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/names"
)

// Header returns the cells of the header row, with any space around them.
func (f *File) Header() []string { return f.spelled }

// Delimiter returns the character between cells.
func (f *File) Delimiter() string { return string(f.delimiter) }

// Oddity says what the file has that RFC 4180 does not foresee, or returns "".
func (f *File) Oddity() string {
	switch {
	case f.dialect.SkipRows > 0:
		return "lines above its header"
	case f.blankEnds:
		return "a blank line at its start or end"
	case f.padded:
		return "a space after each delimiter"
	default:
		return ""
	}
}

// Columns finds each field's place in the header.
func (f *File) Columns(fields field.Schema) ([]int, error) {
	columns, err := names.Match(f.names(), fields)
	if err == nil {
		return columns, nil
	}
	if lacking := f.lackingKey(fields); lacking != nil {
		return nil, lacking
	}
	if !utf8.ValidString(strings.Join(f.header, " ")) {
		err = errNotUTF8
	}
	return nil, f.errorAt(f.start-1, "%w", err)
}

// names is the header, with a name for each column that lacks one.
func (f *File) names() []string {
	all := slices.Clone(f.header)
	for i, name := range all {
		if name == "" {
			all[i] = fmt.Sprintf("column%d", i+1)
		}
	}
	return all
}

// lackingKey looks for a delimiter and a line that would give a better header than the one that was read: one with
// the fields, or without fields the first one that fills the widest row. It names the keys that would choose them.
func (f *File) lackingKey(fields field.Schema) error {
	lines := f.firstLines()
	delimiters := []string{string(f.delimiter)}
	if f.dialect.Delimiter == 0 || fields != nil {
		delimiters = append(delimiters, ",", ";", "\t", "|")
	}
	best, skip := "", len(lines)
	for _, delimiter := range delimiters {
		if at := findHeader(lines, &syntax{delimiter: []byte(delimiter), newline: f.newline}, fields); 0 <= at && at < skip {
			best, skip = delimiter, at
		}
	}
	var keys []string
	if best != string(f.delimiter) {
		keys = append(keys, fmt.Sprintf("`delimiter: %q`", best))
	}
	if slices.ContainsFunc(lines[:skip], func(line []byte) bool { return !f.blank(line) }) {
		keys = append(keys, fmt.Sprintf("`skip_rows: %d`", f.dialect.SkipRows+skip))
	}
	if best == "" || keys == nil {
		return nil
	}
	return fmt.Errorf("%s:%d: to read this line as the header, set %s", f.path, f.dialect.SkipRows+skip+1, strings.Join(keys, " and "))
}

// firstLines returns the lines among which a header may be.
func (f *File) firstLines() (lines [][]byte) {
	w, err := f.window(f.top, min(f.end, f.top+blockSize))
	if err != nil {
		return nil
	}
	defer w.close()
	for line, err := w.line(); err == nil && len(lines) < 50; line, err = w.line() {
		lines = append(lines, slices.Clone(line))
	}
	return lines
}

// findHeader returns the index of the line that is the header under a syntax, or -1.
func findHeader(lines [][]byte, s *syntax, fields field.Schema) int {
	rows := s.rowsOf(lines)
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
	if at > 0 && rows[at][0] != "" && strings.Trim(rows[at][0], "0123456789+-.,/: ") == "" {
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
				rows[i] = append(rows[i], strings.TrimSpace(string(text[c.start:c.end])))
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
			if counts[n]++; counts[n] > counts[width] || (counts[n] == counts[width] && n > width) {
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
