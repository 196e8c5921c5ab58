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
	e := Estimate{origin: in.origin, unexpanded: in.Columns()}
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
		column.Nulls = (column.Nulls*items + nulls) / max(items+nulls, 1)
		column.unique = input == nil && len(constants) == len(op.Rows)
	}
	return columns
}

// groupsOfLists counts the groups in the output of an expand list by list, as those of grouping sets
// are: a key that a list sets to a constant adds no groups to it.
func (e *Estimate) groupsOfLists(keys []field.Col) (count float64, known bool) {
	known = true
	columns := make([]Column, len(keys))
	for _, row := range e.op.Rows {
		for i, key := range keys {
			columns[i] = Describe(row[key], [2][]Column{e.unexpanded})
		}
		groups, counted := Groups(columns, e.Rows/float64(len(e.op.Rows)))
		count, known = count+groups, known && counted
	}
	return count, known
}
