package join

import (
	"sort"

	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Sorted is one side of a merge.
type Sorted struct {
	Fields field.Schema
	Order  field.Order
	// Next returns the next batch that has rows, or nil at the end.
	Next func() *column.Batch
	// Hold is told the bytes of rows that are kept while a key goes on.
	Hold func(bytes int64)

	// rows ends with the last row of a key, and ahead holds what was read past it.
	rows, ahead *column.Batch
}

func (s *Sorted) keys(b *column.Batch) *column.Batch { return b.Pick(s.Order.Cols()) }

// upTo counts the rows of b whose keys do not come after the last of some keys.
func (s *Sorted) upTo(b, keys *column.Batch) int {
	own := s.keys(b)
	return sort.Search(b.Rows, func(row int) bool { return keyed.Compare(s.Order, own, row, keys, keys.Rows-1) > 0 })
}

// refill leaves rows empty only at the end of the input.
func (s *Sorted) refill() {
	if s.rows != nil && s.rows.Rows > 0 {
		return
	}
	s.rows = column.NewBatch(s.Fields)
	var held int64
	for {
		if s.ahead == nil {
			if s.ahead = s.Next(); s.ahead == nil {
				return
			}
		}
		taken := s.ahead.Rows
		if s.rows.Rows > 0 {
			taken = s.upTo(s.ahead, s.keys(s.rows))
		}
		s.rows.Append(s.ahead.Slice(0, taken))
		held += s.ahead.Memory()
		s.Hold(held)
		if taken < s.ahead.Rows {
			s.ahead = s.ahead.Slice(taken, s.ahead.Rows)
			return
		}
		s.ahead = nil
	}
}

func (s *Sorted) take(n int) *column.Batch {
	taken := s.rows.Slice(0, n)
	s.rows = s.rows.Slice(n, s.rows.Rows)
	return taken
}

// MergeSide is the side whose order a merge keeps, and so the one that probes.
func MergeSide(t plan.JoinType) int {
	if t == plan.RightOuter {
		return plan.Right
	}
	return plan.Left
}

// Merge reads two sorted inputs in step. It trusts their order, for each key of which nullsMatch has an entry.
func (m *Matcher) Merge(sides [2]*Sorted, nullsMatch []bool) error {
	probing, built := sides[m.probeSide], sides[1-m.probeSide]
	for m.err == nil {
		probing.refill()
		built.refill()
		p, b := probing.rows.Rows, built.rows.Rows
		if p+b == 0 {
			break
		}
		// The side that ends in the lesser key goes whole, with as much of the other as can match it.
		if p > 0 && b > 0 {
			if within := built.upTo(built.rows, probing.keys(probing.rows)); within < b {
				b = within
			} else {
				p = probing.upTo(probing.rows, built.keys(built.rows))
			}
		}
		probeRows, builtRows := probing.take(p), built.take(b)
		m.setSide(1-m.probeSide, builtRows)
		m.join(probeRows, []spans{levelSpans(probing.Order, probing.keys(probeRows), built.keys(builtRows), nullsMatch)})
		m.settleBuilt(probing.Fields)
	}
	return m.err
}

// levelSpans gives each of some sorted keys the built ones that equal it.
func levelSpans(order field.Order, keys, built *column.Batch, nullsMatch []bool) spans {
	s := spans{from: make([]int32, keys.Rows), to: make([]int32, keys.Rows)}
	from, to := 0, 0
	for row := range keys.Rows {
		if row == 0 || !keyed.Equal(keys, row-1, keys, row) {
			from = to
			for from < built.Rows && keyed.Compare(order, built, from, keys, row) < 0 {
				from++
			}
			to = from
			for to < built.Rows && keyed.Equal(keys, row, built, to) {
				to++
			}
		}
		s.from[row], s.to[row] = int32(from), int32(to)
	}
	for c := range keys.Columns {
		for row, null := range keys.Columns[c].Nulls {
			if null && !nullsMatch[c] {
				s.to[row] = s.from[row]
			}
		}
	}
	return s
}
