package phrase

import (
	"strings"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// Fact is one part of a node's definition that its headline leaves out. Its items are not yet safe to print.
type Fact struct {
	Label string
	Items []string
	// Fields marks a mere list of the node's fields, which Definition gives with their types.
	Fields bool
}

// Facts returns a node's conditions, expressions and orders.
func Facts(n *physical.Node) []Fact {
	var facts []Fact
	add := func(label string, items []string, fields bool) {
		if len(items) > 0 {
			facts = append(facts, Fact{label, items, fields})
		}
	}
	if n.Kind == plan.Source {
		add("reads", n.Fields.Names(), true)
	}
	if n.ReadFields != nil {
		add("looks only at", *n.Def(n.DefinedOver()...).Reads, false)
	}
	if n.Where != nil {
		add("where", []string{n.Where.Format(scopeOf(n))}, false)
	}
	kept, computed := selected(n)
	add("keeps", kept, false)
	add("computes", append(computed, aggregates(n)...), false)
	add("computes", windowCalls(n), false)
	add(listsLabel(n), lists(n), false)
	for side, order := range n.SortBy {
		if len(order) > 0 && !namedByOrder(n) {
			add(orderLabel(n, side), order.Spell(n.Inputs[side].From.Fields), false)
		}
	}
	return facts
}

func orderLabel(n *physical.Node, side int) string {
	switch {
	case n.Kind == plan.Sink:
		return "writes in order of"
	case n.Kind == plan.Window || n.Top != nil:
		return "ordered by"
	case n.Kind.Pairs():
		return [...]string{"left", "right"}[side] + " groups ordered by"
	default:
		return "groups ordered by"
	}
}

func scopeOf(n *physical.Node) expr.Scope {
	scope := expr.Scope{Pair: n.Kind.Pairs()}
	copy(scope.Inputs[:], n.DefinedOver())
	return scope
}

// selected splits a select into the fields that pass through and those that are computed.
func selected(n *physical.Node) (kept, computed []string) {
	if n.Select == nil {
		return nil, nil
	}
	scope := scopeOf(n)
	for i, e := range n.Select {
		name := n.Fields[i].Name
		if e.Op != expr.Column {
			computed = append(computed, name+" = "+e.Format(scope))
		} else if from := scope.Inputs[e.Side][e.Col].Name; from != name {
			kept = append(kept, from+" as "+name)
		} else {
			kept = append(kept, name)
		}
	}
	return kept, computed
}

// aggregates spells an aggregate's results. Its combiner's are the same, and so are left out.
func aggregates(n *physical.Node) []string {
	if n.Kind != plan.Aggregate {
		return nil
	}
	items := make([]string, len(n.Aggregates))
	for i, aggregate := range n.Aggregates {
		items[i] = n.Fields[len(n.Keys[0])+i].Name + " = " + aggregate.Unwidened().Format(scopeOf(n))
	}
	return items
}

func windowCalls(n *physical.Node) []string {
	items := make([]string, len(n.Windows))
	for i, call := range n.Windows {
		call.Aggregate = call.Aggregate.Unwidened()
		items[i] = n.Fields[len(n.Fields)-len(items)+i].Name + " = " + call.Format(scopeOf(n))
	}
	return items
}

func isNull(e *expr.Expr) bool { return e.Op == expr.Literal && !e.Value.Valid }

func listsLabel(n *physical.Node) string {
	if n.Kind == plan.Expand && n.AnyExpression(isNull) {
		return "yields nulls and"
	}
	return "yields"
}

// lists spells the rows of values. Of an expand's, it spells the items that they differ in, but for nulls.
func lists(n *physical.Node) []string {
	if len(n.Rows) == 0 {
		return nil
	}
	scope, lists := scopeOf(n), make([]string, len(n.Rows))
	for i, row := range n.Rows {
		var items []string
		for c, item := range row {
			switch {
			case n.Kind == plan.Values && isNull(item):
				items = append(items, "NULL")
			case n.Kind == plan.Values || n.Forwards[0][c] == field.None && !isNull(item):
				items = append(items, item.Format(scope))
			}
		}
		lists[i] = "(" + strings.Join(items, ", ") + ")"
	}
	return lists
}

// Definition is all that the plan says of a node, with no list cut short.
func Definition(n *physical.Node) Section {
	s := Section{Title: "What it does", Rows: make([]Row, 0, 8)}
	s.Add("operator", Headline(n))
	for _, fact := range Facts(n) {
		if !fact.Fields {
			s.Add(fact.Label, display.Safe(strings.Join(fact.Items, ", ")))
		}
	}
	if strategy := Strategy(n); strategy != "" {
		s.Add("strategy", strategy)
	}
	runs := display.Plural(n.Parallelism, "task")
	if n.Dynamic {
		runs += ", in each of at most " + Rounds(n.Rounds())
	}
	s.Add("runs in", runs)
	s.Add("fields", typedFields(n.Fields))
	return s
}

func typedFields(fields field.Schema) string {
	var list strings.Builder
	for i, f := range fields {
		if i > 0 {
			list.WriteString(", ")
		}
		list.WriteString(f.Name + " " + f.Type.String())
	}
	return display.Safe(list.String())
}
