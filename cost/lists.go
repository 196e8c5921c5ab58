package cost

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// The estimators here are for operators that hold lists of expressions: values and expand.

func values(op *plan.Operator, _ []*Estimate) Estimate {
	rows := float64(len(op.Rows))
	e := Estimate{Estimate: physical.Estimate{Rows: rows, Basis: physical.Stated}, origin: rows}
	columns := listed(op, nil)
	for c := range columns {
		columns[c].Origin = rows
	}
	return e.withColumns(columns)
}

func expanded(op *plan.Operator, inputs []*Estimate) Estimate {
	in, lists := inputs[0], float64(len(op.Rows))
	e := Estimate{origin: in.origin, expansion: &expansion{op.Rows, in.Columns(), in.Rows}}
	e.Rows, e.Basis = min(in.Rows*lists, MaxRows), basis(true, in)
	e.Least, e.Most = min(in.Least*lists, MaxRows), min(in.Most*lists, MaxRows)
	return e.withColumns(listed(op, in.Columns()))
}

// listed describes the columns that an operator's lists make of an input's.
func listed(op *plan.Operator, input []Column) []Column {
	columns := make([]Column, len(op.Fields))
	for c := range columns {
		column, items, nulls := &columns[c], 0.0, 0.0
		column.Width = op.Fields[c].Type.Width()
		var constants map[field.Value]bool
		for _, row := range op.Rows {
			item := row[c]
			if item.Op == expr.Literal && !item.Value.Valid {
				nulls++
				continue
			}
			described := Describe(item, [2][]Column{input})
			items++
			if items == 1 {
				*column = described
			} else {
				origin := max(column.Origin, described.Origin)
				column.absorb(&described, 1/items)
				column.Origin = origin
			}
			if item.Op == expr.Literal {
				if constants == nil {
					constants = map[field.Value]bool{}
				}
				constants[item.Value] = true
			}
		}
		if count := float64(len(constants)); count > 0 && (column.Distinct > 0 || input == nil) {
			column.Distinct, column.Domain = max(column.Distinct, count), max(column.Domain, count)
		}
		if nulls > 0 {
			*column = column.detached()
			if op.Fields[c].Type == field.String { // a null text takes no room
				column.Width *= items / (items + nulls)
			}
		}
		if items == 0 { // null is its one value
			column.Distinct, column.Domain, column.Origin = 1, 1, 1
		}
		column.Nulls = (column.Nulls*items + nulls) / max(items+nulls, 1)
		column.unique = input == nil && len(constants) == len(op.Rows)
	}
	return columns
}

// An expansion is some lists, each applied to all rows of an input. Grouping sets are such lists, and the coarse
// ones have far fewer groups than the fine, which a description of whole columns cannot tell.
type expansion struct {
	lists [][]*expr.Expr
	input []Column
	rows  float64
}

// groups counts the groups list by list, and each once in every one of some tasks that has a row of it.
func (x *expansion) groups(keys []field.Col, tasks float64) (count float64, known bool) {
	known = true
	columns := make([]Column, len(keys))
	for _, list := range x.lists {
		for i, key := range keys {
			columns[i] = Describe(list[key], [2][]Column{x.input})
		}
		groups, counted := Groups(columns, x.rows)
		count, known = count+min(groups*tasks, x.rows), known && counted
	}
	return count, known
}

// Combined is the function Combined, which it improves on for the output of an expand.
func (e *Estimate) Combined(target *plan.Operator, output physical.Estimate, tasks int) physical.Estimate {
	combined := Combined(target, e.Estimate, output, tasks)
	if e.expansion == nil || target.Kind != plan.Aggregate || combined.Rows == 0 {
		return combined
	}
	if rows, _ := e.expansion.groups(target.Keys[0], float64(tasks)); rows < combined.Rows {
		combined.Rows, combined.Bytes, combined.Least = rows, combined.Bytes*rows/combined.Rows, min(combined.Least, rows)
	}
	return combined
}
