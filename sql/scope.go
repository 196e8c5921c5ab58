package sql

import (
	"fmt"
	"slices"

	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/syntax"
	"github.com/dagc/dagc/sql/internal/algebra"
)

// scope resolves the names in the expressions of one SELECT, and adds the operators that they need to its node.
// A name that it lacks is looked up in the scope around it, and that is what makes a subquery correlated.
type scope struct {
	*binder
	// relation is the FROM clause. Its node grows as the other clauses are applied.
	relation
	around context
	// first is the least id of the scope's own columns. Those of the scopes around it are older.
	first algebra.Column
	// clause is the one being bound.
	clause clause

	items    []item
	aliases  map[string]int
	windows  []syntax.NamedWindow
	deferred map[algebra.Column]*deferred
	grouping
	windowGroups []*windowGroup

	// byName lists the positions of the columns of each name, where there are too many to scan.
	byName map[string][]int
	// ignoresQualifiers lets the ORDER BY of a union write t.a for its column a.
	ignoresQualifiers bool
	// readFromInside reports that a subquery has read the scope's columns.
	readFromInside bool
	// readValues holds what the subquery being bound has read through aliases, which must be computed before it.
	readValues []*expr.Expr
}

// clause says what the expressions in a part of a query may hold.
type clause struct {
	name                string
	aggregates, windows bool
	// prefersAliases lets an alias hide a column that is not grouped.
	prefersAliases bool
}

var (
	selectList   = clause{name: "SELECT", aggregates: true, windows: true}
	whereClause  = clause{name: "WHERE"}
	groupBy      = clause{name: "GROUP BY"}
	having       = clause{name: "HAVING", aggregates: true, prefersAliases: true}
	qualify      = clause{name: "QUALIFY", aggregates: true, windows: true}
	orderBy      = clause{name: "ORDER BY", aggregates: true, windows: true}
	orderByOfSet = clause{name: "the ORDER BY of a set operation"}
	inAggregate  = clause{name: "an aggregate function"}
	inWindow     = clause{name: "a window function", aggregates: true}
)

func (b *binder) newScope(from relation, first algebra.Column, around context) *scope {
	return &scope{binder: b, relation: from, first: first, around: around}
}

// in binds something in another clause than the present one.
func in[T any](s *scope, c clause, bind func() T) T {
	outer := s.clause
	s.clause = c
	result := bind()
	s.clause = outer
	return result
}

// Column resolves a name: to a column of FROM, else to an alias in the select list, else in the scope around.
func (s *scope) Column(reference *syntax.Expr) (*expr.Expr, error) {
	table, name := splitPath(reference.Path)
	for owner := s; owner != nil; owner = owner.around.outer {
		value := owner.resolve(table.Text, name, reference.Span)
		if value == nil {
			continue
		}
		if owner != s {
			owner.readFromInside, owner.readValues = true, append(owner.readValues, value)
		}
		return value, nil
	}
	return nil, s.unknown(table, name)
}

// Call binds the calls that are no scalar functions.
func (s *scope) Call(call *syntax.Expr) (*expr.Expr, error) {
	switch isAggregate := expr.IsAggregate(call.Text); {
	case call.Text == "grouping" || call.Text == "grouping_id":
		return s.groupingValue(call), nil
	case isAggregate && call.Window() == nil:
		return s.aggregateValue(call), nil
	case isAggregate || expr.IsWindowFunction(call.Text):
		return s.windowValue(call), nil
	default:
		return nil, nil
	}
}

// Environment returns the script's parameters and functions.
func (s *scope) Environment() *expr.Environment { return s.environment }

func (s *scope) bind(e *syntax.Expr) *expr.Expr { return must(expr.Bind(e, s)) }

func (s *scope) condition(e *syntax.Expr) *expr.Expr { return must(expr.BindCondition(e, s)) }

func (s *scope) bindAll(list []*syntax.Expr) []*expr.Expr {
	values := make([]*expr.Expr, len(list))
	for i, e := range list {
		values[i] = s.bind(e)
	}
	return values
}

// splitPath returns a column's table, if any, and its name. A schema before the table tells nothing more.
func splitPath(path []syntax.Name) (table, name syntax.Name) {
	if len(path) > 1 {
		table = path[len(path)-2]
	}
	return table, path[len(path)-1]
}

func (s *scope) resolve(table string, name syntax.Name, at syntax.Span) *expr.Expr {
	if s.ignoresQualifiers {
		table = ""
	}
	c := s.find(table, name, at)
	if table == "" && (c == nil || (s.clause.prefersAliases && !s.isKey(c.id))) {
		if value := s.alias(name); value != nil {
			return value
		}
	}
	if c == nil {
		return nil
	}
	s.mentions = append(s.mentions, mention{c.id, at})
	return s.graph.Read(c.id)
}

// find returns the column of FROM that has a name, or nil.
func (s *scope) find(table string, name syntax.Name, at syntax.Span) *namedColumn {
	var found *namedColumn
	consider := func(c *namedColumn) {
		if !c.answersTo(table, name.Text) {
			return
		}
		if found != nil && found.id != c.id {
			s.failAmbiguous(found, c, at)
		}
		found = c
	}
	const scanned = 512
	if len(s.columns) <= scanned || s.clause.name == "ON" {
		for i := range s.columns {
			if len(s.columns[i].name) == len(name.Text) {
				consider(&s.columns[i])
			}
		}
		return found
	}
	if s.byName == nil {
		s.byName = make(map[string][]int, len(s.columns))
		for i, c := range s.columns {
			s.byName[syntax.KeyOf(c.name)] = append(s.byName[syntax.KeyOf(c.name)], i)
		}
	}
	for _, i := range s.byName[name.Key] {
		consider(&s.columns[i])
	}
	return found
}

func (s *scope) failAmbiguous(a, b *namedColumn, at syntax.Span) {
	fix := "give the tables different aliases"
	if a.table != "" && b.table != "" && !sameName(a.table, b.table) {
		fix = fmt.Sprintf("write %[1]s.%[3]s or %[2]s.%[3]s", expr.QuoteName(a.table), expr.QuoteName(b.table), expr.QuoteName(a.name))
	}
	s.failWith(at, fix, "several tables have a column %q", a.name)
}

func (s *scope) unknown(table, name syntax.Name) error {
	var names, tables []string
	for visible := s; visible != nil; visible = visible.around.outer {
		for _, c := range visible.columns {
			if table.Text == "" || sameName(c.table, table.Text) {
				names = append(names, c.name)
			}
			tables = append(tables, c.table)
		}
		for _, item := range visible.items {
			if item.aliased && table.Text == "" {
				names = append(names, item.name)
			}
		}
	}
	fix := diag.Suggest(name.Text, names)
	switch {
	case table.Text != "" && names == nil:
		return errorAt(table.Span, diag.SuggestOrList(table.Text, slices.Compact(tables)), "this query has no table %q", table.Text)
	case table.Text != "":
		return errorAt(name.Span, fix, "table %q has no column %q", table.Text, name.Text)
	case fix == "" && s.text[name.Span.Start] == '"':
		fix = "text goes in single quotes"
	}
	return errorAt(name.Span, fix, "there is no column %q", name.Text)
}
