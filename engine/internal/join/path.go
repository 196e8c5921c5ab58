package join

import (
	"slices"

	"github.com/dagc/dagc/plan/expr"
)

// A path is a way to find the partners of a probing row without trying every built row. It may find too many, since
// the join's condition is still tested, but never too few.
type path struct {
	// keys are equal on both sides.
	keys []key
	// only holds, by side, what a row must meet by itself.
	only [2][]*expr.Expr
	// bounds are inequalities between the sides.
	bounds []bound
}

// key holds an expression over each side.
type key struct {
	sides      [2]*expr.Expr
	nullsMatch bool
}

// bound says that the built side's value is at most, or at least, the probing side's.
type bound struct {
	sides  [2]*expr.Expr
	atMost bool
	strict bool
}

// maxPaths bounds the alternatives of an OR that each get a path.
const maxPaths = 16

// pathsOf reads paths out of a condition, each of them narrower than a join's own. A pair that meets the condition is
// on one of them. There are none where the condition is of no help.
func pathsOf(condition *expr.Expr, own path, built int) []path {
	if condition == nil {
		return nil
	}
	terms := condition.Conjuncts()
	common := own.with(terms, built)
	if len(common.keys) > len(own.keys) {
		return []path{common}
	}
	for _, term := range terms {
		if term.Op != expr.Or || len(term.Args) > maxPaths || !term.Reads(0) || !term.Reads(1) {
			continue
		}
		var paths []path
		for _, alternative := range term.Args {
			paths = append(paths, common.with(alternative.Conjuncts(), built))
		}
		if !slices.ContainsFunc(paths, func(p path) bool { return p.size() == common.size() }) {
			return paths
		}
	}
	if common.size() == own.size() {
		return nil
	}
	return []path{common}
}

func (p path) size() int { return len(p.keys) + len(p.only[0]) + len(p.only[1]) + len(p.bounds) }

// with narrows a path by those of some conditions that it can use.
func (p path) with(terms []*expr.Expr, built int) path {
	p = path{slices.Clip(p.keys), [2][]*expr.Expr{slices.Clip(p.only[0]), slices.Clip(p.only[1])}, slices.Clip(p.bounds)}
	for _, term := range terms {
		op, sides := acrossSides(term)
		switch {
		case !term.Reads(1):
			p.only[0] = append(p.only[0], term)
		case !term.Reads(0):
			p.only[1] = append(p.only[1], term)
		case op == expr.Equal:
			p.keys = append(p.keys, key{sides: sides})
		case op != expr.NotEqual:
			less := op == expr.Less || op == expr.LessEqual
			p.bounds = append(p.bounds, bound{sides: sides, atMost: less == (built == 0), strict: op == expr.Less || op == expr.Greater})
		}
	}
	return p
}

// acrossSides restates a comparison of the two sides with the left one first, and with values that are stored alike.
// For anything else it returns NotEqual, which narrows nothing.
func acrossSides(e *expr.Expr) (op expr.Op, sides [2]*expr.Expr) {
	if !e.Op.Compares() {
		return expr.NotEqual, sides
	}
	op, left, right := e.Op, e.Args[0], e.Args[1]
	if left.Reads(1) {
		op, left, right = op.Mirrored(), right, left
	}
	left, right, lossless := expr.AsKeys(left, right)
	if left.Reads(1) || right.Reads(0) || (!lossless && op != expr.Equal) {
		return expr.NotEqual, sides
	}
	return op, [2]*expr.Expr{left, right}
}
