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
	isAggregate := func(e *syntax.Expr) bool { return e.Kind == syntax.Call && isReducer(e.Text) }
	switch call := tree.Find(isAggregate); {
	case call == nil:
		return a, adviceAt(tree.NameSpan(), diag.Suggest(tree.Text, reducers),
			"expected sum, min, max, avg or count, but found %.40q", tree.NameSpan().Of(text))
	case call != tree:
		return a, adviceAt(tree.Span, "compute with its result in a map after the aggregate",
			"nothing may follow an aggregate function, or stand before it")
	}
	defer syntax.Catch(&err)
	return newBinder(&scope).aggregate(tree), nil
}

func isReducer(name string) bool {
	_, ok := reducers.Parse(name)
	return ok
}

func (b binder) aggregate(call *syntax.Expr) Aggregate {
	reducer, _ := reducers.Parse(call.Text)
	if c := call.Clauses; c != nil {
		if c.Filter != nil || c.Over != nil || c.OrderBy != nil || c.IgnoreNulls {
			panic(errorAt(call.Span, "%s takes no FILTER, ORDER BY or OVER here", reducer))
		}
		if reducer != Count {
			panic(adviceAt(call.Span, "put a distinct operator before the aggregate", "only count takes DISTINCT"))
		}
		reducer = CountDistinct
	}
	if reducer == Count && (len(call.Args) == 0 || (len(call.Args) == 1 && call.Args[0].Kind == syntax.Star)) {
		return Aggregate{Reducer: Count}
	}
	if len(call.Args) != 1 {
		panic(errorAt(call.Span, "%s takes 1 argument, not %d", reducer, len(call.Args)))
	}
	arg := Stored(b.bind(call.Args[0]))
	if (reducer == Sum || reducer == Avg) && !arg.Type.Numeric() {
		panic(errorAt(call.Args[0].Span, "%s needs a number, but this is %s", reducer, aType(arg.Type)))
	}
	return Aggregate{Reducer: reducer, Arg: arg}
}

// Stored returns e, which may be nil, with a type that a field can have: a bare NULL becomes an int.
func Stored(e *Expr) *Expr {
	if e != nil && e.Type == field.Null {
		return NewCast(e, field.Int)
	}
	return e
}
