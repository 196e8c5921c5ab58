// Package join pairs the rows of two inputs.
//
// One side is built, which means held in memory, and the other probes it batch by batch. Every strategy gives each
// probing row a span of built rows that may be its partners: a hash join those with its key, a merge those that stand
// level with it, and a nested loop all that the condition does not plainly rule out. A Matcher then does what all
// strategies have in common: the condition, the join's type and the output.
package join

import (
	"iter"
	"slices"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Matcher joins batches of a probing side with the rows of a built side. Its output keeps the order of
// the probing side. After an error it does nothing.
type Matcher struct {
	op        *plan.Operator
	fields    [2]field.Schema
	probeSide int
	condition *expr.Expr
	// tested and selected hold, by side, the columns that the condition and the output read.
	tested, selected [2][]field.Col
	batchRows        int
	emit             func(*column.Batch)
	count            func(pairs int)
	err              error

	sides [2]*column.Batch
	// matched marks, by side, the rows that have a partner. It is nil where that does not matter.
	matched [2][]bool
	// proposed holds the pairs yet to be tested, and out the rows yet to be emitted. -1 is padding.
	proposed, out pairs
	// settled counts the probing rows that can get no more partners.
	settled int32
	// probed counts the probing rows, and lastProposed holds for a built row that count when it was last proposed.
	probed       int64
	lastProposed []int64
	// skips is for a semi or anti join whose left side is built.
	skips map[*lookup]skipList
	// blocks is nil unless the built rows are one block of several.
	blocks *blockwise
}

// pairs holds row numbers by side.
type pairs [2][]int32

func (p *pairs) add(side int, own, other int32) {
	p[side], p[1-side] = append(p[side], own), append(p[1-side], other)
}

func (p *pairs) reset() { p[0], p[1] = p[0][:0], p[1][:0] }

func (j Joiner) newMatcher() *Matcher {
	return &Matcher{
		op: j.Op, fields: j.Fields, probeSide: j.probeSide(), condition: j.Condition, batchRows: j.BatchRows, emit: j.Emit, count: j.Tested,
		tested: columnsOf(j.Condition), selected: columnsOf(j.Op.Select...),
	}
}

func columnsOf(expressions ...*expr.Expr) (cols [2][]field.Col) {
	seen := map[[2]int]bool{}
	for _, e := range expressions {
		for c := range e.Columns() {
			if key := [2]int{int(c.Side), int(c.Col)}; !seen[key] {
				seen[key], cols[c.Side] = true, append(cols[c.Side], c.Col)
			}
		}
	}
	return cols
}

func (m *Matcher) setSide(side int, rows *column.Batch) {
	m.sides[side] = rows
	if m.op.JoinType.Preserves(side) {
		m.matched[side] = make([]bool, rows.Rows)
		if m.blocks != nil && side == m.probeSide {
			m.matched[side] = m.blocks.carried(m.matched[side])
		}
	}
}

// probe streams all batches of the probing side past a built side.
func (m *Matcher) probe(built finder, probing iter.Seq[*column.Batch]) error {
	m.setSide(1-m.probeSide, built.all())
	for batch := range probing {
		m.join(batch, built.find(batch))
		if m.err != nil {
			return m.err
		}
	}
	m.settleBuilt()
	return m.err
}

// join emits all that a batch of probing rows yields.
func (m *Matcher) join(batch *column.Batch, found []spans) {
	m.setSide(m.probeSide, batch)
	m.settled = 0
	switch {
	case m.op.JoinType.Filters() && m.probeSide == plan.Left:
		for _, s := range found {
			m.markProbing(s)
		}
	case m.op.JoinType.Filters():
		for _, s := range found {
			m.markBuilt(s)
		}
	case len(found) == 1 && found[0].single:
		m.proposeSingles(found[0])
	case len(found) == 1:
		m.proposeAll(found[0])
	default:
		m.proposeEachOnce(found)
	}
	m.test()
	m.settle(m.probeSide, m.settled, int32(batch.Rows))
	m.flush()
}

// propose adds a pair to be tested, and reports whether to go on.
func (m *Matcher) propose(probing, built int32) bool {
	m.proposed.add(m.probeSide, probing, built)
	if len(m.proposed[0]) >= m.batchRows {
		m.test()
	}
	return m.err == nil
}

// proposeSingles is the inner loop of a join to unique keys. No branch depends on whether a row has a partner.
func (m *Matcher) proposeSingles(s spans) {
	rows, count := len(s.to), int32(0)
	probing, built := slices.Grow(m.proposed[m.probeSide], rows)[:rows], slices.Grow(m.proposed[1-m.probeSide], rows)[:rows]
	for row, from := range s.from[:rows] {
		probing[count], built[count] = int32(row), from
		count += s.to[row] - from
	}
	if s.in != nil {
		for i, place := range built[:count] {
			built[i] = s.in.rows[place]
		}
	}
	m.proposed[m.probeSide], m.proposed[1-m.probeSide] = probing[:count], built[:count]
}

// proposeAll is the inner loop of other joins, so it does without propose.
func (m *Matcher) proposeAll(s spans) {
	probing, built := m.proposed[m.probeSide], m.proposed[1-m.probeSide]
	for row, to := range s.to {
		for place := s.from[row]; place < to; place++ {
			if len(probing) >= m.batchRows {
				m.proposed[m.probeSide], m.proposed[1-m.probeSide] = probing, built
				m.test()
				if m.err != nil {
					return
				}
				probing, built = m.proposed[m.probeSide], m.proposed[1-m.probeSide]
			}
			probing, built = append(probing, int32(row)), append(built, s.row(place))
		}
	}
	m.proposed[m.probeSide], m.proposed[1-m.probeSide] = probing, built
}

// proposeEachOnce leaves out a pair that an earlier span has.
func (m *Matcher) proposeEachOnce(found []spans) {
	if m.lastProposed == nil {
		m.lastProposed = make([]int64, m.sides[1-m.probeSide].Rows)
	}
	for row := range int32(m.sides[m.probeSide].Rows) {
		m.probed++
		for _, s := range found {
			for place := s.from[row]; place < s.to[row]; place++ {
				built := s.row(place)
				if m.lastProposed[built] != m.probed && !m.propose(row, built) {
					return
				}
				m.lastProposed[built] = m.probed
			}
		}
	}
}

// settleBuilt emits the built rows whose fate depended on having a partner.
func (m *Matcher) settleBuilt() {
	m.sides[m.probeSide] = column.NewBatch(m.fields[m.probeSide])
	m.settle(1-m.probeSide, 0, int32(m.sides[1-m.probeSide].Rows))
	m.flush()
}

// test applies the condition to the proposed pairs, and emits those that pass.
func (m *Matcher) test() {
	if len(m.proposed[0]) == 0 {
		return
	}
	passed := m.proposed
	if m.condition != nil && m.err == nil {
		rows := m.passing(m.gather(passed, m.tested))
		for side := range passed {
			for i, row := range rows {
				passed[side][i] = passed[side][row]
			}
			passed[side] = passed[side][:len(rows)]
		}
	}
	for side, matched := range m.matched {
		for i := 0; matched != nil && i < len(passed[side]); i++ {
			matched[passed[side][i]] = true
		}
	}
	switch {
	case m.op.JoinType.Filters():
	case m.matched[m.probeSide] == nil:
		m.out, m.proposed = passed, m.out
	default: // Rows without a partner go in between, to keep the order.
		for i, probing := range passed[m.probeSide] {
			m.settle(m.probeSide, m.settled, probing)
			m.settled = probing
			m.out.add(m.probeSide, probing, passed[1-m.probeSide][i])
		}
	}
	m.proposed.reset()
	if m.op.JoinType.Filters() || m.matched[m.probeSide] == nil || len(m.out[0]) == 0 || len(m.out[0]) >= m.batchRows {
		m.flush()
	}
}

// passing returns the pairs that meet the condition.
func (m *Matcher) passing(left, right *column.Batch) (rows []int32) {
	m.count(left.Rows)
	m.inParts(left, right, func(start int, left, right *column.Batch) {
		var passed []int32
		passed, m.err = m.condition.Filter(left, right)
		if start == 0 {
			rows = passed
			return
		}
		for _, row := range passed {
			rows = append(rows, int32(start)+row)
		}
	})
	return rows
}

// inParts cuts pairs so that an expression meets a bounded number of bytes. Gathered rows share their text, and so
// cost little until an expression copies it, once for each pair.
func (m *Matcher) inParts(left, right *column.Batch, use func(start int, left, right *column.Batch)) {
	pairs, start := &column.Batch{Rows: left.Rows, Columns: slices.Concat(left.Columns, right.Columns)}, 0
	for part := range batches.Within(pairs, batches.MostBytes) {
		if m.err == nil {
			use(start, &column.Batch{Rows: part.Rows, Columns: part.Columns[:len(left.Columns)]}, &column.Batch{Rows: part.Rows, Columns: part.Columns[len(left.Columns):]})
		}
		start += part.Rows
	}
}

// settle adds those of some rows that stand alone in the output.
func (m *Matcher) settle(side int, from, to int32) {
	if m.blocks != nil && !m.blocks.last && side == m.probeSide {
		return
	}
	matched, wanted := m.matched[side], m.op.JoinType == plan.Semi
	for matched != nil && from < to {
		count, end := len(m.out[side]), min(to, from+int32(m.batchRows))
		own := slices.Grow(m.out[side], int(end-from))[:count+int(end-from)]
		for ; from < end; from++ {
			own[count] = from
			if matched[from] == wanted {
				count++
			}
		}
		for m.out[side] = own[:count]; len(m.out[1-side]) < count; {
			m.out[1-side] = append(m.out[1-side], -1)
		}
		if count >= m.batchRows {
			m.flush()
		}
	}
}

// gather lines up the rows of pairs, in the given columns alone.
func (m *Matcher) gather(p pairs, cols [2][]field.Col) (left, right *column.Batch) {
	var lined [2]*column.Batch
	for side, rows := range m.sides {
		// Where each probing row has one partner, as under a foreign key, its columns need no copy.
		if side == m.probeSide && isEachInTurn(p[side], rows.Rows) {
			lined[side] = rows
			continue
		}
		lined[side] = &column.Batch{Rows: len(p[side]), Columns: make([]column.Vector, len(rows.Columns))}
		for _, c := range cols[side] {
			lined[side].Columns[c] = rows.Columns[c].Gather(p[side])
		}
	}
	return lined[0], lined[1]
}

func isEachInTurn(rows []int32, count int) bool {
	if len(rows) != count {
		return false
	}
	for i, row := range rows {
		if int(row) != i {
			return false
		}
	}
	return true
}

// flush emits even an empty batch, which gives the caller a chance to stop a long search.
func (m *Matcher) flush() {
	if len(m.out[0]) == 0 {
		m.emit(&column.Batch{})
		return
	}
	left, right := m.gather(m.out, m.selected)
	m.out.reset()
	project := func(_ int, left, right *column.Batch) {
		var batch *column.Batch
		if batch, m.err = expr.Project(m.op.Select, left, right); m.err == nil {
			m.emit(batch)
		}
	}
	if slices.ContainsFunc(m.op.Select, func(e *expr.Expr) bool { return e.Op != expr.Column }) {
		m.inParts(left, right, project)
	} else if m.err == nil {
		project(0, left, right)
	}
}
