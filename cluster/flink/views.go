package flink

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// translator writes a view for each node.
type translator struct {
	plan *physical.OptimizedPlan
	// assume lets a source's file be missing from this machine.
	assume bool
	// unhinted writes SQL as a person would, and leaves the strategies to Flink.
	unhinted bool
	// target is the folder that a sink writes.
	target func(sink *physical.Node) string

	Script
	sharing   sharing
	relations []relation // by node
	inserts   []string
}

// relation is a view that holds a node's rows.
type relation struct {
	name   string
	fields field.Schema
	// order is that of an earlier sort. SQL keeps none across views, so the keys travel to the sink in extra columns.
	order []sortKey
	// nan reports that a double may be NaN.
	nan bool
}

type sortKey struct {
	sql string
	field.SortKey
}

func (t *translator) script() (*Script, error) {
	t.sharing = sharingOf(t.plan)
	t.settings, t.relations = settings(t.plan, !t.unhinted), make([]relation, len(t.plan.Nodes))
	for _, n := range t.plan.Nodes {
		if err := t.node(n); err != nil {
			return nil, refusal(n, "%w", err)
		}
	}
	for _, n := range t.plan.Nodes {
		if t.sharing.forks[n.Index] && !t.unhinted {
			t.share(n)
		}
	}
	t.statements = append(t.statements, "EXECUTE STATEMENT SET BEGIN\n"+strings.Join(t.inserts, ";\n")+";\nEND")
	return &t.Script, nil
}

func (t *translator) node(n *physical.Node) error {
	if leftToFlink(n) {
		t.relations[n.Index] = t.relations[n.Inputs[0].From.Index]
		return nil
	}
	var inputs []relation
	e := &expressions{}
	for side, c := range n.Inputs {
		in := t.relations[c.From.Index]
		if inputs, e.nan = append(inputs, in), e.nan || in.nan; side < len(e.inputs) {
			e.inputs[side] = in.fields
		}
	}
	out, query := relation{name: identifier(n.ID), fields: n.Fields}, ""
	switch n.Kind {
	case plan.Sink:
		t.sink(n, inputs[0], e)
		return e.err
	case plan.Source:
		query, e.err = t.source(n)
	case plan.Map, plan.Filter:
		query = out.stream(n, inputs[0], e)
	case plan.Sort, plan.SortPartition:
		query = out.sort(n, inputs[0], e)
	case plan.Aggregate:
		query = aggregate(n, inputs[0], e)
	case plan.Distinct:
		query = distinct(n, inputs[0])
	case plan.Union:
		query = out.union(n, inputs)
	case plan.Join, plan.Cross:
		e.paired = true
		query = t.join(n, inputs[plan.Left], inputs[plan.Right], e)
	default:
		return errors.New("SQL has no such operator")
	}
	out.nan = e.nan
	t.relations[n.Index] = out
	t.statements = append(t.statements, "CREATE TEMPORARY VIEW "+out.name+" AS\n"+query)
	return e.err
}

func names(fields field.Schema) []string {
	items := make([]string, len(fields))
	for i, f := range fields {
		items[i] = identifier(f.Name)
	}
	return items
}

func pick(items []string, cols []field.Col) (picked []string) {
	for _, c := range cols {
		picked = append(picked, items[c])
	}
	return picked
}

// list joins a select list, which SQL does not allow to be empty.
func list(items []string) string {
	return cmp.Or(strings.Join(items, ", "), "TRUE AS "+ownName("", "row"))
}

// named gives each item the name of its field.
func named(items []string, fields field.Schema) []string {
	for i, name := range names(fields) {
		if items[i] != name && items[i] != "l."+name && items[i] != "r."+name {
			items[i] += " AS " + name
		}
	}
	return items
}

func (r *relation) stream(n *physical.Node, in relation, e *expressions) string {
	items := names(in.fields)
	if n.Kind == plan.Map {
		items = named(e.all(n.Select), n.Fields)
	}
	r.order = in.order
	for _, key := range in.order {
		items = append(items, key.sql)
	}
	query := "SELECT " + list(items) + "\nFROM " + in.name
	if n.Where != nil {
		query += "\nWHERE " + e.sql(n.Where)
	}
	return query
}

func (r *relation) sort(n *physical.Node, in relation, e *expressions) string {
	items := names(in.fields)
	for i, key := range e.sortKeys(n.SortBy[0]) {
		name := ownName("", fmt.Sprint("key", i))
		items, r.order = append(items, key.sql+" AS "+name), append(r.order, sortKey{name, key.SortKey})
	}
	query := "SELECT " + list(items) + "\nFROM " + in.name
	if n.Limited {
		const mostRows = 1<<31 - 1
		if n.Limit > mostRows {
			e.refuse("a limit above %d", mostRows)
		}
		// Flink 2.2 cannot read back a view that ends with ORDER BY.
		query = fmt.Sprintf("SELECT * FROM (%s%s\nLIMIT %d)", query, orderBy(r.order), n.Limit)
	}
	return query
}

func (e *expressions) sortKeys(order field.Order) (keys []sortKey) {
	for _, key := range order {
		keys = append(keys, sortKey{e.ordered(e.column(0, key.Col)), key})
	}
	return keys
}

func orderBy(order []sortKey) string {
	if order == nil {
		return ""
	}
	items := make([]string, len(order))
	for i, key := range order {
		items[i] = key.sql
		if key.Desc {
			items[i] += " DESC"
		}
		if key.NullsFirst {
			items[i] += " NULLS FIRST"
		} else {
			items[i] += " NULLS LAST"
		}
	}
	return "\nORDER BY " + list(items)
}

func aggregate(n *physical.Node, in relation, e *expressions) string {
	keys := pick(names(in.fields), n.Keys[0])
	items := slices.Clone(keys)
	for _, a := range n.Aggregates {
		items = append(items, e.aggregate(a))
	}
	if items == nil {
		return "SELECT " + list(nil)
	}
	query := "SELECT " + list(named(items, n.Fields)) + "\nFROM " + in.name
	if keys != nil {
		query += "\nGROUP BY " + list(keys)
	}
	return query
}

func distinct(n *physical.Node, in relation) string {
	all := names(in.fields)
	if len(n.Keys[0]) == len(all) {
		return "SELECT DISTINCT " + list(all) + "\nFROM " + in.name
	}
	keys, rank := list(pick(all, n.Keys[0])), ownName("", "rank")
	return fmt.Sprintf("SELECT %s\nFROM (SELECT *, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %s) AS %s FROM %s)\nWHERE %[4]s = 1",
		list(all), keys, list(all), rank, in.name)
}

func (r *relation) union(n *physical.Node, inputs []relation) string {
	if n.Partial() { // its combines are left out, so it has their input's fields
		r.fields = inputs[0].fields
	}
	parts := make([]string, len(inputs))
	for i, in := range inputs {
		parts[i] = "SELECT " + list(names(r.fields)) + " FROM " + in.name
	}
	return strings.Join(parts, "\nUNION ALL ")
}
