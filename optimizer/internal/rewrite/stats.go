package rewrite

import (
	"math"
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// asWritten estimates an operator in the program as it is written.
func (r *rewriter) asWritten(u *unit) *cost.Estimate {
	if u.Kind == plan.Source {
		e := cost.Of(u.Operator, nil)
		return &e
	}
	if r.written == nil {
		r.written = make([]cost.Estimate, len(r.units))
		for i := range r.units {
			r.written[i] = cost.Of(r.units[i].Operator, r.writtenInputs(&r.units[i]))
		}
	}
	return &r.written[u.ref]
}

func (r *rewriter) writtenInputs(u *unit) []*cost.Estimate {
	var inputs []*cost.Estimate
	for _, in := range r.sizedBy(u) {
		inputs = append(inputs, &r.written[in])
	}
	return inputs
}

// sizedBy returns the operators whose estimates a unit's follows from.
func (r *rewriter) sizedBy(u *unit) []plan.Ref {
	switch u.Kind {
	case plan.Workset:
		return r.units[u.Within].Inputs[1:]
	case plan.PartialSolution, plan.SolutionSet:
		return r.units[u.Within].Inputs[:1]
	case plan.BulkIteration:
		return []plan.Ref{u.Loop.Next}
	default:
		return u.Inputs
	}
}

// unstated estimates an operator as it is written, but without its stats.
func (r *rewriter) unstated(u *unit) cost.Estimate {
	r.asWritten(u)
	op := *u.Operator
	op.Stats = nil
	return cost.Of(&op, r.writtenInputs(u))
}

// describesItself reports whether an operator's stats say more than a correction can, so that it must stay whole.
func (r *rewriter) describesItself(u *unit) bool {
	return u.Stats != nil && (u.Stats.Columns != nil || u.Stats.Unique != nil || !r.unstated(u).Known())
}

// correction is how many times more rows a filter or join states than would be estimated.
func (r *rewriter) correction(u *unit) float64 {
	if u.Stats == nil || (u.Kind != plan.Filter && !u.Kind.Pairs()) {
		return 1
	}
	if plain := r.unstated(u); plain.Known() && plain.Rows > 0 {
		return r.asWritten(u).Rows / plain.Rows
	}
	return 1
}

// restated returns a unit's stats for the given columns of the rows that its pushed conditions leave.
func (r *rewriter) restated(u *unit, cols []field.Col, positions []field.Col) *plan.Stats {
	whole := len(cols) == len(u.Fields) && u.pushed == nil
	if u.Stats == nil || (whole && (u.block == nil || !u.Stats.Selectivity.Known)) {
		return u.Stats
	}
	stats := &plan.Stats{Sampled: u.Stats.Sampled}
	if u.Stats.Columns != nil {
		stats.Columns = pick(u.Stats.Columns, cols)
	}
	for _, key := range u.Stats.Unique {
		if key = pick(positions, key); !slices.Contains(key, field.None) {
			stats.Unique = append(stats.Unique, key)
		}
	}
	sized := u.Stats.Size.Known || u.Stats.RowSize.Known
	if u.Kind == plan.Source && !sized {
		stats.Rows = u.Stats.Rows
		return stats
	}
	written := r.asWritten(u)
	columns := written.Columns()
	if written.Known() && (u.Stats.Rows.Known || u.Stats.Size.Known || u.Stats.Selectivity.Known) {
		share, _ := cost.Selectivity(expr.NewAnd(u.pushed...), [2][]cost.Column{columns})
		stats.Rows = plan.Known(math.Ceil(written.Rows * share))
		stats.Planned = u.pushed != nil || (!u.Stats.Rows.Known && !u.Stats.Size.Known)
	}
	if sized {
		for _, c := range cols {
			stats.RowSize = plan.Known(stats.RowSize.Value + columns[c].Width)
		}
	}
	return stats
}
