package edit

import (
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Columns returns an expression for each of an input's fields.
func Columns(fields field.Schema) []*expr.Expr {
	columns := make([]*expr.Expr, len(fields))
	for c, f := range fields {
		columns[c] = expr.NewColumn(0, field.Col(c), f.Type)
	}
	return columns
}

// Items selects each of an input's fields as it is.
func Items(fields field.Schema) []expr.Item {
	items := make([]expr.Item, len(fields))
	for c, column := range Columns(fields) {
		items[c] = expr.Item{Name: fields[c].Name, Expr: column}
	}
	return items
}

// AllColumns reports whether something holds of every column that an expression reads.
func AllColumns(e *expr.Expr, holds func(column *expr.Expr) bool) bool {
	for c := range e.Columns() {
		if !holds(c) {
			return false
		}
	}
	return true
}

// PartialWidth is the size of an aggregate's partial results.
func PartialWidth(a expr.Aggregate) float64 {
	width := 0.0
	for _, partial := range a.Partials() {
		width += partial.Type().Width()
	}
	return width
}

// Finish returns an aggregate's result from its merged partial results. Without keys there may have been none to merge.
func Finish(a expr.Aggregate, merged []*expr.Expr, keyless bool) *expr.Expr {
	if keyless && a.OverNoRows().Valid { // the sum of no counts is null
		return expr.NewCall(expr.Coalesce, a.Finish(merged), expr.NewInteger(0))
	}
	return a.Finish(merged)
}
