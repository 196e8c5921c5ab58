package joinblock

import (
	"slices"
	"sort"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// A planner finds the cheapest way to join a block's relations.
type planner struct {
	*block
	tasks float64
	// columns describes each variable.
	columns [2][]cost.Column
	// carried holds the variables that anything reads after the relations' filters.
	carried []*variable
	// corrections holds the members that state their rows.
	corrections []member
	// groupKeys has the bits of the grouping's keys. A partitioning by any of them keeps its groups together.
	groupKeys bitSet
	keyCount  int
	// partialsWidth is the size of the measures' partial results.
	partialsWidth float64
	// lastPair is that of the two sets last looked at.
	lastPair joinPair
	matches  []keyMatch
}

// A joinSet is some of a block's relations, joined.
type joinSet struct {
	relations bitSet
	rows      float64
	// width is the size of a row, and partialWidth that once the grouping has begun.
	width, partialWidth float64
	known               bool
	rounds              float64
	// streamed counts the rows that are read again, if the set is computed again from the nearest exchanges.
	streamed float64
	// keys describes the variables that joins or the grouping are yet to compare, and usefulKeys has their bits.
	keys       []liveKey
	usefulKeys bitSet
	candidates []*candidate
	room       [maxCandidates + 1]*candidate
	// finished marks a set whose candidates are complete.
	finished bool
}

type liveKey struct {
	*variable
	cost.Column
}

// find returns the description of a variable, or nil. Keys stand in the order of their variables.
func (s *joinSet) find(v *variable) *liveKey {
	at := sort.Search(len(s.keys), func(i int) bool { return s.keys[i].self.Col >= v.self.Col })
	if at == len(s.keys) || s.keys[at].variable != v {
		return nil
	}
	return &s.keys[at]
}

func (b *block) newPlanner() *planner {
	p := &planner{block: b, tasks: float64(b.root.Parallelism)}
	clear(p.sets)
	p.allSets.Reset()
	p.allKeys.Reset()
	p.allCandidates.Reset()
	for _, rel := range slices.Backward(b.relations) {
		out := b.filteredInput(rel.use, b.root.placement())
		rel.table = table{out.node, make([]*variable, len(out.Fields))}
		columns := out.estimate.Columns()
		for c, v := range rel.vars {
			if rel.need[c] {
				rel.table.vars[out.cols[c]], v.column = v, rel.renewal.Of(columns[out.cols[c]])
			}
		}
	}
	p.columns[0] = b.computeEarly()
	b.putOffMeasures()
	p.partialsWidth = b.partialWidth()
	p.findReaders()
	p.findInspected()
	for _, m := range b.members {
		if m.factor != 1 {
			p.corrections = append(p.corrections, m)
		}
	}
	for _, rel := range b.relations {
		p.addRelation(rel)
	}
	return p
}

// findReaders notes what keeps each variable live, and gives a key to each that may decide a partitioning.
func (p *planner) findReaders() {
	each := func(e *expr.Expr, do func(*variable)) {
		for c := range e.Columns() {
			do(p.vars[c.Col])
		}
	}
	for _, v := range p.vars {
		if !v.holders.single() {
			p.giveKey(v, nil)
		}
		each(v.definition, func(read *variable) { read.readers = append(read.readers, &v.needs) })
	}
	for _, c := range p.conditions {
		if c.needs.all.single() && len(c.needs.any) == 0 { // a padded relation cannot test it alone
			c.needs.any = append(c.needs.any, p.all()&^c.needs.all)
		}
		each(c.Expr, func(v *variable) { v.readers = append(v.readers, &c.needs) })
		if ends, ok := p.joinKey(c); ok {
			p.giveKey(ends[0], ends[1])
			p.giveKey(ends[1], ends[0])
		}
		c.share, _ = cost.Selectivity(c.Expr, p.columns)
		if already, _ := cost.Selectivity(expr.NewAnd(c.implied...), p.columns); already > 0 {
			c.share = min(c.share/already, 1)
		}
	}
	for _, e := range p.outputs {
		each(e, func(v *variable) { v.output = true })
		if p.groups && e.Op == expr.Column {
			p.giveKey(p.vars[e.Col], nil)
			p.groupKeys |= p.vars[e.Col].key | groupsOnly
		}
	}
	for _, m := range p.measures {
		for e := range m.Exprs() {
			each(e, func(v *variable) { v.output, v.measured = v.output || m.late, true })
		}
	}
	for _, v := range p.vars {
		if v.output || v.measured || v.key != 0 || v.readers != nil {
			p.carried = append(p.carried, v)
		}
	}
}

// giveKey gives a variable a key, that of an equal one if it can. Keys repeat beyond 63, which can only mislead the costs.
func (p *planner) giveKey(v, equal *variable) {
	switch {
	case v.key != 0:
	case equal != nil && equal.key != 0:
		v.key = equal.key
	default:
		v.key = 1 << (p.keyCount % 63)
		p.keyCount++
	}
}

// newSet adds a set to the table. describe tells what is expected of each of its keys.
func (p *planner) newSet(relations bitSet, rows float64, describe func(*variable) cost.Column) *joinSet {
	s := p.allSets.New()
	for _, m := range p.corrections {
		if m.about == relations && relations.single() {
			rows *= m.factor
		}
	}
	s.relations, s.rows, s.candidates = relations, rows, s.room[:0]
	for _, v := range p.carried {
		if !v.liveAfter(relations, false) {
			continue
		}
		s.width += v.column.Width
		if !v.measured || v.liveAfter(relations, true) {
			s.partialWidth += v.column.Width
		}
		if v.key != 0 {
			column := describe(v)
			column.Distinct = min(column.Distinct, max(rows, 1))
			s.keys, s.usefulKeys = p.allKeys.Append(s.keys, liveKey{v, column}), s.usefulKeys|v.key
		}
	}
	s.width, s.partialWidth = max(s.width, 1), s.partialWidth+p.partialsWidth
	p.sets[relations] = s
	return s
}

func (p *planner) addRelation(rel *relation) {
	n := rel.table.node
	columns := n.estimate.Columns()
	p.setInputs(rel.table)
	s := p.newSet(rel.bit, n.estimate.Rows, func(v *variable) cost.Column {
		if at := p.colOf(v); at != field.None {
			return rel.renewal.Of(columns[at])
		}
		return v.column
	})
	s.known, s.rounds, s.streamed = n.estimate.Known(), n.rounds, n.streamStart().estimate.Rows
	if n != rel.from.out.node {
		n.stateRows(s.rows)
	}
	read := candidate{joinSet: s, rows: s.rows}
	if n.parallelism == p.root.Parallelism {
		read.partitionedBy = p.pack(rel.table, n.partitioning)
	}
	p.addCandidate(read)
	if len(p.relations) == 1 && !p.groups { // it ships nothing, and must keep the order of its rows
		return
	}
	for _, o := range p.sharedOffers(n, p.root.placement()) {
		if keys := p.pack(rel.table, o.partitioning); keys != 0 {
			p.addCandidate(candidate{joinSet: s, rows: s.rows, step: readShared, partitionedBy: keys, cost: o.bytes * s.rounds})
		}
	}
}
