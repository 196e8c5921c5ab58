package expr

import (
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// Parse reads an expression that yields a field, so a bare NULL is an int. An error is an *Error.
func Parse(text string, scope Scope) (*Expr, error) {
	tree, err := syntax.ParseExpression(text)
	if err != nil {
		return nil, err
	}
	e, err := Bind(tree, &scope)
	return Stored(e), err
}

// ParseCondition reads an expression that must be a bool.
func ParseCondition(text string, scope Scope) (*Expr, error) {
	tree, err := syntax.ParseExpression(text)
	if err != nil {
		return nil, err
	}
	return BindCondition(tree, &scope)
}

// ParseItems reads an entry of a select list: a name, `expression AS name`, `*`, `left.*` or `right.*`.
func ParseItems(text string, scope Scope) (items []Item, err error) {
	item, err := syntax.ParseSelectItem(text)
	if err != nil {
		return nil, err
	}
	if item.Expr.Kind == syntax.Star {
		return scope.expandStar(item.Expr)
	}
	e, err := Bind(item.Expr, &scope)
	if err != nil {
		return nil, err
	}
	if item.Alias.Text != "" {
		return []Item{{item.Alias.Text, Stored(e)}}, nil
	}
	if column := item.Expr.Find(func(e *syntax.Expr) bool { return e.Kind == syntax.Column }); column != nil {
		if named, fault := scope.item(column); fault == nil && named.Expr.Equal(e) {
			return []Item{named}, nil
		}
	}
	return nil, adviceAt(item.Expr.Span, "add AS and a name", "this output has no name")
}

// ParseAggregate reads one aggregate function over an expression, such as sum(price * 2).
func ParseAggregate(text string, scope Scope) (a Aggregate, err error) {
	tree, err := syntax.ParseExpression(text)
	if err != nil {
		return a, err
	}
	isAggregate := func(e *syntax.Expr) bool { return e.Kind == syntax.Call && IsAggregate(e.Text) }
	switch call := tree.Find(isAggregate); {
	case call == nil:
		return a, adviceAt(tree.NameSpan(), diag.Suggest(tree.Text, AggregateNames()),
			"expected an aggregate function, but found %.40q", tree.NameSpan().Of(text))
	case call != tree:
		return a, adviceAt(tree.Span, "compute with its result in a map after the aggregate",
			"nothing may follow an aggregate function, or stand before it")
	}
	if tree.Window() != nil {
		_, err = scope.Call(tree)
		return a, err
	}
	return BindAggregate(tree, &scope)
}

// Stored returns e, which may be nil, with a type that a field can have: a bare NULL becomes an int.
func Stored(e *Expr) *Expr {
	if e != nil && e.Type == field.Null {
		return NewCast(e, field.Int)
	}
	return e
}
