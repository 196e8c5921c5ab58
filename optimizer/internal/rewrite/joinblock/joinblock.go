// Package joinblock is the rewrite pass that moves filters, prunes columns and orders joins.
//
// A block is a stretch of filters, maps and joins that feed only each other, with the grouping that ends
// them. It is held as SQL's SELECT … FROM … WHERE is: some relations, the conditions on them, and the
// expressions that are wanted. Any other operator is kept where it stands. The pass has three steps:
//
//  1. gather (gather.go) builds the blocks, from the sources on.
//  2. demand (demand.go, conditions.go) goes from the sinks to the sources. It tells each operator which
//     rows and columns its readers want, and places each block's conditions.
//  3. emit (emit.go) goes from the sources on again, now with estimates. For each block a planner finds the
//     join order that ships least (order.go, candidates.go), and a writer turns that into operators (write.go).
package joinblock

import (
	"sync"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

// Plan returns a program with its blocks planned, or the program itself where no rule applies.
func Plan(p *plan.Program, log *edit.Log) *plan.Program {
	before := log.Clone()
	once := planOnce(p, log)
	if once.promising == nil {
		return once.program
	}
	copied := planOnce(withCopies(p, once.promising, before), before)
	if copied.shipped >= once.shipped*(1-leastCopyGain) {
		return once.program
	}
	*log = *before
	return copied.program
}

// An attempt is a program with its blocks planned.
type attempt struct {
	program *plan.Program
	// shipped is the bytes that it is expected to ship.
	shipped float64
	// promising lists the shared operators of the old program that copies might improve on.
	promising []plan.Ref
}

func planOnce(p *plan.Program, log *edit.Log) attempt {
	scratch := scratches.Get().(*scratch)
	defer scratch.release()
	r := rewriter{program: p, Log: log, model: cost.ModelFor(p.Cluster), scratch: scratch, units: scratch.allUnits.Take(len(p.Nodes))}
	for i, usage := range edit.UsageOf(p) {
		r.units[i] = unit{Node: &p.Nodes[i], Usage: usage, ref: plan.Ref(i)}
	}
	earlier := len(log.Rewrites)
	r.gather()
	r.demand()
	r.emit()
	result := attempt{program: p, promising: r.promising}
	if len(log.Rewrites) > earlier {
		result.program, log.Estimates = r.assemble(), r.memo()
	}
	for _, n := range r.nodes {
		result.shipped += (n.shipped[0] + n.shipped[1] + n.broadcast) * n.rounds
	}
	return result
}

// A rewriter is the state of the pass over one program.
type rewriter struct {
	*edit.Log
	program *plan.Program
	model   cost.Model
	units   []unit // by plan.Ref
	// opened holds every block's relations, by base. Their columns are numbered through, and columns counts them.
	opened  []*relation
	columns field.Col
	// written holds the estimates of the program as it is written, once something has asked for them.
	written []cost.Estimate
	// pushes is the credit for moving filters, and searched counts the pairs that exact searches have looked at.
	pushes, searched int
	promising        []plan.Ref

	*scratch
}

// scratch holds the memory that later calls use again.
type scratch struct {
	// nodes lists the operators of the new program as they are made.
	nodes []*node
	// reused marks the program's operators whose id a new one has taken over.
	reused        map[*plan.Operator]bool
	partitionings props.Table
	// sets holds those of the block that is being planned.
	sets  map[bitSet]*joinSet
	pairs [][2]bitSet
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
	allSets       slab.Slab[joinSet]
	allKeys       slab.Slab[liveKey]
	allCandidates slab.Slab[candidate]
}

var scratches = sync.Pool{New: func() any {
	return &scratch{reused: map[*plan.Operator]bool{}, sets: map[bitSet]*joinSet{}}
}}

func (s *scratch) release() {
	const mostKept = 1000
	if len(s.nodes) > mostKept { // a large map is slow to clear for every small program after it
		return
	}
	s.nodes = s.nodes[:0]
	clear(s.reused)
	s.partitionings.Reset()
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

// A unit is an operator of the program on its way through the three steps.
type unit struct {
	*plan.Node
	edit.Usage
	ref plan.Ref
	// block is set where the operator ends one. An operator without one is kept, unless it is absorbed by its reader.
	block    *block
	absorbed bool
	// unread marks an operator whose readers have all turned out not to need it.
	unread bool
	// prunable marks a kept operator that can do without its unread columns.
	prunable bool
	// inputs are a kept operator's, in the order of edit.AppendReads.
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
	// moved reports that it no longer stands where it was written, and redundant that it only follows from what does.
	moved, redundant bool
}

func (r *rewriter) unit(ref plan.Ref) *unit { return &r.units[ref] }

func (r *rewriter) newUse(from *unit) *use {
	u := r.allUses.New()
	u.from, u.need = from, make([]bool, len(from.Fields))
	from.uses = append(from.uses, u)
	return u
}
