// Package rewrite turns the declared parts of a program into operators that yield the same rows and ship less.
//
// Neighbouring filters, maps and joins, with the grouping that ends them, are gathered into a block: some
// relations, the conditions on them, and the expressions that are wanted. Demands for rows and columns flow
// from the sinks to the sources. Then each block is planned, and written out as operators again.
package rewrite

import (
	"slices"
	"sync"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// Result is a rewritten program, and what was done to it.
type Result struct {
	Program  *plan.Program
	Rewrites []physical.Rewrite
	// Bounded reports that some joins were too many to try every order.
	Bounded bool
}

// Apply rewrites a program. It never changes its argument, and returns it where no rule applies.
func Apply(p *plan.Program) Result {
	if !worthwhile(p) {
		return Result{Program: p}
	}
	scratch := scratches.Get().(*scratch)
	defer scratch.release()
	r := rewriter{program: p, scratch: scratch, units: scratch.allUnits.Take(len(p.Nodes))}
	r.mergeEqual()
	r.gather()
	r.demand()
	r.emit()
	if len(r.rewrites) == 0 {
		return Result{Program: p, Bounded: r.bounded}
	}
	return Result{Program: r.assemble(), Rewrites: r.rewrites, Bounded: r.bounded}
}

// worthwhile reports whether a program has an expression, or nothing opaque.
func worthwhile(p *plan.Program) bool {
	opaque := false
	for i := range p.Nodes {
		op := p.Nodes[i].Operator
		if op.Opaque() {
			opaque = true
		} else if op.Where != nil || op.Select != nil || op.Kind == plan.Aggregate {
			return true
		}
	}
	return !opaque
}

type rewriter struct {
	program *plan.Program
	units   []unit // by plan.Ref
	// opened holds every block's relations, by base. Their columns are numbered through, and columns counts them.
	opened  []*relation
	columns field.Col
	// written holds the estimates of the program as it is written, once something has asked for them.
	written  []cost.Estimate
	rewrites []physical.Rewrite
	bounded  bool
	// pushes is the credit for moving filters, and searched counts the pairs that exact searches have looked at.
	pushes, searched int
	// made counts the nodes.
	made int

	*scratch
}

// scratch holds what later calls use again.
type scratch struct {
	// taken counts the uses of each id.
	taken map[string]int
	// table holds the sets of the block that is being planned.
	table map[mask]*set
	pairs [][2]mask
	// common holds Columns by position, side and type.
	common [32][2][field.BaseTypes]*expr.Expr

	allUnits      slab.Slab[unit]
	allNodes      slab.Slab[node]
	allUses       slab.Slab[use]
	allVars       slab.Slab[variable]
	allBlocks     slab.Slab[block]
	allRelations  slab.Slab[relation]
	allConditions slab.Slab[condition]
	gathered      slab.Slab[expr.Expr]
	// These last for one block.
	allSets slab.Slab[set]
	allKeys slab.Slab[liveKey]
	allWays slab.Slab[way]
}

var scratches = sync.Pool{New: func() any { return &scratch{taken: map[string]int{}, table: map[mask]*set{}} }}

func (s *scratch) release() {
	const mostKept = 1000
	if len(s.taken) > mostKept { // a large map is slow to clear for every small program after it
		return
	}
	clear(s.taken)
	s.allUnits.Reset()
	s.allNodes.Reset()
	s.allUses.Reset()
	s.allVars.Reset()
	s.allBlocks.Reset()
	s.allRelations.Reset()
	s.allConditions.Reset()
	s.gathered.Reset()
	scratches.Put(s)
}

// A unit is an operator of the program on its way through the passes.
type unit struct {
	*plan.Node
	ref plan.Ref
	// same is the unit that yields this one's rows: itself, unless it was merged or dropped.
	same *unit
	// readers counts the channels out of the operator.
	readers int
	// fixed marks an operator that no rule may move or drop, and fedBack one that a loop names.
	fixed, fedBack bool
	// vouches marks an operator whose unique keys a rule may have relied on. They stay in the plan, for a run to check.
	vouches bool
	// block is set where the operator ends one. An operator without one is kept, unless it is absorbed by its reader.
	block    *block
	absorbed bool
	// inputs are a kept operator's: its inputs, side inputs, then what its loop names.
	inputs []*use
	uses   []*use
	// need marks the columns that are read, and pushed holds the readers' conditions that it took over.
	need   []bool
	pushed []*expr.Expr
	out    output
}

// A use is what one reader wants of a unit.
type use struct {
	from    *unit
	need    []bool
	filters []filter
}

// A filter is a conjunct, with the operator where it was written.
type filter struct {
	*expr.Expr
	origin *plan.Operator
	// moved reports that it no longer stands where it was written, and echo that it only follows from what does.
	moved, echo bool
}

func (r *rewriter) unit(ref plan.Ref) *unit { return r.units[ref].same }

// live reports whether the unit is written out in its own right.
func (u *unit) live() bool { return u.same == u && !u.absorbed }

func (r *rewriter) newUse(from *unit) *use {
	u := r.allUses.New()
	u.from, u.need = from, make([]bool, len(from.Fields))
	from.uses = append(from.uses, u)
	return u
}

// reads appends all that a node reads to a list, in the order of the program's walk.
func reads(list []plan.Ref, n *plan.Node) []plan.Ref {
	list = append(list, n.Inputs...)
	for _, side := range n.Broadcast {
		list = append(list, side.From)
	}
	if n.Loop != nil {
		list = append(list, n.Loop.Delta, n.Loop.Next, n.Loop.UntilEmpty)
	}
	return slices.DeleteFunc(list, func(ref plan.Ref) bool { return ref == plan.NoRef })
}
