package rewrite

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
)

const (
	// workWeight is the cost of yielding a byte, beside 1 for shipping it. It decides among orders that ship alike.
	workWeight = 1e-4
	// splitBias is the share of its cost that a count(distinct) in two steps is forgiven.
	splitBias = 0.002
	// maxWays bounds the ways that a set keeps.
	maxWays = 6
	// leastShrink is the most that an added grouping may leave of its rows.
	leastShrink = 0.5
)

// A way is one plan for a set.
type way struct {
	*set
	// cost is what it ships, in bytes over all rounds, and a little for what it yields.
	cost float64
	// work is the part of the cost that is not shipped.
	work float64
	rows float64
	// layout holds the keys that decide the task of a row.
	layout mask
	// partial reports that the block's grouping has begun.
	partial bool
	step    step
	from    [2]*way
	// ship says how a join gets each side.
	ship [2]plan.Ship
	// hashed holds the keys that a join shuffles by.
	hashed mask
}

// A step is the last thing that a way does.
type step uint8

const (
	read step = iota
	readShared
	join
	group
	dropRepeats
)

func (w *way) bytes() float64 {
	if w.partial {
		return w.rows * w.partialWidth
	}
	return w.rows * w.width
}

// offer keeps a way, unless another makes it needless.
func (p *planner) offer(w way) {
	s := w.set
	if !(s.layouts | looseLayout).has(w.layout) {
		w.layout = 0
	}
	for _, other := range s.ways {
		if other.beats(&w) {
			return
		}
	}
	kept := p.allWays.New()
	*kept = w
	s.ways = append(slices.DeleteFunc(s.ways, kept.beats), kept)
	if len(s.ways) > maxWays {
		dearest := 0
		for i, other := range s.ways {
			if other.cost > s.ways[dearest].cost {
				dearest = i
			}
		}
		s.ways = slices.Delete(s.ways, dearest, dearest+1)
	}
}

// beats reports whether a way gives all that another does, for no more.
func (w *way) beats(other *way) bool {
	if w.partial != other.partial || w.rows > other.rows*1.001 {
		return false
	}
	if other.layout == 0 || w.layout == other.layout {
		return w.cost <= other.cost
	}
	return w.cost+w.bytes()*w.rounds <= other.cost
}

// consider adds the ways of joining two sets.
func (p *planner) consider(a, b mask) {
	left, right := p.table[a], p.table[b]
	if left == nil || right == nil {
		return
	}
	j := p.pair(left, right)
	if j == nil {
		return
	}
	s := p.joined(j)
	var sieves [2]sieve
	for side, from := range j.sides {
		p.finish(from)
		var t table
		if from.relations.single() {
			t = p.relations[from.relations.first()].table
		}
		sieves[side] = p.sieveFor(j, side, t, from.rows*from.width)
	}
	for _, l := range j.sides[0].ways {
		for _, r := range j.sides[1].ways {
			if !l.partial || !r.partial {
				p.joinWays(j, s, [2]*way{l, r}, &sieves)
			}
		}
	}
}

func (p *planner) joinWays(j *pairing, s *set, from [2]*way, sieves *[2]sieve) {
	w := way{set: s, rows: s.rows, step: join, from: from, partial: from[0].partial || from[1].partial}
	var bytes [2]float64
	for side, in := range from {
		if bytes[side] = in.bytes() * in.rounds; in.rows < in.set.rows && (side == plan.Left || !j.join.Filters()) {
			w.rows *= in.rows / in.set.rows
		}
	}
	if j.join == plan.LeftOuter {
		w.rows = max(w.rows, from[0].rows*shareOf(j.after))
	}
	work := w.bytes() * s.rounds * workWeight
	base := from[0].cost + from[1].cost + work
	w.work = from[0].work + from[1].work + work
	for side := plan.Right; side >= plan.Left; side-- {
		lastResort := len(j.keys[0]) == 0 && bytes[side] <= bytes[1-side]
		if !j.join.Preserves(side) && (lastResort || p.fits(from[side].known, from[side].bytes())) {
			w.ship[side], w.ship[1-side] = plan.Broadcast, plan.Forward
			w.cost, w.layout = base+bytes[side]*p.tasks, from[1-side].layout
			p.offer(w)
		}
	}
	for i, layout := range [...]mask{j.layouts, from[0].layout, from[1].layout} {
		if layout == 0 || !j.layouts.has(layout) || (i > 0 && layout == j.layouts) {
			continue
		}
		w.cost, w.layout, w.hashed = base, layout, layout
		var saved float64
		for side, in := range from {
			shipped := sieves[side].within
			if w.ship[side] = plan.Forward; in.layout != layout {
				w.ship[side], w.cost, shipped = plan.Hash, w.cost+bytes[side], shipped+in.bytes()
			}
			saved = max(saved, sieves[side].saves(shipped)*in.rounds)
		}
		if w.cost -= saved; j.join == plan.FullOuter {
			w.layout = 0
		}
		p.offer(w)
	}
}

