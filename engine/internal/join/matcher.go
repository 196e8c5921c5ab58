// Package join pairs the rows of two inputs. A strategy proposes pairs, and a Matcher does all that
// strategies have in common: the condition, the join's type and the output.
package join

import (
	"iter"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Matcher joins batches of a probing side with the rows of a built side. Its output keeps the order of
// the probing side. After an error it does nothing.
type Matcher struct {
	op        *plan.Operator
	probeSide int
	condition *expr.Expr
	// tested and selected hold, by side, the columns that the condition and the output read.
	tested, selected [2][]field.Col
	batchRows        int
	emit             func(*column.Batch)
	err              error

	sides [2]*column.Batch
	// matched marks, by side, the rows that have a partner. It is nil where that does not matter.
	matched [2][]bool
	// proposed holds the pairs yet to be tested, and out the rows yet to be emitted. -1 is padding.
	proposed, out pairs
	// settled counts the probing rows that can get no more partners.
	settled int32
}

// pairs holds row numbers by side.
type pairs [2][]int32

func (p *pairs) add(side int, own, other int32) {
	p[side], p[1-side] = append(p[side], own), append(p[1-side], other)
}

func (p *pairs) reset() { p[0], p[1] = p[0][:0], p[1][:0] }

// NewMatcher tests proposed pairs against a condition, which may be nil, and emits batches of about batchRows.
func NewMatcher(op *plan.Operator, probeSide int, condition *expr.Expr, batchRows int, emit func(*column.Batch)) *Matcher {
	return &Matcher{
		op: op, probeSide: probeSide, condition: condition, batchRows: batchRows, emit: emit,
		tested: columnsOf(condition), selected: columnsOf(op.Select...),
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

// Err returns the first error of an expression.
func (m *Matcher) Err() error { return m.err }

func (m *Matcher) setSide(side int, rows *column.Batch) {
	m.sides[side] = rows
	if m.op.JoinType.Preserves(side) {
		m.matched[side] = make([]bool, rows.Rows)
	}
}

// Begin sets the built side.
func (m *Matcher) Begin(built *column.Batch) { m.setSide(1-m.probeSide, built) }

// Probe joins a batch. partners yields a row of it and a built row, in the order of the former.
func (m *Matcher) Probe(batch *column.Batch, partners iter.Seq2[int32, int32]) {
	m.setSide(m.probeSide, batch)
	m.settled = 0
	for probing, built := range partners {
		m.proposed.add(m.probeSide, probing, built)
		if len(m.proposed[0]) >= m.batchRows {
			m.test()
			if m.err != nil {
				return
			}
		}
	}
	m.test()
	m.settle(m.probeSide, m.settled, int32(batch.Rows))
	m.flush()
}

// End emits the built rows whose fate depended on having a partner.
func (m *Matcher) End(probeFields field.Schema) {
	m.sides[m.probeSide] = column.NewBatch(probeFields)
	m.settle(1-m.probeSide, 0, int32(m.sides[1-m.probeSide].Rows))
	m.flush()
}

// needless reports whether a pair can add nothing to a semi or anti join, and nor can others of its left row.
func (m *Matcher) needless(left int32) bool {
	return m.op.JoinType.Filters() && m.matched[plan.Left][left]
}

func (m *Matcher) test() {
	passed := m.proposed
	if m.condition != nil && m.err == nil {
		var rows []int32
		rows, m.err = m.condition.Filter(m.gather(passed, m.tested))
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
	if !m.op.JoinType.Filters() {
		for i, probing := range passed[m.probeSide] {
			m.settle(m.probeSide, m.settled, probing)
			m.settled = probing
			m.out.add(m.probeSide, probing, passed[1-m.probeSide][i])
		}
	}
	m.proposed.reset()
	m.flush()
}

// settle adds those of some rows that stand alone in the output.
func (m *Matcher) settle(side int, from, to int32) {
	matched := m.matched[side]
	for row := from; matched != nil && row < to; row++ {
		if matched[row] != (m.op.JoinType == plan.Semi) {
			continue
		}
		m.out.add(side, row, -1)
		if len(m.out[0]) >= m.batchRows {
			m.flush()
		}
	}
}

// gather lines up the rows of pairs, in the given columns alone.
func (m *Matcher) gather(p pairs, cols [2][]field.Col) (left, right *column.Batch) {
	var lined [2]*column.Batch
	for side, rows := range m.sides {
		lined[side] = &column.Batch{Rows: len(p[side]), Columns: make([]column.Vector, len(rows.Columns))}
		for _, c := range cols[side] {
			lined[side].Columns[c] = rows.Columns[c].Gather(p[side])
		}
	}
	return lined[0], lined[1]
}

// flush emits even an empty batch, which gives the caller a chance to stop a long search.
func (m *Matcher) flush() {
	batch := &column.Batch{}
	if len(m.out[0]) > 0 && m.err == nil {
		left, right := m.gather(m.out, m.selected)
		batch, m.err = expr.Project(m.op.Select, left, right)
	}
	m.out.reset()
	if m.err == nil {
		m.emit(batch)
	}
}
