package sql

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// fileOption applies one of DuckDB's options to a file.
type fileOption func(o option, file *plan.File)

// readOptions are those of read_csv and its like.
var readOptions = map[string]fileOption{
	"delim": setDelimiter, "sep": setDelimiter, "delimiter": setDelimiter,
	"header":            func(o option, file *plan.File) { file.CSV.Header = new(o.flag()) },
	"names":             func(o option, file *plan.File) { file.CSV.Columns = o.words() },
	"skip":              func(o option, file *plan.File) { file.CSV.SkipRows = int(o.rowCount(o.value(), "skip", 0)) },
	"decimal_separator": func(o option, file *plan.File) { file.CSV.DecimalMark = o.character() },
	"dateformat":        func(o option, file *plan.File) { file.CSV.DateFormat = o.word() },
	"nullstr":           func(o option, file *plan.File) { file.CSV.NullValues = o.words() },
	"encoding":          func(o option, file *plan.File) { file.Encoding = o.word() },
	"auto_detect":       onlyTrue,
	"hive_partitioning": onlyTrue,
	"union_by_name":     onlyTrue,
	"format":            only("newline_delimited", "auto"),
	"quote":             only(`"`),
	"escape":            only(`"`),
	"compression":       checkCompression,
}

// copyOptions are those of COPY … TO.
var copyOptions = map[string]fileOption{
	"format":              setFormat,
	"partition_by":        func(o option, file *plan.File) { file.PartitionBy = o.words() },
	"spreadsheet":         func(o option, file *plan.File) { file.Spreadsheet = o.flag() },
	"header":              onlyTrue,
	"overwrite_or_ignore": onlyTrue,
	"delimiter":           only(","),
	"compression":         checkCompression,
}

func (b *binder) applyOptions(file *plan.File, options []syntax.Option, known map[string]fileOption, of string) {
	for _, o := range options {
		apply := known[o.Name.Key]
		if apply == nil {
			b.failWith(o.Name.Span, diag.SuggestOrList(o.Name.Key, slices.Sorted(maps.Keys(known))), "the option %s of %s is not supported", o.Name.Text, of)
		}
		apply(option{b, o}, file)
	}
}

func setDelimiter(o option, file *plan.File) { file.CSV.Delimiter = o.character() }

func setFormat(o option, file *plan.File) {
	name := strings.ToLower(o.word())
	if name == "json" || name == "ndjson" {
		name = plan.JSONLines.String()
	}
	format, known := plan.Formats.Parse(name)
	if !known {
		o.failWith(o.value().Span, diag.SuggestOrList(name, plan.Formats), "the format %q is not supported", name)
	}
	file.Format = format
}

// checkCompression accepts what the file's name says anyway.
func checkCompression(o option, file *plan.File) {
	_, compression := plan.FormatOf(file.Path)
	allowed := [...][]string{plan.Uncompressed: {"auto", "none", "uncompressed", "snappy"}, plan.Gzip: {"auto", "gzip"}, plan.Zstd: {"auto", "zstd"}}
	if !slices.Contains(allowed[compression], strings.ToLower(o.word())) {
		o.failWith(o.value().Span, "a text file's name tells it, as in .csv.gz or .csv.zst, and Parquet is written with Snappy",
			"this compression is not supported for %q", file.Path)
	}
}

// only accepts the values that say what dagc does anyway.
func only(values ...string) fileOption {
	return func(o option, _ *plan.File) {
		if !slices.Contains(values, strings.ToLower(o.word())) {
			o.fail(o.value().Span, "a value of %s other than '%s' is not supported", o.Name.Text, values[0])
		}
	}
}

func onlyTrue(o option, _ *plan.File) {
	if !o.flag() {
		o.fail(o.value().Span, "turning %s off is not supported", o.Name.Text)
	}
}

// option reads the value of an option.
type option struct {
	*binder
	syntax.Option
}

func (o option) value() *syntax.Expr {
	if len(o.Values) != 1 {
		o.fail(o.Name.Span, "%s takes one value", o.Name.Text)
	}
	return o.Values[0]
}

func (o option) flag() bool {
	return o.Values == nil || o.constant(o.value(), o.Name.Text, field.Bool).Int != 0
}

func (o option) word() string { return o.wordOf(o.value()) }

func (o option) words() []string {
	words := make([]string, len(o.Values))
	for i, value := range o.Values {
		words[i] = o.wordOf(value)
	}
	return words
}

// wordOf takes a name for its text, so that quotes are optional.
func (o option) wordOf(e *syntax.Expr) string {
	if e.Kind == syntax.Column && len(e.Path) == 1 {
		return e.Path[0].Text
	}
	return o.constant(e, o.Name.Text, field.String).Text
}

func (o option) character() rune {
	text := strings.ReplaceAll(o.word(), `\t`, "\t")
	if utf8.RuneCountInString(text) != 1 {
		o.fail(o.value().Span, "%s takes one character", o.Name.Text)
	}
	first, _ := utf8.DecodeRuneInString(text)
	return first
}
