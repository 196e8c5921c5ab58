package expr

import (
	"fmt"

	"github.com/dagc/dagc/plan/syntax"
)

// Error says what is wrong with an expression. One from parsing or binding marks a stretch of its text.
type Error = syntax.Error

func errorf(format string, args ...any) *Error { return &Error{Text: fmt.Sprintf(format, args...)} }

func errorAt(at syntax.Span, format string, args ...any) *Error {
	return errorf(format, args...).At(at)
}

func adviceAt(at syntax.Span, fix, format string, args ...any) *Error {
	err := errorAt(at, format, args...)
	err.Fix = fix
	return err
}

// failf is how a kernel reports a value that it cannot compute.
func failf(format string, args ...any) { panic(errorf(format, args...)) }

// exported keeps a nil *Error from becoming an error that is not nil.
func exported(e *Expr, err *Error) (*Expr, error) {
	if err != nil {
		return nil, err
	}
	return e, nil
}
