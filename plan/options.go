package plan

import (
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// An Option changes how a program is loaded.
type Option func(*settings)

type settings struct {
	parallelism int
	inspector   Inspector
	frontEnd    FrontEnd

	environment        expr.Environment
	declaredParameters []string
}

// WithParallelism replaces the program's default parallelism. Operators that state their own keep it.
// Zero changes nothing.
func WithParallelism(tasks int) Option {
	return func(s *settings) { s.parallelism = tasks }
}

// WithInspector lets a source that lacks its fields or its size get them from its file.
func WithInspector(inspector Inspector) Option {
	return func(s *settings) { s.inspector = inspector }
}

// An Inspector reads fields and statistics off a source's file.
type Inspector interface {
	// Inspect looks at a file whose path is relative to dir. It describes the given fields, or where
	// they are nil all that the file has, and returns the fields that it described. The loader marks
	// the figures as Sampled. Where there is no such file, the error wraps fs.ErrNotExist.
	Inspect(dir string, file *File, fields field.Schema) (field.Schema, *Stats, error)
}

// A Fingerprinter is an Inspector that can tell whether statistics were made from the files as they are now.
type Fingerprinter interface {
	// Fingerprint returns a short text that changes when the files do, or "" where they are not at hand.
	Fingerprint(dir string, file *File) string
}
