package joinblock

import (
	"slices"
	"strings"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
)

const (
	// maxPairs is how many pairs of sets the exact search of one block may look at. Once a program
	// has spent programPairs, its further blocks get pairsPerRelation.
	maxPairs, programPairs, pairsPerRelation = 3000, 60_000, 16
	// leastGain is the share of its cost that another order must save over the written one.
	leastGain = 0.02
	// wastedWork is how many times more the written order must yield on its way before one that ships more may replace it.
	wastedWork = 100
)

// best finds the candidate to do a block's work. The written order stays unless another ships clearly less,
// or yields far less on its way.
func (p *planner) best() *candidate {
	if len(p.relations) <= 2 {
		written, _ := p.asWrittenOrder()
		return written
	}
	graph := p.joinGraph()
	if slices.ContainsFunc(p.members, listsTables) {
		best, cost := p.search(&graph)
		p.recordOrder(edit.OrderTables, best, display.Bytes(max(cost-best.work, 0)))
		return best
	}
	written, before := p.asWrittenOrder()
	best, after := p.search(&graph)
	cheaper := after < before
	after, before = max(after-best.work, 0), max(before-written.work, 0)
	switch {
	case after < before*(1-leastGain):
	case after <= before*(1+1e-9) && best.work < written.work*maxGroupShare:
	case cheaper && best.work*wastedWork < written.work:
	default:
		return written
	}
	p.recordOrder(edit.OrderJoins, best, display.Bytes(after), display.Bytes(before))
	return best
}

// asWrittenOrder returns the best candidate that joins in the order written, and its cost.
func (p *planner) asWrittenOrder() (*candidate, float64) {
	for _, m := range p.members {
		if m.Kind.Pairs() {
			p.consider(m.sides[0], m.sides[1])
		}
	}
	return p.cheapest()
}

// listsTables reports whether a member is a comma of SQL's FROM, whose order says nothing of what its author wants.
func listsTables(m member) bool { return m.Kind == plan.Cross && m.AnyOrder }

// search returns the best candidate in any order, and its cost. It is exact within its budget, and else greedy.
func (p *planner) search(graph *joinGraph) (*candidate, float64) {
	for _, s := range p.sets {
		s.finished = s.finished && s.relations.single()
	}
	graph.budget = maxPairs
	if p.searched > programPairs {
		graph.budget = pairsPerRelation * len(p.relations)
	}
	exact := graph.enumerate()
	p.searched, p.pairs, p.Bounded = p.searched+len(graph.pairs), graph.pairs, p.Bounded || !exact
	if exact {
		for _, pair := range graph.pairs {
			p.consider(pair[0], pair[1])
		}
	}
	// The graph may be in parts, or connected only by a condition that takes three relations at once.
	if whole := p.sets[p.all()]; !exact || whole == nil || graph.component(1) != p.all() {
		p.greedy(graph)
	}
	return p.cheapest()
}

func (p *planner) recordOrder(rule edit.Rule, best *candidate, bytes ...string) {
	var ids []string
	for _, m := range p.members {
		if m.Kind.Pairs() {
			ids = append(ids, m.ID)
		}
	}
	var order strings.Builder
	p.describe(&order, best)
	p.Record(rule, ids, append([]string{order.String()}, bytes...)...)
}

func (p *planner) describe(text *strings.Builder, w *candidate) {
	switch w.step {
	case join:
		text.WriteString("(")
		p.describe(text, w.from[0])
		text.WriteString(", ")
		p.describe(text, w.from[1])
		text.WriteString(")")
	case group, dropRepeats:
		p.describe(text, w.from[0])
	default:
		text.WriteString(p.relations[w.relations.first()].from.ID)
	}
}

// A joinGraph lists the pairs of connected sets that are connected to each other, each after the pairs
// that make up its sets. It follows DPccp (Moerkotte and Neumann, VLDB 2006).
type joinGraph struct {
	neighbours []bitSet // by relation
	pairs      [][2]bitSet
	budget     int
}

