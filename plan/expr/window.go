package expr

import (
	"iter"
	"slices"

	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// WindowFunc is a function that gives each row a value from the other rows of its partition.
type WindowFunc uint8

// The window functions, with the Args of a call.
const (
	WindowAggregate WindowFunc = iota // none; the call has an Aggregate
	RowNumber
	Rank
	DenseRank
	PercentRank
	CumeDist
	Ntile      // the number of buckets, a long
	Lag        // the value, the offset, a long, and the default, of the value's type
	Lead       // likewise
	FirstValue // the value
	LastValue  // likewise
	NthValue   // the value, and its position from 1, a long
)

// windowParam says what a window function takes in one place.
type windowParam uint8

const (
	windowValue windowParam = iota
	windowCount
	windowOffset  // 1 where it is left out
	windowDefault // null where it is left out
)

var windowFunctions = [...]struct {
	name string
	// result is field.Null for a function that picks a value of its first argument. Only those take IGNORE NULLS.
	result field.Type
	params []windowParam
	// framed says that the function sees only the rows of the frame, and not the whole partition.
	framed bool
}{
	WindowAggregate: {framed: true},
	RowNumber:       {name: "row_number", result: field.Long},
	Rank:            {name: "rank", result: field.Long},
	DenseRank:       {name: "dense_rank", result: field.Long},
	PercentRank:     {name: "percent_rank", result: field.Double},
	CumeDist:        {name: "cume_dist", result: field.Double},
	Ntile:           {name: "ntile", result: field.Long, params: []windowParam{windowCount}},
	Lag:             {name: "lag", params: []windowParam{windowValue, windowOffset, windowDefault}},
	Lead:            {name: "lead", params: []windowParam{windowValue, windowOffset, windowDefault}},
	FirstValue:      {name: "first_value", params: []windowParam{windowValue}, framed: true},
	LastValue:       {name: "last_value", params: []windowParam{windowValue}, framed: true},
	NthValue:        {name: "nth_value", params: []windowParam{windowValue, windowCount}, framed: true},
}

func (f WindowFunc) String() string { return windowFunctions[f].name }

// Framed reports whether the function sees only the rows of its frame.
func (f WindowFunc) Framed() bool { return windowFunctions[f].framed }

// Ranks reports whether the function numbers a row by those before it alone, so that later ones may be cut off.
func (f WindowFunc) Ranks() bool { return f == RowNumber || f == Rank || f == DenseRank }

// WindowFunctionNames holds each function's name at its index.
func WindowFunctionNames() []string {
	names := make([]string, len(windowFunctions))
	for f := range windowFunctions {
		names[f] = windowFunctions[f].name
	}
	return names
}

// windowFunctionNamed returns WindowAggregate for any other name.
func windowFunctionNamed(name string) WindowFunc {
	for f := range windowFunctions {
		if windowFunctions[f].name == name {
			return WindowFunc(f)
		}
	}
	return WindowAggregate
}

// IsWindowFunction reports whether a name, in lower case, is that of a function which needs an OVER.
func IsWindowFunction(name string) bool { return windowFunctionNamed(name) != WindowAggregate }

// WindowCall is one result of a window operator, which has the partitioning and the order.
type WindowCall struct {
	Func        WindowFunc
	IgnoreNulls bool
	Args        []*Expr
	Aggregate   Aggregate
	// Frame is the zero Frame unless the function is Framed.
	Frame Frame
}

// Type is the type of the result.
func (c WindowCall) Type() field.Type {
	switch result := windowFunctions[c.Func].result; {
	case c.Func == WindowAggregate:
		return c.Aggregate.Type()
	case result == field.Null:
		return c.Args[0].Type
	default:
		return result
	}
}

// Exprs yields all that the call computes for a row.
func (c WindowCall) Exprs() iter.Seq[*Expr] {
	if c.Func == WindowAggregate {
		return c.Aggregate.Exprs()
	}
	return slices.Values(c.Args)
}

// Any reports whether one of the call's Exprs passes a test.
func (c WindowCall) Any(test func(*Expr) bool) bool {
	return slices.ContainsFunc(c.Args, test) || c.Aggregate.Any(test)
}

// Map returns the call with change(e) in the place of each of its Exprs.
func (c WindowCall) Map(change func(*Expr) *Expr) WindowCall {
	c.Args, c.Aggregate = slices.Clone(c.Args), c.Aggregate.Map(change)
	for i, arg := range c.Args {
		c.Args[i] = change(arg)
	}
	return c
}

// Equal reports whether two calls have the same structure.
func (c WindowCall) Equal(other WindowCall) bool {
	return c.Func == other.Func && c.IgnoreNulls == other.IgnoreNulls && slices.EqualFunc(c.Args, other.Args, (*Expr).Equal) &&
		c.Aggregate.Equal(other.Aggregate) && c.Frame.Equal(other.Frame)
}

// BindWindowCall binds the call of a window or aggregate function. It ignores the call's OVER: the caller
// resolves that to a frame, which is nil where none is written, and to the window's order.
func BindWindowCall(call *syntax.Expr, frame *syntax.Frame, order []OrderKey, scope Resolver) (c WindowCall, err error) {
	defer syntax.Catch(&err)
	b := newBinder(scope)
	var clauses syntax.CallClauses
	if call.Clauses != nil {
		clauses = *call.Clauses
	}
	plain := !clauses.Distinct && clauses.Filter == nil && clauses.OrderBy == nil
	c.Func = windowFunctionNamed(call.Text)
	if plain && (call.Text == "first" || call.Text == "last") {
		c.Func = windowFunctionNamed(call.Text + "_value")
	}
	switch {
	case c.Func == WindowAggregate && !IsAggregate(call.Text):
		return c, adviceAt(call.NameSpan(), diag.Suggest(call.Text, append(WindowFunctionNames(), AggregateNames()...)),
			"%s is neither a window nor an aggregate function", call.Text)
	case c.Func == WindowAggregate:
		c.Aggregate, err = BindAggregate(call, scope)
	case !plain:
		return c, errorAt(call.Span, "%s takes no DISTINCT, ORDER BY or FILTER", call.Text)
	case clauses.IgnoreNulls && windowFunctions[c.Func].result != field.Null:
		return c, errorAt(call.Span, "%s takes no IGNORE NULLS", call.Text)
	default:
		c.Args, c.IgnoreNulls = b.windowArguments(c.Func, call), clauses.IgnoreNulls
	}
	if c.Func.Framed() {
		c.Frame = b.frame(frame, order)
	}
	return c, err
}

func (b binder) windowArguments(f WindowFunc, call *syntax.Expr) []*Expr {
	params := windowFunctions[f].params
	needed := slices.Index(params, windowOffset)
	if needed < 0 {
		needed = len(params)
	}
	if given := len(call.Args); given < needed || given > len(params) {
		panic(errorAt(call.Span, "%s takes %s, not %d", call.Text, arity(needed, len(params)), given))
	}
	var args []*Expr
	for i, param := range params {
		var arg *Expr
		switch {
		case i >= len(call.Args) && param == windowOffset:
			arg = NewCast(newInteger(1), field.Long)
		case i >= len(call.Args):
			arg = NewLiteral(field.Value{Type: args[0].Type})
		case param == windowValue:
			arg = Stored(b.bind(call.Args[i]))
		case param == windowDefault: // as in DuckDB, it does not widen the value
			arg = checker{call.Args[i].Span}.check(typedCast(b.bind(call.Args[i]), args[0].Type))
		default:
			arg = b.wholeNumber(call.Args[i], call.Text)
		}
		args = append(args, arg)
	}
	return args
}

func (b binder) wholeNumber(node *syntax.Expr, neededBy string) *Expr {
	e := b.operand(node)
	if !e.Type.Widens(field.Long) {
		panic(errorAt(node.Span, "%s needs a whole number here, not %s", neededBy, aType(e.Type)))
	}
	return NewCast(e, field.Long)
}

// ParseWindowCall reads a call whose OVER, if it has one, holds only a frame: sum(x) OVER (ROWS 2 PRECEDING).
// The order is the window's, over the scope's only input.
func ParseWindowCall(text string, scope Scope, order field.Order) (WindowCall, error) {
	call, err := syntax.ParseExpression(text)
	if err != nil {
		return WindowCall{}, err
	}
	if call.Kind != syntax.Call {
		return WindowCall{}, adviceAt(call.Span, "compute with its result in a map after the window",
			"expected one call of a window or aggregate function")
	}
	var frame *syntax.Frame
	if over := call.Window(); over != nil {
		if over.PartitionBy != nil || over.OrderBy != nil || over.Base.Text != "" {
			return WindowCall{}, adviceAt(over.Span, `the window's "keys" and "sort_by" hold for all of its calls`, "OVER takes only a frame here")
		}
		frame = over.Frame
	}
	keys := make([]OrderKey, len(order))
	for i, key := range order {
		keys[i] = OrderKey{NewColumn(0, key.Col, scope.Inputs[0][key.Col].Type), key.Desc, key.NullsFirst}
	}
	return BindWindowCall(call, frame, keys, &scope)
}

// Format writes the call as ParseWindowCall reads it.
func (c WindowCall) Format(scope Scope) string {
	text := Printer{Scope: scope}.PrintWindowFunction(c)
	if c.Func.Framed() && !c.Frame.Equal(DefaultFrame()) {
		text += " OVER (" + c.Frame.String() + ")"
	}
	return text
}

// PrintWindowFunction writes a call up to its OVER, without the arguments that have their defaults.
func (p Printer) PrintWindowFunction(c WindowCall) string {
	if c.Func == WindowAggregate {
		return p.PrintAggregate(c.Aggregate)
	}
	w := writer{Printer: p}
	w.put(c.Func.String(), "(")
	params, args := windowFunctions[c.Func].params, slices.Clone(c.Args)
	for i, arg := range slices.Backward(c.Args) {
		isDefault := params[i] == windowDefault && !arg.Value.Valid || params[i] == windowOffset && arg.Value.Int == 1
		switch {
		case arg.Op != Literal:
		case isDefault && i == len(args)-1:
			args = args[:i]
		case arg.Value.Valid && (params[i] == windowOffset || params[i] == windowCount):
			args[i] = newInteger(arg.Value.Int) // it needs no cast to be read as a long
		}
	}
	w.list(args, ", ", lowest)
	if c.IgnoreNulls {
		w.put(" IGNORE NULLS")
	}
	w.put(")")
	return w.out.String()
}
