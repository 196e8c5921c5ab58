package joinblock

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/physical"
)

const (
	// workWeight is the cost of yielding a byte, beside 1 for shipping it. It decides among orders that ship alike.
	workWeight = 1e-4
	// pairWidth is the bytes whose yielding takes as long as testing a pair of rows.
	pairWidth = 8
	// splitBias is the share of its cost that a count(distinct) in two steps is forgiven.
	splitBias = 0.002
	// maxCandidates bounds the candidates that a set keeps.
	maxCandidates = 6
	// maxGroupShare is the most that an added grouping may leave of its rows.
	maxGroupShare = 0.5
)

// A candidate is one plan for a set.
type candidate struct {
	*joinSet
	// cost is what it ships, in bytes over all rounds, and a little for what it yields.
	cost float64
	// work is the part of the cost that is not shipped.
	work float64
	rows float64
	// partitionedBy holds the keys that decide the task of a row.
	partitionedBy bitSet
	// partial reports that the block's grouping has begun.
	partial bool
	step    step
	from    [2]*candidate
	// ship says how a join gets each side.
	ship [2]plan.Ship
	// hashed holds the keys that a join shuffles by.
	hashed bitSet
}

// A step is the last thing that a candidate does.
type step uint8

const (
	read step = iota
	readShared
	join
	group
	dropRepeats
)

// size is the estimate of a candidate's rows, in one round.
func (c *candidate) size() physical.Estimate {
	size := sizeOf(c.rows, c.width)
	if c.partial {
		size = sizeOf(c.rows, c.partialWidth)
	}
	if !c.known {
		size.Basis = physical.Guessed
	}
	return size
}

func sizeOf(rows, width float64) physical.Estimate {
	return physical.Estimate{Rows: rows, Bytes: rows * width, Basis: physical.Derived}
}

// addCandidate keeps a candidate, unless another makes it needless.
func (p *planner) addCandidate(c candidate) {
	s := c.joinSet
	if !(s.usefulKeys | groupsOnly).has(c.partitionedBy) {
		c.partitionedBy = 0
	}
	for _, other := range s.candidates {
		if p.dominates(other, &c) {
			return
		}
	}
	kept := p.allCandidates.New()
	*kept = c
	s.candidates = append(slices.DeleteFunc(s.candidates, func(other *candidate) bool { return p.dominates(kept, other) }), kept)
	if len(s.candidates) > maxCandidates {
		costliest := 0
		for i, other := range s.candidates {
			if other.cost > s.candidates[costliest].cost {
				costliest = i
			}
		}
		s.candidates = slices.Delete(s.candidates, costliest, costliest+1)
	}
}

// dominates reports whether a candidate gives all that another does, for no more.
func (p *planner) dominates(c, other *candidate) bool {
	if c.partial != other.partial || c.rows > other.rows*1.001 {
		return false
	}
	if other.partitionedBy == 0 || c.partitionedBy == other.partitionedBy {
		return c.cost <= other.cost
	}
	return c.cost+p.model.Shuffle(c.size())*c.rounds <= other.cost
}

// consider adds the candidates of joining two sets.
func (p *planner) consider(a, b bitSet) {
	left, right := p.sets[a], p.sets[b]
	if left == nil || right == nil {
		return
	}
	j := p.pair(left, right)
	if j == nil {
		return
	}
	s := p.joined(j)
	p.addGroupedCandidates(j.sides[0])
	p.addGroupedCandidates(j.sides[1])
	if p.isHopeless(j, s) {
		return
	}
	var reducers [2]semiJoinReducer
	for side, from := range j.sides {
		var t table
		if from.relations.single() {
			t = p.relations[from.relations.first()].table
		}
		likely := plan.Hash
		if other := j.sides[1-side]; from.rows*from.width < other.rows*other.width && !j.join.Preserves(side) {
			likely = plan.Broadcast
		}
		reducers[side] = p.reducerFor(j, side, t, p.model.Ship(likely, sizeOf(from.rows, from.width), p.root.Parallelism))
	}
	for _, l := range j.sides[0].candidates {
		for _, r := range j.sides[1].candidates {
			if !l.partial || !r.partial {
				p.joinCandidates(j, s, [2]*candidate{l, r}, &reducers)
			}
		}
	}
}