func (p *planner) joinGraph() joinGraph {
	g := joinGraph{neighbours: make([]bitSet, len(p.relations)), pairs: p.pairs[:0]}
	for _, v := range p.carried {
		g.connect(v.holders)
	}
	for _, c := range p.conditions {
		needs := p.dependencyOf(c.Expr)
		g.connect(needs.mentioned())
	}
	return g
}

// connect makes each of some relations a neighbour of the others.
func (g *joinGraph) connect(relations bitSet) {
	for i := range relations.each() {
		g.neighbours[i] |= relations
	}
}

// around returns the neighbours of some relations.
func (g *joinGraph) around(relations bitSet) bitSet {
	var found bitSet
	for i := range relations.each() {
		found |= g.neighbours[i]
	}
	return found &^ relations
}

// component returns some relations with all that they are connected to.
func (g *joinGraph) component(relations bitSet) bitSet {
	for more := relations; more != 0; relations |= more {
		more = g.around(relations)
	}
	return relations
}

// enumerate reports whether the pairs are within the budget.
func (g *joinGraph) enumerate() bool {
	for i := range slices.Backward(g.neighbours) {
		start := bitSet(1) << i
		if !g.partners(start) || !g.grow(start, start|(start-1), g.partners) {
			return false
		}
	}
	return true
}

// grow visits each connected superset of some relations that avoids the excluded, until visit returns false.
func (g *joinGraph) grow(relations, excluded bitSet, visit func(bitSet) bool) bool {
	next := g.around(relations) &^ excluded
	for more := next & -next; more != 0; more = (more - next) & next {
		if !visit(relations | more) {
			return false
		}
	}
	for more := next & -next; more != 0; more = (more - next) & next {
		if !g.grow(relations|more, excluded|next, visit) {
			return false
		}
	}
	return true
}

func (g *joinGraph) partners(left bitSet) bool {
	add := func(right bitSet) bool {
		g.pairs = append(g.pairs, [2]bitSet{left, right})
		return len(g.pairs) <= g.budget
	}
	excluded := left | (left&-left - 1)
	next := g.around(left) &^ excluded
	for i := range next.each() {
		start := bitSet(1) << i
		if !add(start) || !g.grow(start, excluded|next&(start|(start-1)), add) {
			return false
		}
	}
	return true
}

// greedy joins the two sets that yield the fewest rows, again and again. It crosses sets only where it must.
func (p *planner) greedy(g *joinGraph) {
	type proposal struct {
		sides   [2]bitSet
		rows    float64
		crosses bool
	}
	var open []bitSet
	var proposals []proposal
	propose := func(a, b bitSet, crosses bool) {
		if j := p.pair(p.sets[a], p.sets[b]); j != nil {
			_, rows := p.match(j)
			proposals = append(proposals, proposal{[2]bitSet{a, b}, rows, crosses})
		}
	}
	enter := func(relations bitSet) {
		near := g.around(relations)
		for _, other := range open {
			if near&other != 0 {
				propose(other, relations, false)
			}
		}
		open = append(open, relations)
	}
	for _, rel := range p.relations {
		enter(rel.bit)
	}
	for len(open) > 1 {
		if len(proposals) == 0 {
			for i, a := range open {
				for _, b := range open[:i] {
					propose(b, a, true)
				}
			}
		}
		best := proposals[0]
		for _, c := range proposals {
			if c.rows < best.rows {
				best = c
			}
		}
		p.consider(best.sides[0], best.sides[1])
		joined := best.sides[0] | best.sides[1]
		open = slices.DeleteFunc(open, joined.has)
		proposals = slices.DeleteFunc(proposals, func(c proposal) bool { return c.crosses || (c.sides[0]|c.sides[1])&joined != 0 })
		enter(joined)
	}
}

// memberAt returns the last operator of a kind that was written over just these relations, or nil.
func (b *block) memberAt(relations bitSet, matches func(plan.Kind) bool) *plan.Operator {
	for _, m := range slices.Backward(b.members) {
		if m.scope() == relations && matches(m.Kind) {
			return m.Operator
		}
	}
	return nil
}
