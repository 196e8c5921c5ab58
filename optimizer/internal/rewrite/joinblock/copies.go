package joinblock

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// An operator with several readers is computed once, with every row and column that any of them wants.
// A copy for each reader does the common work again, but gets just that reader's filters and columns.
// Which ships less is hard to foresee. So the pass notes where copies look promising, plans the program a
// second time with them, and keeps the better result.

const (
	// maxCopiedShare is the most that the readers together may want of a shared output, for copies to be tried.
	maxCopiedShare = 0.5
	// leastCopyGain is the share of a program's bytes that copies must save.
	leastCopyGain = 0.1
	// maxCopied bounds the operators that are copied for one reader.
	maxCopied = 128
)

// copiesLookPromising reports whether the readers of a unit, which has been written out, want very different parts of it.
func (r *rewriter) copiesLookPromising(u *unit) bool {
	if len(u.uses) < 2 || len(u.uses) > maxCombined || !copyable(u) || u.recordWise() {
		return false
	}
	if b := u.block; b != nil && ((b.crosses && !b.groups) || slices.ContainsFunc(b.conditions, u.combinesReaders)) {
		return true
	}
	columns := u.out.estimate.Columns()
	wanted := 0.0
	for _, use := range u.uses {
		share, _ := cost.Selectivity(r.renumber(conjunction(use.filters), u.out.cols), [2][]cost.Column{columns})
		for c, needed := range use.need {
			if needed {
				wanted += share * u.out.estimate.Rows * columns[u.out.cols[c]].Width
			}
		}
	}
	return wanted < u.out.estimate.Bytes*maxCopiedShare
}

// combinesReaders reports whether a condition is an OR of the readers' filters. One that is left among a
// block's conditions could not be tested before its joins.
func (u *unit) combinesReaders(c *condition) bool {
	return c.Op == expr.Or && c.moved && c.origin == u.Operator && len(c.implied) == 0
}

// copyable reports whether two copies of an operator are sure to yield the same rows.
func copyable(u *unit) bool {
	if u.Pinned || u.FedBack || u.Opaque() || u.Within != plan.NoRef || len(u.Broadcast) > 0 {
		return false
	}
	if u.AnyExpression(func(e *expr.Expr) bool { return calls(e, expr.UserDefined) }) {
		return false
	}
	switch u.Kind {
	case plan.Map, plan.Filter, plan.Join, plan.Cross, plan.Union:
		return true
	case plan.Aggregate, plan.Distinct:
		// A sum of doubles depends on the order of its rows, and a group keeps either zero.
		inexact := func(f field.Field) bool { return !f.Type.EqualMeansIdentical() }
		arbitrary := func(a expr.Aggregate) bool {
			return a.Func != expr.Count && a.Func != expr.Sum && a.Func != expr.Min && a.Func != expr.Max
		}
		return joinsBlock(u) && !slices.ContainsFunc(u.Fields, inexact) && !slices.ContainsFunc(u.Aggregates, arbitrary)
	default:
		return false
	}
}

// withCopies returns the program in which each reader of a promising unit but the first has a copy of it,
// and of all that only it reads.
func withCopies(p *plan.Program, promising []plan.Ref, log *edit.Log) *plan.Program {
	e, usage := edit.NewEditor(p), edit.UsageOf(p)
	var budget int
	var duplicate func(plan.Ref) plan.Ref
	duplicate = func(ref plan.Ref) plan.Ref {
		budget--
		inputs := slices.Clone(e.Nodes[ref].Inputs)
		for side, in := range p.Nodes[ref].Inputs {
			if budget > 0 && usage[in].Private() && copyable(&unit{Node: &p.Nodes[in], Usage: usage[in]}) {
				inputs[side] = duplicate(in)
			}
		}
		op := *p.Nodes[ref].Operator
		op.ID = log.NewID(&op, "copy")
		return e.Add(&op, ref, inputs...)
	}
	served := make([]bool, len(p.Nodes))
	for i, reader := range p.Nodes {
		for side, ref := range reader.Inputs {
			if _, found := slices.BinarySearch(promising, ref); found && served[ref] {
				budget = maxCopied
				inputs := slices.Clone(e.Nodes[i].Inputs)
				inputs[side] = duplicate(ref)
				e.Set(plan.Ref(i), reader.Operator, inputs...)
				log.Record(edit.CopyShared, []string{p.Nodes[ref].ID, e.Nodes[inputs[side]].ID}, p.Nodes[ref].ID, reader.ID)
			}
			served[ref] = true
		}
	}
	return e.Program()
}
