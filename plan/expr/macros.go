package expr

import (
	"strings"
)

// macro is a function that is only another way to write an expression.
type macro struct {
	names       []string
	least, most int // arguments
	expand      func(args []*Expr) (*Expr, *Error)
}

var macros []macro

func init() {
	macros = []macro{
		{names{"if"}, 3, 3, operation(Case)},
		{names{"mod"}, 2, 2, operation(Modulo)},
		{names{"date_part", "datepart"}, 2, 2, datePart},
	}
}

func operation(op Op) func([]*Expr) (*Expr, *Error) {
	return func(args []*Expr) (*Expr, *Error) { return typed(op, args) }
}

func datePart(args []*Expr) (*Expr, *Error) {
	part := strings.ToLower(args[0].Value.Text)
	var parts []string
	for f := Year; f.Extracts(); f++ {
		for _, name := range functions[f].names {
			if isText(args[0]) && (part == name || part == name+"s") {
				return typedCall(f, args[1:])
			}
		}
		parts = append(parts, f.String())
	}
	return nil, &Error{Text: errorf("%.40q is not a part of a date", part).Text, Fix: "use one of " + strings.Join(parts, ", ")}
}
