package expr

import (
	"math"
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// numberLiteral reads the text of a syntax.Number.
func numberLiteral(text string, _ *Environment) (*Expr, *Error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return newInteger(n), nil
	}
	x, _ := strconv.ParseFloat(text, 64)
	if !strings.ContainsAny(text, ".eE") || math.IsInf(x, 0) {
		return nil, errorf("%.40q is too large a number", text)
	}
	return NewLiteral(field.Value{Type: field.Double, Valid: true, Double: x}), nil
}

// asNumber reads text as the number that it spells, with a type of its own. It returns anything else as it is.
func (b binder) asNumber(e *Expr) *Expr {
	unsigned, negative := strings.CutPrefix(strings.TrimSpace(e.Value.Text), "-")
	tree, err := syntax.ParseExpression(unsigned)
	if err != nil || tree.Kind != syntax.Number || tree.Text != unsigned {
		return e
	}
	number, fault := numberLiteral(unsigned, b.env)
	switch {
	case fault != nil:
		return e
	case negative:
		return New(Negate, number)
	default:
		return number
	}
}
