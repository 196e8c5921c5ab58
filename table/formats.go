package table

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/synopsis"
	"github.com/dagc/dagc/table/internal/csv"
	"github.com/dagc/dagc/table/internal/input"
	"github.com/dagc/dagc/table/internal/jsonl"
	"github.com/dagc/dagc/table/internal/parquet"
)

// reader is one file of any format, whose header or footer has been read.
type reader interface {
	// Names returns those of all columns, or nil where each row names its own.
	Names() []string
	// Match finds each field's place among them, or explains why one is missing.
	Match(fields field.Schema) ([]int, error)
	// Fields types all columns, from so many stretches of the file if it must. A column in which it saw no value has
	// the type field.Null.
	Fields(stretches int) (field.Schema, error)
	Splits(fields field.Schema) ([]input.Split, error)
}

// format is how the files of one format are read.
type format struct {
	open func(*input.File, *input.Options) (reader, error)
	// typed reports that files state their columns' types, so that Fields reads no rows.
	typed bool
	// selects reports that splits heed a selection.
	selects bool
	// sampleFiles is the most files that a sample looks at.
	sampleFiles int
	// estimate describes the fields that some files hold. The source is larger than they are by a factor.
	estimate func(fields field.Schema, parts []*part, factor float64, wanted func(name string) bool) (estimate, error)
	// samples returns the sample that each field is tested on, in a source of about so many rows.
	samples func(s *sample, parts []*part, fields field.Schema, rows float64) func(c int) *synopsis.Table
	// chooseKeys sets the keys that a sample calls for, if the format has any.
	chooseKeys func(files []*input.File, options *input.Options, fields field.Schema, stretches int)
}

var formats = [...]format{
	plan.CSV:       {open: opener(csv.Open), sampleFiles: 8, estimate: estimateFromRows, samples: textSamples, chooseKeys: csv.ChooseKeys},
	plan.JSONLines: {open: opener(jsonl.Open), sampleFiles: 8, estimate: estimateFromRows, samples: textSamples},
	plan.Parquet:   {open: opener(parquet.Open), sampleFiles: 32, estimate: estimateFromFooters, samples: parquetSamples, typed: true, selects: true},
}

func opener[R reader](open func(*input.File, *input.Options) (R, error)) func(*input.File, *input.Options) (reader, error) {
	return func(file *input.File, options *input.Options) (reader, error) { return open(file, options) }
}