// fits reports whether so many bytes may be broadcast.
func (p *planner) fits(known bool, bytes float64) bool {
	return known && bytes <= p.program.Cluster.SlotMemory()
}

// finish adds the ways that shrink a set before it is joined again.
func (p *planner) finish(s *set) {
	if s.finished {
		return
	}
	s.finished = true
	shrunk := way{set: s, step: group, partial: true}
	if owner := p.ownerOf(s); owner != nil && owner.join.Filters() {
		shrunk.step, shrunk.partial = dropRepeats, false
	} else if !p.canBegin(s) {
		return
	}
	if groups, known := p.groupsOf(s, shrunk.partial); known && s.known && groups <= s.rows*leastShrink {
		shrunk.rows = groups
		for _, w := range slices.Clone(s.ways) {
			if !w.partial {
				p.offer(p.grouped(w, shrunk))
			}
		}
	}
}

// grouped completes a way that groups another's rows by all that is alive.
func (p *planner) grouped(from *way, w way) way {
	work := from.bytes() * from.rounds * workWeight
	w.from[0], w.cost, w.work, w.layout = from, from.cost+work, from.work+work, from.layout
	if from.layout == 0 {
		w.cost += min(from.bytes(), w.bytes()*min(p.tasks, from.rows/max(w.rows, 1))) * from.rounds
		// It is shuffled by the keys of the joins to come, or else by the grouping's own.
		for _, key := range w.keys {
			if !w.relations.has(key.holders) || key.readers != nil || w.relations == p.all() {
				w.layout |= key.key
			}
		}
	}
	return w
}

// groupsOf counts the different rows of a set.
func (p *planner) groupsOf(s *set, partial bool) (groups float64, known bool) {
	keys := make([]cost.Column, 0, 8)
	for _, v := range p.carried {
		if !v.alive(s.relations, partial) {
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

// together reports whether a way leaves each group of the block's grouping in one task.
func (p *planner) together(w *way) bool { return w.layout != 0 && p.groupKeys.has(w.layout) }

// total is the cost of a way to join all the relations, with that of the block's grouping.
func (p *planner) total(w *way) float64 {
	if !p.groups || p.together(w) {
		return w.cost
	}
	groups, width := p.result(w.set)
	for _, m := range p.measures {
		if w.partial && m.Reducer == expr.Avg { // it ends as a sum and a count
			width += m.Type().Width()
		}
	}
	bytes := w.bytes()
	if !p.countsDistinct() || (w.step == group && p.splits()) {
		bytes = min(bytes, min(w.rows, groups*p.tasks)*width)
	}
	return w.cost + bytes*w.rounds
}

// result returns the number and the width of the rows that the block's grouping yields.
func (p *planner) result(s *set) (groups, width float64) {
	keys := make([]cost.Column, len(p.outputs))
	for i, e := range p.outputs {
		if keys[i] = cost.Describe(e, p.columns); e.Op == expr.Column {
			keys[i].Distinct = s.find(p.vars[e.Col]).Distinct
		}
		width += keys[i].Width
	}
	groups, _ = cost.Groups(keys, s.rows)
	for _, m := range p.measures {
		width += m.Type().Width()
	}
	return groups, width
}

// cheapest returns the best way so far to do all the block's work, and its cost.
func (p *planner) cheapest() (best *way, least float64) {
	for _, w := range p.table[p.all()].ways {
		if total := p.total(w); best == nil || total < least {
			best, least = w, total
		}
		if !w.partial && p.splits() && !p.together(w) {
			groups, known := p.groupsOf(w.set, true)
			if known && groups > w.rows*leastShrink {
				continue
			}
			split := p.grouped(w, way{set: w.set, step: group, partial: true, rows: groups})
			if results, _ := p.result(w.set); results < p.tasks {
				split.layout = 0
			}
			// Two steps win a tie, since they spread the work and profit by any repeats that were not foreseen.
			if total := p.total(&split) * (1 - splitBias); total < least {
				best, least = &split, total
			}
		}
	}
	return best, least
}
