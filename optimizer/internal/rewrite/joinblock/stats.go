package joinblock

import (
	"math"
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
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
		r.written = edit.Estimates(r.program, nil)
	}
	return &r.written[u.ref]
}

// withoutStats estimates an operator as it is written, but without its stats.
func (r *rewriter) withoutStats(u *unit) cost.Estimate {
	r.asWritten(u)
	op := *u.Operator
	op.Stats = nil
	var inputs []*cost.Estimate
	for _, in := range edit.SizedBy(r.program, u.Node) {
		inputs = append(inputs, &r.written[in])
	}
	return cost.Of(&op, inputs)
}

// hasOwnStats reports whether an operator's stats say more than a correction can, so that it must stay whole.
func (r *rewriter) hasOwnStats(u *unit) bool {
	return u.Stats != nil && (u.Stats.Columns != nil || u.Stats.Unique != nil || !r.withoutStats(u).Known())
}

// correction is how many times more rows a filter or join states than would be estimated.
func (r *rewriter) correction(u *unit) float64 {
	if u.Stats == nil || (u.Kind != plan.Filter && !u.Kind.Pairs()) {
		return 1
	}
	if plain := r.withoutStats(u); plain.Known() && plain.Rows > 0 {
		return r.asWritten(u).Rows / plain.Rows
	}
	return 1
}

// adjustedStats returns a unit's stats for the given columns of the rows that its pushed conditions leave.
func (r *rewriter) adjustedStats(u *unit, cols []field.Col, positions []field.Col) *plan.Stats {
	whole := len(cols) == len(u.Fields) && u.pushed == nil
	if u.Stats == nil || (whole && (u.block == nil || !u.Stats.Selectivity.Known)) {
		return u.Stats
	}
	stats := &plan.Stats{Sampled: u.Stats.Sampled}
	if u.Stats.Columns != nil {
		stats.Columns = edit.Pick(u.Stats.Columns, cols)
	}
	for _, key := range u.Stats.Unique {
		if key = edit.Pick(positions, key); !slices.Contains(key, field.None) {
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
