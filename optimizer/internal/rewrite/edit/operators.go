package edit

import (
	"iter"
	"slices"
	"strconv"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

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

// Expressions yields each expression of an operator.
func Expressions(op *plan.Operator) iter.Seq[*expr.Expr] {
	return func(yield func(*expr.Expr) bool) {
		more := true
		visit := func(list ...*expr.Expr) {
			for _, e := range list {
				more = more && (e == nil || yield(e))
			}
		}
		visit(op.Where)
		visit(op.Select...)
		for _, a := range op.Aggregates {
			for e := range a.Exprs() {
				visit(e)
			}
		}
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
