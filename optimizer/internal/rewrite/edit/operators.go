package edit

import (
	"slices"
	"strconv"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// NewMap returns a map that yields some items.
func NewMap(id string, items []expr.Item) *plan.Operator {
	op := &plan.Operator{ID: id, Kind: plan.Map}
	SetSelect(op, items, 1)
	return op
}

// NewAggregate returns an aggregate over an input with the given fields. It yields the keys, then the named aggregates.
func NewAggregate(id string, input field.Schema, keys []field.Col, aggregates []expr.Aggregate, names []string) *plan.Operator {
	op := &plan.Operator{ID: id, Kind: plan.Aggregate, Fields: Pick(input, keys), Aggregates: aggregates, Combinable: true}
	forwards := slices.Clone(keys)
	for i, a := range aggregates {
		op.Fields, forwards = append(op.Fields, field.Field{Name: names[i], Type: a.Type()}), append(forwards, field.None)
		op.Combinable = op.Combinable && a.Combinable()
	}
	MakeNamesUnique(op.Fields)
	op.Forwards = [][]field.Col{forwards}
	if len(keys) > 0 {
		op.Keys[0] = keys
	}
	return op
}

// NewExpand returns an expand that yields each of some rows, which have the given fields.
func NewExpand(id string, fields field.Schema, rows [][]*expr.Expr) *plan.Operator {
	MakeNamesUnique(fields)
	forwards := plan.ForwardsOf(rows[0], 1)
	for _, row := range rows[1:] {
		for c, e := range row {
			if !e.Equal(rows[0][c]) {
				forwards[0][c] = field.None
			}
		}
	}
	return &plan.Operator{ID: id, Kind: plan.Expand, Fields: fields, Rows: rows, Forwards: forwards}
}

// SetSelect gives a map, join or cross its output.
func SetSelect(op *plan.Operator, items []expr.Item, inputs int) {
	op.Fields, op.Select = make(field.Schema, len(items)), make([]*expr.Expr, len(items))
	for c, item := range items {
		op.Fields[c], op.Select[c] = field.Field{Name: item.Name, Type: item.Expr.Type}, item.Expr
	}
	MakeNamesUnique(op.Fields)
	op.Forwards = plan.ForwardsOf(op.Select, inputs)
}

// MakeNamesUnique numbers each name that an earlier field has.
func MakeNamesUnique(fields field.Schema) {
	seen := make(map[string]int, len(fields))
	for c, f := range fields {
		for seen[fields[c].Name] > 0 {
			seen[f.Name]++
			fields[c].Name = f.Name + "_" + strconv.Itoa(seen[f.Name])
		}
		seen[fields[c].Name]++
	}
}

// Pick returns the entries of a list at some columns, or nil for none.
func Pick[T any](list []T, cols []field.Col) []T {
	if len(cols) == 0 {
		return nil
	}
	picked := make([]T, len(cols))
	for i, c := range cols {
		picked[i] = list[c]
	}
	return picked
}

// FirstCols returns the columns 0 to n-1, or nil for none.
func FirstCols(n int) []field.Col {
	cols := slices.Grow([]field.Col(nil), n)
	for c := range field.Col(n) {
		cols = append(cols, c)
	}
	return cols
}
