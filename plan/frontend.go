package plan

import "github.com/dagc/dagc/plan/diag"

// A FrontEnd expands the `op: sql` operators of a program into others. Package sql provides one.
// An error that is a *syntax.Error is located within the query.
type FrontEnd interface {
	Parse(query string) (Query, error)
}

// Query is a parsed `op: sql`.
type Query interface {
	// Tables lists the names that the query reads rows from, apart from those that it defines itself.
	Tables() []string
	// Build adds the query's operators, with ids from Builder.FreshID, and returns the result.
	Build(b *Builder, context QueryContext) (Ref, error)
}

// QueryContext is what surrounds a query in its program.
type QueryContext struct {
	// Label is the `op: sql`'s own. Its id is free to use, and the result takes it in any case.
	Label Label
	// Inputs holds the operator that each of the query's Tables names, or NoRef where there is none.
	Inputs []Ref
	// Locate finds a stretch of the query, given in bytes, in the program's text.
	Locate func(offset, length int) diag.Span
}

// WithFrontEnd lets a program have `op: sql` operators.
func WithFrontEnd(frontEnd FrontEnd) Option {
	return func(s *settings) { s.frontEnd = frontEnd }
}
