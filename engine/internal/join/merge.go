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

// Merge reads two sorted inputs in step. It trusts their order.
func (m *Matcher) Merge(sides [2]*Sorted) {
	probing, built := sides[m.probeSide], sides[1-m.probeSide]
	for m.err == nil {
		probing.refill()
		built.refill()
		p, b := probing.rows.Rows, built.rows.Rows
		if p+b == 0 {
			return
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
		m.Begin(builtRows)
		m.probeSorted(probeRows, probing.Order, probing.keys(probeRows), built.keys(builtRows))
		m.End(probing.Fields)
	}
}

func (m *Matcher) probeSorted(batch *column.Batch, order field.Order, keys, builtKeys *column.Batch) {
	m.Probe(batch, func(yield func(probing, built int32) bool) {
		start := 0
		for row := range keys.Rows {
			for start < builtKeys.Rows && keyed.Compare(order, builtKeys, start, keys, row) < 0 {
				start++
			}
			if keyed.HasNull(keys, row) {
				continue
			}
			for built := start; built < builtKeys.Rows && keyed.Equal(keys, row, builtKeys, built); built++ {
				if !yield(int32(row), int32(built)) {
					return
				}
				if m.op.JoinType.Filters() && (m.condition == nil || m.needless(int32(row))) {
					break
				}
			}
		}
	})
}
