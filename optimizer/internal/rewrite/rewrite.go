// Package rewrite turns the declared parts of a program into operators that yield the same rows and ship less.
//
// It is a list of passes from program to program. Each is a file of this package, but for the planner of
// join blocks, which is package joinblock. Package edit has what they share.
package rewrite

import (
	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/optimizer/internal/rewrite/joinblock"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// A pass returns a valid program with the same results, and logs each change. It never alters its
// argument, and returns it where it has nothing to do.
type pass struct {
	name string
	run  func(*plan.Program, *edit.Log) *plan.Program
}

var passes = [...]pass{
	{"drop distincts", dropDistincts},
	{"merge equal operators", mergeEqual},
	{"push limits", pushLimits},
	{"aggregate before expand", aggregateBeforeExpand},
	{"plan join blocks", joinblock.Plan},
	{"prune partitions", prunePartitions},
	{"merge equal filters and joins", mergeEqual},
	{"limit windows", limitWindows},
	{"combine distinct aggregates", combineDistinctAggregates},
	{"rescan", rescan},
}

// Result is a rewritten program, and what was done to it.
type Result struct {
	Program  *plan.Program
	Rewrites []physical.Rewrite
	// Bounded reports that some joins were too many to try every order.
	Bounded bool
	// Estimates has most of the program's operators.
	Estimates cost.Memo
}

// Apply rewrites a program. It never changes its argument, and returns it where no rule applies.
func Apply(p *plan.Program) Result {
	if !worthwhile(p) {
		return Result{Program: p}
	}
	var log edit.Log
	for _, pass := range passes {
		p = pass.run(p, &log)
	}
	return Result{Program: p, Rewrites: log.Rewrites, Bounded: log.Bounded, Estimates: log.Estimates}
}

// worthwhile reports whether a program has an expression or a function that says what it reads, or nothing opaque.
func worthwhile(p *plan.Program) bool {
	opaque := false
	for i := range p.Nodes {
		op := p.Nodes[i].Operator
		if op.Opaque() && op.ReadsAll() {
			opaque = true
		} else if op.Opaque() || op.Where != nil || op.Select != nil || op.Kind == plan.Aggregate {
			return true
		}
	}
	return !opaque
}

// has reports whether any of a program's operators is of a kind.
func has(p *plan.Program, kind plan.Kind) bool {
	for i := range p.Nodes {
		if p.Nodes[i].Kind == kind {
			return true
		}
	}
	return false
}
