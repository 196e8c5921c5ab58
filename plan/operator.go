package plan

import (
	"slices"
	"strconv"

	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Operator says what one step computes, with every name resolved to a column and every shorthand
// spelled out. It does not say what the step reads, so a program and its plans share it. It is never
// changed once built.
type Operator struct {
	ID   string
	Kind Kind
	// JoinType is Inner for a cross, and FullOuter for a co_group, which sees every key of both sides.
	JoinType JoinType
	// Combinable holds for a reduce, a distinct, an operator with a limit, an aggregate whose
	// functions are all combinable, and a group_reduce that says so.
	Combinable bool
	// Method is how a partition ships: Hash, Range, Custom or Rebalance.
	Method Ship
	// Fields is the output.
	Fields field.Schema
	// Forwards holds, for each input and then each output column, the input column that passes
	// through unchanged, or field.None. For a side that an outer join pads, it may also be null.
	// A union has an entry for each input. An iteration and its heads have none.
	Forwards [][]field.Col
	// Keys are columns of each input. Those of a distinct are never empty. A delta iteration and its
	// solution set have the solution's keys.
	Keys [2][]field.Col
	// NullSafe is nil, or says of each of a join's keys whether a null equals a null.
	NullSafe []bool
	// SortBy is over the columns of each input. For a range partition it is the keys with their directions.
	SortBy      [2]field.Order
	Partitioner string
	Hints       *Hints // nil for none
	Stats       *Stats // nil for none

	// Fn names the user's function of an opaque operator.
	Fn string
	// ReadFields holds, for each input, the columns that the function looks at, in order. It is nil where that is not known.
	ReadFields [][]field.Col
	// Where is a declared filter's condition, or what a join or cross asks of a pair beyond equal keys.
	Where *expr.Expr
	// AnyOrder says that the operator's conditions may be tested before the joins that feed it, even those
	// that can fail. SQL allows that. It matters only to rewrites, and is not saved.
	AnyOrder bool
	// Select gives each output column of a declared map, join or cross.
	Select []*expr.Expr
	// Aggregates gives an aggregate's output columns after the keys.
	Aggregates []expr.Aggregate
	// Windows gives a window's output columns after its input's. Top is nil unless it cuts its partitions.
	Windows []expr.WindowCall
	Top     *PartitionLimit
	// Rows holds the lists of values or of an expand. Each has an expression for each field, of exactly its type.
	Rows [][]*expr.Expr
	// Limit is how many rows a sort or a limit keeps, where Limited, after it has skipped Offset rows.
	Limit, Offset int64
	Limited       bool

	// MaxIterations may be Unlimited. ExpectedIterations is zero where the program does not say.
	MaxIterations, ExpectedIterations int
	// ColumnNames is nil, or what a sink calls its fields. Such names may repeat.
	ColumnNames []string
	File        *File   // of a source or sink
	Layout      *Layout // of a source that promises one
	// At is where the id stands in the program.
	At diag.Span
}

// Opaque reports whether the operator runs a user's function.
func (op *Operator) Opaque() bool { return op.Fn != "" }

// Cuts reports whether the operator drops rows by their position among all rows.
func (op *Operator) Cuts() bool { return op.Limited || op.Offset > 0 }

// NullsMatch reports whether a null equals a null on one of a join's keys.
func (op *Operator) NullsMatch(key int) bool { return op.NullSafe != nil && op.NullSafe[key] }

// Appends reports whether the operator is a delta iteration that adds each delta to its solution, having no keys to replace rows by.
func (op *Operator) Appends() bool { return op.Kind == DeltaIteration && len(op.Keys[0]) == 0 }

// ExpectedRounds is how many rounds of an iteration costs and estimates assume.
func (op *Operator) ExpectedRounds() int {
	switch {
	case op.ExpectedIterations > 0:
		return op.ExpectedIterations
	case op.MaxIterations == Unlimited:
		return defaultExpectedRounds
	default:
		return op.MaxIterations
	}
}

// OutputNames returns the names under which a sink writes its fields.
func (op *Operator) OutputNames() []string {
	if op.ColumnNames != nil {
		return op.ColumnNames
	}
	return op.Fields.Names()
}

// AnyExpression reports whether one of all that the operator computes from its inputs' rows passes a test.
func (op *Operator) AnyExpression(test func(*expr.Expr) bool) bool {
	return op.Where != nil && test(op.Where) || slices.ContainsFunc(op.Select, test) ||
		slices.ContainsFunc(op.Aggregates, func(a expr.Aggregate) bool { return a.Any(test) }) ||
		slices.ContainsFunc(op.Windows, func(c expr.WindowCall) bool { return c.Any(test) }) ||
		slices.ContainsFunc(op.Rows, func(row []*expr.Expr) bool { return slices.ContainsFunc(row, test) })
}

// MapExpressions returns a copy of the operator with change(e), which has the type of e, in the place of each
// expression that AnyExpression tests.
func (op *Operator) MapExpressions(change func(*expr.Expr) *expr.Expr) *Operator {
	changed := *op
	if op.Where != nil {
		changed.Where = change(op.Where)
	}
	changed.Select = mapped(op.Select, change)
	changed.Aggregates = mapped(op.Aggregates, func(a expr.Aggregate) expr.Aggregate { return a.Map(change) })
	changed.Windows = mapped(op.Windows, func(c expr.WindowCall) expr.WindowCall { return c.Map(change) })
	changed.Rows = mapped(op.Rows, func(row []*expr.Expr) []*expr.Expr { return mapped(row, change) })
	return &changed
}

func mapped[T any](list []T, change func(T) T) []T {
	list = slices.Clone(list)
	for i, item := range list {
		list[i] = change(item)
	}
	return list
}

// Combiner returns the partial step that may run before op, on an input with the given fields.
//
// Before an aggregate it has op's Aggregates, and yields the keys and then a column for each of their
// Partials, such as the sum and the count of an avg. Before anything else it yields its input's fields.
func (op *Operator) Combiner(id string, input field.Schema) *Operator {
	combiner := &Operator{
		ID: id, Kind: Combine, Fields: input, Keys: op.Keys, Fn: op.Fn, Aggregates: op.Aggregates, At: op.At,
	}
	if op.Limited {
		combiner.SortBy, combiner.Limit, combiner.Limited = op.SortBy, op.Limit+op.Offset, true
	}
	if op.Top != nil {
		combiner.SortBy, combiner.Top, combiner.Forwards = op.SortBy, op.Top, [][]field.Col{field.AllCols(len(input))}
		return combiner
	}
	keys := op.Keys[0]
	if op.Kind == Aggregate {
		combiner.Fields = op.partialFields()
	}
	forwards := slices.Repeat([]field.Col{field.None}, len(combiner.Fields))
	for i, key := range keys {
		if op.Kind == Aggregate {
			forwards[i] = key
		} else {
			forwards[key] = key
		}
	}
	combiner.Forwards = [][]field.Col{forwards}
	return combiner
}

func (op *Operator) partialFields() field.Schema {
	keys := len(op.Keys[0])
	fields := slices.Clone(op.Fields[:keys])
	var results fieldIndex
	for i, aggregate := range op.Aggregates {
		result := op.Fields[keys+i]
		partials := aggregate.Partials()
		for k, partial := range partials {
			name := result.Name
			if len(partials) > 1 {
				name += "." + partial.Func.String()
				if slices.ContainsFunc(partials[:k], func(other expr.Aggregate) bool { return other.Func.String() == partial.Func.String() }) {
					name += strconv.Itoa(k)
				}
				for results.find(op.Fields, name) != field.None {
					name += "_"
				}
			}
			fields = append(fields, field.Field{Name: name, Type: partial.Type()})
		}
	}
	return fields
}

// Layout is what a source promises of where its rows lie. Its partitioner is the operator's.
type Layout struct {
	PartitionedBy []field.Col
	SortedBy      field.Order
	GroupedBy     []field.Col
	Replicated    bool
}
