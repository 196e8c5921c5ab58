package sql

import (
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
	"github.com/dagc/dagc/sql/internal/algebra"
)

// context is what a query can name beyond its own FROM clause.
type context struct {
	ctes *cteList
	// outer is the query around a subquery, or the tables before it in FROM.
	outer *scope
}

func (b *binder) query(q *syntax.Query, around context) relation {
	around = b.with(q, around)
	var r relation
	if s, isSelect := q.Body.(*syntax.Select); isSelect {
		r = b.selectBody(s, q, around)
	} else {
		r = b.ordered(b.body(q.Body, around), q, around)
	}
	if q.Limit == nil && q.Offset == nil {
		return r
	}
	limit, offset := b.rowCount(q.Limit, "LIMIT", algebra.NoLimit), b.rowCount(q.Offset, "OFFSET", 0)
	b.at(q.OrderAt)
	if limit != algebra.NoLimit || offset > 0 {
		r.node = b.graph.Limit(r.node, r.order, limit, offset)
	}
	return r
}

func (b *binder) body(body syntax.Body, around context) relation {
	switch body := body.(type) {
	case *syntax.Select:
		return b.selectBody(body, &syntax.Query{}, around)
	case *syntax.Values:
		return b.values(body, around)
	case *syntax.SetOperation:
		return b.setOperation(b.body(body.First, around), body.Steps, around)
	default:
		return b.query(body.(*syntax.Query), around)
	}
}

// ordered applies a query's ORDER BY to a body that is no SELECT, and so has no columns but those that it yields.
func (b *binder) ordered(r relation, q *syntax.Query, around context) relation {
	if q.OrderBy == nil {
		return r
	}
	s := b.newScope(r, b.graph.NextColumn(), around)
	s.ignoresQualifiers = true
	for _, c := range r.columns {
		s.addColumnItem(c, q.OrderAt)
	}
	s.clause = orderByOfSet
	keys := s.orderBy(q.OrderBy)
	b.at(q.OrderAt)
	r.order = s.orderOf(keys)
	r.node = s.node
	return r
}

// rowCount evaluates LIMIT or OFFSET. A null is as if it were left out.
func (b *binder) rowCount(e *syntax.Expr, clause string, absent int64) int64 {
	if e == nil {
		return absent
	}
	value := b.constant(e, clause, field.Long)
	switch {
	case !value.Valid:
		return absent
	case value.Int < 0:
		b.fail(e.Span, "%s cannot be negative", clause)
	}
	return value.Int
}

// constant evaluates an expression that may read no column, as a value of some type.
func (b *binder) constant(e *syntax.Expr, what string, t field.Type) field.Value {
	if varying := e.Find(func(e *syntax.Expr) bool { return e.Kind == syntax.Column || e.Query != nil }); varying != nil {
		b.fail(varying.Span, "%s takes only a constant", what)
	}
	s := b.newScope(relation{}, b.graph.NextColumn(), context{})
	s.clause = clause{name: what}
	value := expr.Fold(s.convert(s.bind(e), t, e.Span))
	if value.Op != expr.Literal {
		b.fail(e.Span, "%s needs a constant %s", what, t)
	}
	return value.Value
}

// orderKey is an entry of ORDER BY, before its value has a column.
type orderKey = expr.OrderKey

// orderBy binds an ORDER BY clause, whose entries may also be the names or positions of the select list.
func (s *scope) orderBy(items []syntax.SortItem) []orderKey {
	var keys []orderKey
	for _, item := range items {
		key := orderKey{Desc: item.Descending, NullsFirst: item.NullsFirst}
		if item.Expr.Kind != syntax.Star {
			key.Expr = s.outputOrExpression(item.Expr)
			keys = append(keys, key)
			continue
		}
		for i := range s.items {
			key.Expr = s.itemValue(i)
			keys = append(keys, key)
		}
	}
	return keys
}

// inputOrder returns the order that the scope's rows have from a subquery.
func (s *scope) inputOrder() (keys []orderKey) {
	for _, key := range s.order {
		keys = append(keys, orderKey{Expr: s.graph.Read(key.Col), Desc: key.Desc, NullsFirst: key.NullsFirst})
	}
	return keys
}

// orderOf computes the keys of an order, and leaves out those that cannot change it.
func (s *scope) orderOf(keys []orderKey) field.Order {
	var order field.Order
	var values []*expr.Expr
	for _, key := range keys {
		if value := s.ready(key.Expr); value.Op != expr.Literal {
			order, values = append(order, field.SortKey{Desc: key.Desc, NullsFirst: key.NullsFirst}), append(values, value)
		}
	}
	for i, c := range s.columnsFor(values, nil) {
		order[i].Col = c
	}
	return order
}
