package csv

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// sampleBlock is the length of one stretch of a sample, unless rows are longer.
const sampleBlock = 16 << 10

// Sample reads a number of short stretches from the first row to the last, or the whole of a small file.
// It returns their rows, a batch for each, and the number of rows that the file is likely to have.
func (f *File) Sample(fields field.Schema, stretches int) (sample []*column.Batch, rows float64, err error) {
	columns, err := f.Columns(fields)
	if err != nil {
		return nil, 0, err
	}
	count := int64(max(stretches, 2))
	size, length := f.end-f.start, max(sampleBlock, 4*(f.start-f.top))
	if size <= count*length {
		count, length = 1, size
	}
	var read int64
	for i := range count {
		from := f.start + (size-length)*i/max(count-1, 1)
		batch, bytes, err := f.sampleAt(from, from+length, fields, columns)
		for longer := 4 * length; i == 0 && err == nil && batch.Rows == 0 && longer < 4*size; longer *= 4 {
			batch, bytes, err = f.sampleAt(from, min(from+longer, f.end), fields, columns)
		}
		if err != nil && i == 0 {
			return nil, 0, err
		} else if err == nil { // a later stretch may have begun within quotes
			sample, rows, read = append(sample, batch), rows+float64(batch.Rows), read+bytes
		}
	}
	return sample, rows * float64(size) / float64(max(read, 1)), nil
}

// sampleAt reads the whole rows between two offsets, and returns how many bytes they take.
func (f *File) sampleAt(from, to int64, fields field.Schema, columns []int) (*column.Batch, int64, error) {
	r, err := f.reader(from, f.end, fields, columns)
	if err != nil {
		return nil, 0, err
	}
	defer r.close()
	if err := r.peek(int(to - from)); err != nil {
		return nil, 0, err
	}
	if from > f.start && len(r.lines) > 0 {
		r.pos = indexOrLen(r.lines, f.newline)
		start, decided := f.firstRow(r.lines[r.pos:], r.drained())
		if !decided {
			start = 1
		}
		r.pos += start
	}
	from = r.at()
	if err := r.findRows(len(r.lines)); err != nil {
		return nil, 0, err
	}
	batch, err := r.decode()
	return batch, r.at() - from, err
}

// Fields names the file's columns after its header, and gives each the narrowest type that holds a sample of it.
func (f *File) Fields(stretches int) (field.Schema, error) {
	if err := f.lackingKey(nil); err != nil {
		return nil, err
	}
	if !utf8.ValidString(strings.Join(f.header, " ")) {
		return nil, f.errorAt(f.start-1, "%w", errNotUTF8)
	}
	var fields field.Schema
	for _, name := range f.names() {
		fields = append(fields, field.Field{Name: name, Type: field.String})
	}
	sample, _, err := f.Sample(fields, stretches)
	if err != nil {
		return nil, err
	}
	for c := range fields {
		var texts []string
		for _, batch := range sample {
			for _, text := range batch.Columns[c].Texts {
				if text = strings.TrimSpace(text); text != "" {
					texts = append(texts, text)
				}
			}
		}
		if fields[c].Type, err = f.infer(texts); err != nil {
			return nil, f.errorAt(f.start-1, "column %d (%q): %w", c+1, fields[c].Name, err)
		}
		if texts == nil && f.header[c] == "" {
			fields[c].Name = "" // a delimiter ends each line
		}
	}
	return slices.DeleteFunc(fields, func(f field.Field) bool { return f.Name == "" }), nil
}

// infer returns the type of some cells, which is field.Null for none. It refuses to take for strings what are
// numbers or dates in another notation, or with a word for null, since they would compare wrongly.
func (n *notation) infer(texts []string) (field.Type, error) {
	const asString = "list `fields` to read it as a string"
	t := field.Null
	for _, text := range texts {
		if t = n.widen(t, text); t == field.String {
			break
		}
	}
	if t == field.Double && slices.ContainsFunc(texts, losesDigits) {
		return field.String, nil
	} else if t != field.String {
		return t, nil
	}
	if at := slices.IndexFunc(texts, meansNull); at >= 0 {
		marker := texts[at]
		if rest, _ := n.infer(slices.DeleteFunc(slices.Clone(texts), meansNull)); rest != field.Null && rest != field.String {
			return t, fmt.Errorf("%q stands among values of type %s, and only an empty cell is null; %s", marker, rest, asString)
		}
	}
	for _, other := range [...]field.Type{field.Double, field.Date, field.Timestamp} {
		if advice := n.foreign(other, texts[:min(len(texts), 200)]); advice != "" {
			return t, fmt.Errorf("%s; or %s", advice, asString)
		}
	}
	return t, nil
}

// losesDigits reports whether text is a whole number that no double equals.
func losesDigits(text string) bool {
	if len(text) < len("9007199254740993") {
		return false
	}
	n, err := strconv.ParseInt(text, 10, 64)
	return err == nil && strconv.FormatFloat(float64(n), 'f', 0, 64) != strconv.FormatInt(n, 10)
}

// foreign names the key that would make all texts values of a type, where some are none without it.
func (n *notation) foreign(t field.Type, texts []string) (advice string) {
	for _, text := range texts {
		if _, ok := n.parse(t, text); ok {
			continue
		}
		key := n.lackingKey(t, text)
		if key == "" || !strings.ContainsAny(text, ",./- ") {
			return ""
		}
		if next := fmt.Sprintf("%q is in another notation: %s", text, key); advice == "" || len(next) < len(advice) {
			advice = next // the shortest is the least ambiguous
		}
	}
	return advice
}

// widen returns the narrowest type that holds text and the values of t.
func (n *notation) widen(t field.Type, text string) field.Type {
	is := func(t field.Type) bool {
		_, ok := n.parse(t, text)
		return ok
	}
	digits := strings.TrimPrefix(text, "-")
	whole := strings.Trim(digits, "0123456789") == ""
	code := text[0] == '+' && !strings.Contains(text, ".") || len(digits) > 1 && digits[0] == '0' && digits[1]-'0' <= 9
	switch {
	case (t == field.Null || t == field.Date) && (!whole || n.layout != "") && !strings.Contains(text, ":") && is(field.Date):
		return field.Date
	case (t == field.Null || t.Integer()) && whole && !code && is(field.Long):
		return field.Long
	case (t == field.Null || t.Numeric()) && !code && (!whole || is(field.Long)) && is(field.Double): // longer ids would lose digits
		return field.Double
	case (t == field.Null || t == field.Bool) && len(text) >= len("true") && is(field.Bool):
		return field.Bool
	case (t == field.Null || t == field.Date || t == field.Timestamp) && is(field.Timestamp):
		return field.Timestamp
	default:
		return field.String
	}
}