// isHopeless reports whether a set has a candidate that costs less, shuffled anew, than two sides do before they are joined.
func (p *planner) isHopeless(j *joinPair, s *joinSet) bool {
	least := 0.0
	for _, from := range j.sides {
		cheapest := from.candidates[0].cost
		for _, c := range from.candidates {
			if c.partial || c.rows < from.rows {
				return false
			}
			cheapest = min(cheapest, c.cost)
		}
		least += cheapest
	}
	return slices.ContainsFunc(s.candidates, func(c *candidate) bool {
		return !c.partial && c.cost+p.model.Shuffle(c.size())*c.rounds < least
	})
}

func (p *planner) joinCandidates(j *joinPair, s *joinSet, from [2]*candidate, reducers *[2]semiJoinReducer) {
	c := candidate{joinSet: s, rows: s.rows, step: join, from: from, partial: from[0].partial || from[1].partial}
	var shuffled [2]float64
	for side, in := range from {
		shuffled[side] = p.model.Shuffle(in.size()) * in.rounds
		if in.rows < in.joinSet.rows && (side == plan.Left || !j.join.Filters()) {
			c.rows *= in.rows / in.joinSet.rows
		}
	}
	if j.join == plan.LeftOuter {
		c.rows = max(c.rows, from[0].rows*shareOf(j.after))
	}
	work := c.size().Bytes * s.rounds * workWeight
	if len(j.keys[0]) == 0 && len(j.on) > 0 { // a nested loop looks at every pair, however few it yields
		work += from[0].rows * from[1].rows * pairWidth * s.rounds * workWeight
	}
	base := from[0].cost + from[1].cost + work
	c.work = from[0].work + from[1].work + work
	if len(j.keys[0]) == 0 && j.join == plan.FullOuter { // it runs in one task
		c.cost, c.ship = base+shuffled[0]+shuffled[1], [2]plan.Ship{plan.Rebalance, plan.Rebalance}
		p.addCandidate(c)
	}
	for side := plan.Right; side >= plan.Left; side-- {
		// Without keys, one side must be broadcast whether it fits or not.
		lastResort := len(j.keys[0]) == 0 && (shuffled[side] <= shuffled[1-side] || j.join.Preserves(1-side))
		if !j.join.Preserves(side) && (lastResort || p.model.Fits(from[side].size())) {
			c.ship[side], c.ship[1-side] = plan.Broadcast, plan.Forward
			shipped := p.model.Broadcast(from[side].size(), p.root.Parallelism)
			shipped -= reducers[side].saves(shipped + reducers[side].shippedEarlier)
			c.cost, c.partitionedBy = base+shipped*from[side].rounds, from[1-side].partitionedBy
			p.addCandidate(c)
		}
	}
	for i, keys := range [...]bitSet{j.keySet, from[0].partitionedBy, from[1].partitionedBy} {
		if keys == 0 || !j.keySet.has(keys) || (i > 0 && keys == j.keySet) {
			continue
		}
		c.cost, c.partitionedBy, c.hashed = base, keys, keys
		var saved float64
		for side, in := range from {
			shipped := reducers[side].shippedEarlier
			c.ship[side] = plan.Forward
			if in.partitionedBy != keys {
				c.ship[side], c.cost, shipped = plan.Hash, c.cost+shuffled[side], shipped+p.model.Shuffle(in.size())
			}
			saved = max(saved, reducers[side].saves(shipped)*in.rounds)
		}
		c.cost -= saved
		if j.join == plan.FullOuter {
			c.partitionedBy = 0
		}
		p.addCandidate(c)
	}
}

// addGroupedCandidates adds the candidates that shrink a set before it is joined again.
func (p *planner) addGroupedCandidates(s *joinSet) {
	if s.finished {
		return
	}
	s.finished = true
	shrunk := candidate{joinSet: s, step: group, partial: true}
	if owner := p.ownerOf(s); owner != nil && owner.join.Filters() {
		shrunk.step, shrunk.partial = dropRepeats, false
	} else if !p.canPreAggregate(s) {
		return
	}
	if groups, known := p.groupsOf(s, shrunk.partial); known && s.known && groups <= s.rows*maxGroupShare && p.mayGroup(s, shrunk.partial) {
		shrunk.rows = groups
		for _, c := range slices.Clone(s.candidates) {
			if !c.partial {
				p.addCandidate(p.grouped(c, shrunk))
			}
		}
	}
}

