//go:build linux

package main

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// sqlOf writes a program with one sink as one query, which DuckDB is free to optimize.
func sqlOf(p *plan.Program) string {
	steps := make([]string, len(p.Nodes))
	for i, n := range p.Nodes {
		steps[i] = fmt.Sprintf("n%d (%s) AS (%s)", i, strings.Join(n.Fields.Names(), ", "), stepOf(p, n))
	}
	return fmt.Sprintf("WITH %s FROM n%d", strings.Join(steps, ",\n"), len(steps)-1)
}

func stepOf(p *plan.Program, n plan.Node) string {
	if n.Kind == plan.Source {
		var types []string
		for _, f := range n.Fields {
			types = append(types, fmt.Sprintf("'%s': '%s'", f.Name, f.Type))
		}
		return fmt.Sprintf("SELECT %s FROM read_csv('%s', header = true, types = {%s})",
			strings.Join(n.Fields.Names(), ", "), filepath.Join(p.Dir, n.File.Path), strings.Join(types, ", "))
	}
	var inputs [2]field.Schema
	for side, ref := range n.Inputs {
		inputs[side] = p.Nodes[ref].Fields
	}
	printer := expr.Printer{Dialect: func(_ expr.Printer, e *expr.Expr) (string, bool) {
		if e.Op == expr.Column {
			return fmt.Sprintf("t%d.%s", e.Side, inputs[e.Side][e.Col].Name), true
		}
		return expr.FormatValue(e.Value) + "::DOUBLE", e.Op == expr.Literal && e.Type == field.Double
	}}
	var outputs, conditions []string
	for _, e := range n.Select {
		outputs = append(outputs, printer.Print(e))
	}
	if n.Where != nil {
		conditions = append(conditions, printer.Operand(n.Where))
	}
	from, keys := fmt.Sprintf("FROM n%d t0", n.Inputs[0]), inputs[0].NamesOf(n.Keys[0])
	switch n.Kind {
	case plan.Filter:
		return from + " WHERE " + conditions[0]
	case plan.Join, plan.Cross:
		for i, key := range inputs[1].NamesOf(n.Keys[1]) {
			conditions = append(conditions, fmt.Sprintf("t0.%s = t1.%s", keys[i], key))
		}
		from += fmt.Sprintf(" %s JOIN n%d t1 ON %s", n.JoinType, n.Inputs[1], strings.Join(append(conditions, "true"), " AND "))
	case plan.Aggregate:
		outputs, from = keys, from+" GROUP BY ALL"
		for _, a := range n.Aggregates {
			outputs = append(outputs, printer.PrintAggregate(a))
		}
	case plan.Distinct:
		outputs = []string{"DISTINCT *"}
	case plan.Sort:
		from += " ORDER BY " + strings.Join(n.SortBy[0].Spell(inputs[0]), ", ")
		if n.Limited {
			from += fmt.Sprint(" LIMIT ", n.Limit)
		}
	default:
	}
	if outputs == nil {
		return from
	}
	return "SELECT " + strings.Join(outputs, ", ") + " " + from
}
