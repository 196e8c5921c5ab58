package joinblock

import (
	"slices"

	"github.com/dagc/dagc/plan/expr"
)

// A grouping takes 0.0 and -0.0 for one key, and keeps either. But 1/x tells them apart. So an expression
// may change places with a grouping only if it does no more with such a key than compare it.

// eachInspected visits the columns whose equal values an expression might tell apart.
func eachInspected(e *expr.Expr, visit func(column *expr.Expr)) {
	switch {
	case e == nil:
	case e.Op == expr.Column:
		if !e.Type.EqualMeansIdentical() {
			visit(e)
		}
	default:
		compares := e.Op.Compares() || e.Op == expr.In || e.Op == expr.IsNull
		for _, arg := range e.Args {
			if !compares || arg.Op != expr.Column {
				eachInspected(arg, visit)
			}
		}
	}
}

// tellsEqualValuesApart reports whether a condition might differ on two rows that a grouping takes for equal.
func tellsEqualValuesApart(e *expr.Expr) (tells bool) {
	eachInspected(e, func(*expr.Expr) { tells = true })
	return tells
}

// findInspected marks the variables whose equal values the block might tell apart.
func (p *planner) findInspected() {
	mark := func(c *expr.Expr) { p.vars[c.Col].inspected = true }
	for _, c := range p.conditions {
		eachInspected(c.Expr, mark)
	}
	for _, v := range p.vars {
		eachInspected(v.definition, mark)
	}
	for _, e := range p.outputs {
		if e != nil && (!p.groups || e.Op != expr.Column) {
			eachInspected(e, mark)
		}
	}
	for _, m := range p.measures {
		for e := range m.Exprs() {
			if m.late && e.Op != expr.Column {
				eachInspected(e, mark)
			}
		}
	}
}

// mayGroup reports whether a set's rows may be grouped by all that is live, without losing the sign of a zero.
func (p *planner) mayGroup(s *joinSet, aggregated bool) bool {
	return !slices.ContainsFunc(p.carried, func(v *variable) bool { return v.inspected && v.liveAfter(s.relations, aggregated) })
}
