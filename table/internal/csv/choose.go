package csv

import (
	"slices"
	"unicode/utf8"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/cell"
	"github.com/dagc/dagc/table/internal/input"
	"github.com/dagc/dagc/table/internal/names"
)

// ChooseKeys sets each key that is not stated, where a sample of some files can be read in only one way. The fields
// are nil where they are yet to be inferred. Files that cannot be read have no say: reading them reports why.
func ChooseKeys(files []*input.File, options *input.Options, fields field.Schema, stretches int) {
	for _, file := range files {
		if f, _ := open(file, options); f != nil && f.chooseLayout(fields) {
			break
		}
	}
	var sample []cell.Column
	places := map[string]int{}
	for _, file := range files {
		f, err := Open(file, options)
		if err != nil {
			continue
		}
		wanted := f.among(fields)
		texts, err := f.sampleTexts(wanted.Names(), stretches)
		for c := 0; err == nil && c < len(wanted); c++ {
			if _, seen := places[wanted[c].Name]; !seen {
				places[wanted[c].Name] = len(sample)
				sample = append(sample, cell.Column{Stated: wanted[c].Type})
			}
			column := &sample[places[wanted[c].Name]]
			column.Texts = append(column.Texts, texts[c]...)
		}
	}
	cell.ChooseKeys(options, sample)
}

// among returns those of the fields that the file has, or for nil all of its columns, without types.
func (f *File) among(fields field.Schema) (wanted field.Schema) {
	if fields == nil {
		for _, name := range f.Names() {
			wanted = append(wanted, field.Field{Name: name})
		}
		return wanted
	}
	places, _ := names.Find(f.Names(), fields)
	for i, place := range places {
		if place != names.Missing {
			wanted = append(wanted, fields[i])
		}
	}
	return wanted
}

// chooseLayout sets delimiter and skip_rows, and reports whether the file has settled them for the whole source.
func (f *File) chooseLayout(fields field.Schema) (settled bool) {
	options := f.text.Options
	if len(fields) == 0 || !options.CSV.HasHeader() {
		fields = nil
	}
	l := f.betterLayout(fields)
	if places, _ := names.Find(f.Names(), fields); l == nil && slices.Contains(places, names.Missing) {
		l = f.betterLayout(nil) // other files may have the missing fields
	}
	if l == nil {
		return len(f.header) > 1
	}
	newDelimiter := l.delimiter != string(f.delimiter)
	if !l.sure || (newDelimiter && options.CSV.Delimiter != 0) || (l.title && options.CSV.SkipRows != 0) {
		return true
	}
	if newDelimiter {
		options.CSV.Delimiter, _ = utf8.DecodeRuneInString(l.delimiter)
		options.Infer(plan.DelimiterKey)
	}
	if l.title {
		options.CSV.SkipRows = l.skipRows
		options.Infer(plan.SkipRowsKey)
	}
	return true
}
