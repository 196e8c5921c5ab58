package rewrite

import (
	"fmt"
	"strconv"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/physical"
)

// A rule is one kind of change: its name, and the pattern of its note.
type rule struct{ name, note string }

var (
	mergeEqual    = rule{"merge-equal", "%s does the same as %s, which now serves the readers of both"}
	dropDistinct  = rule{"drop-distinct", "%s is dropped, because the rows of %s are already unique on its keys"}
	mergeSteps    = rule{"merge-steps", "the work of %s is done by its neighbours"}
	factorOr      = rule{"factor-or", "what every branch of an OR in %s asks is tested on its own"}
	tightenJoin   = rule{"tighten-join", "%s becomes a join of type %s, because %s discards the rows that it pads"}
	crossToJoin   = rule{"cross-to-join", "%s pairs rows by equal keys, and no longer each with each"}
	pushFilter    = rule{"push-filter", "%s, from %s, is tested on %s"}
	passFilter    = rule{"pass-filter", "%s, from %s, also holds of the equal key of %s"}
	deriveFilter  = rule{"derive-filter", "%s follows from an OR in %s, and is tested on %s"}
	filterShared  = rule{"filter-shared", "%s yields only the rows that one of its readers keeps"}
	pruneColumns  = rule{"prune-columns", "%s yields %s of its %s fields"}
	computeEarly  = rule{"compute-early", "%s is computed early, in %s"}
	orderJoins    = rule{"order-joins", "joins as %s, to ship about %s in place of %s"}
	reduceByKeys  = rule{"reduce-by-keys", "%s is cut by the keys of %s before it is shipped, which should leave %s of its rows"}
	distinctKeys  = rule{"distinct-keys", "%s asks only whether a partner exists, so repeats in %s are dropped first"}
	groupEarly    = rule{"aggregate-early", "%s begins on %s, before a join, which leaves about %s rows"}
	splitDistinct = rule{"split-count-distinct", "%s first drops repeats, so that a combiner can help"}
	shareShuffle  = rule{"share-shuffle", "%s is shuffled by %s once for all its readers"}
)

// record notes a use of a rule on some operators.
func (r *rewriter) record(rule rule, ids []string, words ...any) {
	r.rewrites = append(r.rewrites, physical.Rewrite{Rule: rule.name, Nodes: ids, Note: fmt.Sprintf(rule.note, words...)})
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

// name returns origin's own id for the first operator of its kind that stands for it, and else a new id after it.
func (r *rewriter) name(origin *plan.Operator, kind plan.Kind, suffix string) string {
	if sameKind := origin.Kind == kind || (origin.Kind.Pairs() && kind.Pairs()); sameKind && r.taken[origin.ID] == 0 {
		r.taken[origin.ID]++
		return origin.ID
	}
	return r.added(origin, suffix)
}

// added returns a new id after an operator of the program.
func (r *rewriter) added(origin *plan.Operator, suffix string) string {
	id := origin.ID + "." + suffix
	count := r.taken[id] + 1
	if r.taken[id] = count; count > 1 {
		return id + strconv.Itoa(count)
	}
	return id
}