// grouped completes a candidate that groups another's rows by all that is live.
func (p *planner) grouped(from *candidate, c candidate) candidate {
	work := from.size().Bytes * from.rounds * workWeight
	c.from[0], c.cost, c.work, c.partitionedBy = from, from.cost+work, from.work+work, from.partitionedBy
	if from.partitionedBy == 0 {
		combined := sizeOf(c.rows*min(p.tasks, from.rows/max(c.rows, 1)), c.size().Bytes/max(c.rows, 1e-9))
		c.cost += min(p.model.Shuffle(from.size()), p.model.Shuffle(combined)) * from.rounds
		// It is shuffled by the keys of the joins to come, or else by the grouping's own.
		for _, key := range c.keys {
			if !c.relations.has(key.holders) || key.readers != nil || c.relations == p.all() {
				c.partitionedBy |= key.key
			}
		}
	}
	return c
}

// groupsOf counts the different rows of a set.
func (p *planner) groupsOf(s *joinSet, partial bool) (groups float64, known bool) {
	keys := make([]cost.Column, 0, 8)
	for _, v := range p.carried {
		if !v.liveAfter(s.relations, partial) {
			continue
		}
		if key := s.find(v); key != nil {
			keys = append(keys, key.Column)
		} else {
			keys = append(keys, v.column)
		}
	}
	if len(keys) == 0 {
		return s.rows, false
	}
	return cost.Groups(keys, s.rows)
}

// keepsGroupsTogether reports whether a candidate leaves each group of the block's grouping in one task.
func (p *planner) keepsGroupsTogether(c *candidate) bool {
	return c.partitionedBy != 0 && p.groupKeys.has(c.partitionedBy)
}

// totalCost is the cost of a candidate to join all the relations, with that of the block's grouping.
func (p *planner) totalCost(c *candidate) float64 {
	if !p.groups || p.keepsGroupsTogether(c) {
		return c.cost
	}
	groups, width := p.groupedSize(c.joinSet)
	for _, m := range p.measures {
		if c.partial && !m.late { // it ends as its partial results
			width += edit.PartialWidth(m.Aggregate) - m.Type().Width()
		}
	}
	bytes := p.model.Shuffle(c.size())
	if p.combinable() || (c.step == group && p.canSplitDistinct()) {
		bytes = min(bytes, p.model.Shuffle(sizeOf(min(c.rows, groups*p.tasks), width)))
	}
	return c.cost + bytes*c.rounds
}

// groupedSize returns the number and the width of the rows that the block's grouping yields.
func (p *planner) groupedSize(s *joinSet) (groups, width float64) {
	keys := make([]cost.Column, len(p.outputs))
	for i, e := range p.outputs {
		keys[i] = cost.Describe(e, p.columns)
		if e.Op == expr.Column {
			keys[i] = s.find(p.vars[e.Col]).Column
		}
		width += keys[i].Width
	}
	groups, _ = cost.CountedGroups(keys, s.rows)
	for _, m := range p.measures {
		width += m.Type().Width()
	}
	return groups, width
}

// cheapest returns the best candidate so far to do all the block's work, and its cost.
func (p *planner) cheapest() (best *candidate, least float64) {
	for _, c := range p.sets[p.all()].candidates {
		if total := p.totalCost(c); best == nil || total < least {
			best, least = c, total
		}
		if !c.partial && p.canSplitDistinct() && !p.keepsGroupsTogether(c) {
			groups, known := p.groupsOf(c.joinSet, true)
			if known && groups > c.rows*maxGroupShare {
				continue
			}
			split := p.grouped(c, candidate{joinSet: c.joinSet, step: group, partial: true, rows: groups})
			if results, _ := p.groupedSize(c.joinSet); results < p.tasks {
				split.partitionedBy = 0
			}
			// Two steps win a tie, since they spread the work and profit by any repeats that were not foreseen.
			if total := p.totalCost(&split) * (1 - splitBias); total < least {
				best, least = &split, total
			}
		}
	}
	return best, least
}
