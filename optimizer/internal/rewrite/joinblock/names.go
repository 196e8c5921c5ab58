package joinblock

import (
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
)

// idFor returns origin's own id for the first operator of its kind that stands for it, and else a new id after it.
func (r *rewriter) idFor(origin *plan.Operator, kind plan.Kind, suffix string) string {
	sameKind := origin.Kind == kind || (origin.Kind.Pairs() && kind.Pairs())
	if sameKind && !r.reused[origin] {
		r.reused[origin] = true
		return origin.ID
	}
	return r.NewID(origin, suffix)
}

// quote writes an expression for a note.
func quote(e *expr.Expr, scope expr.Scope) string {
	const longest = 60
	if e.Size() > longest {
		return "a long expression"
	}
	text := e.Format(scope)
	if len(text) > longest {
		return display.Cut(text, longest)
	}
	return text
}
