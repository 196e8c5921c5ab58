package sql

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
	"github.com/dagc/dagc/sql/internal/algebra"
)

// binder gives a script's syntax its meaning, as nodes of a graph. It stops at the first fault, by a panic
// that catch ends.
type binder struct {
	text    string
	graph   *algebra.Graph
	builder *plan.Builder
	// environment is the builder's, with the habits of SQL.
	environment *expr.Environment
	// locate turns a stretch of the text into a place in the user's file.
	locate   func(syntax.Span) diag.Span
	warnings []*syntax.Error

	// catalog is nil within a program in YAML.
	catalog *plan.Catalog
	// sources holds the operators of the tables and files that have been read.
	sources map[string]plan.Ref
	// written holds the paths that the statements so far write, each with its place among the outputs.
	written map[string]int

	views map[string]*view
	// generation counts the times that a name in readByViews has been given another meaning.
	generation  int
	readByViews map[string]bool
	inView      bool
}

// fault carries any error up to catch.
type fault struct{ error }

// catch, when deferred, turns the binder's panic into a returned error.
func catch(err *error) {
	switch caught := recover().(type) {
	case nil:
	case fault:
		*err = caught.error
	case *syntax.Error:
		*err = caught
	default:
		panic(caught)
	}
}

func (b *binder) warn(warning *syntax.Error) { b.warnings = append(b.warnings, warning) }

func (b *binder) fail(at syntax.Span, format string, args ...any) {
	b.failWith(at, "", format, args...)
}

func (b *binder) failWith(at syntax.Span, fix, format string, args ...any) {
	panic(errorAt(at, fix, format, args...))
}

func errorAt(at syntax.Span, fix, format string, args ...any) *syntax.Error {
	return (&syntax.Error{Text: fmt.Sprintf(format, args...), Fix: fix}).At(at)
}

// must passes on the error of something that marks its own place.
func must[T any](value T, err error) T {
	if err != nil {
		panic(fault{err})
	}
	return value
}

// check fails at a place if there is an error.
func (b *binder) check(at syntax.Span, err error) {
	if typing, ok := errors.AsType[*syntax.Error](err); ok {
		panic(typing.At(at))
	}
	if err != nil {
		b.fail(at, "%v", err)
	}
}

func (b *binder) compare(op expr.Op, left, right *expr.Expr, at syntax.Span) *expr.Expr {
	comparison, err := expr.Apply(op, left, right)
	b.check(at, err)
	return comparison
}

func (b *binder) convert(e *expr.Expr, to field.Type, at syntax.Span) *expr.Expr {
	if e.Type == to {
		return e
	}
	converted, err := expr.Convert(e, to)
	b.check(at, err)
	return converted
}

// at says where the nodes that are made next come from.
func (b *binder) at(span syntax.Span) { b.graph.Origin.At = b.locate(span) }

// named binds a CTE, a view or an aliased subquery, whose nodes take their names from it.
func (b *binder) named(name string, bind func() relation) relation {
	if name == "" {
		return bind()
	}
	outer, first := b.graph.Origin, b.graph.Size()
	b.graph.Origin.Owner = name
	r := bind()
	b.graph.NameResult(r.node, first, name)
	b.graph.Origin = outer
	return r
}

// locator returns a function that finds the line and column of a span. It counts from the nearest of some
// checkpoints, so that a script on one long line takes no longer than any other.
func locator(file *diag.File) func(syntax.Span) diag.Span {
	const step = 128
	checkpoints := make([]diag.Cursor, 0, len(file.Text)/step+1)
	for cursor, offset := file.Cursor(), 0; offset <= len(file.Text); offset += step {
		cursor.Seek(offset)
		checkpoints = append(checkpoints, *cursor)
	}
	return func(span syntax.Span) diag.Span {
		const longest = 400
		cursor := checkpoints[span.Start/step]
		located := cursor.Seek(int(span.Start))
		text := file.Text[span.Start:min(span.End, span.Start+longest)]
		if end := strings.IndexAny(text, "\r\n"); end >= 0 {
			text = text[:end]
		}
		located.Length = int32(max(1, utf8.RuneCountInString(text)))
		return located
	}
}
