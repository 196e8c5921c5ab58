package join

import (
	"sort"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Sorted is one side of a merge.
type Sorted struct {
	Order field.Order
	// Next returns the next batch that has rows.
	Next func() (*column.Batch, bool)

	// rows ends with the last row of a key. After them come those in crowd, if any, and then those in ahead.
	rows, ahead *column.Batch
	// crowd has the rows of crowdKey, which were too many to hold.
	crowd    *spill.Buffer
	crowdKey *column.Batch
	held     *spill.Reservation
}

func (s *Sorted) keys(b *column.Batch) *column.Batch { return b.Pick(s.Order.Cols()) }

// upTo counts the rows of b whose keys do not come after the last of some keys.
func (s *Sorted) upTo(b, keys *column.Batch) int {
	own := s.keys(b)
	return sort.Search(b.Rows, func(row int) bool { return keyed.Compare(s.Order, own, row, keys, keys.Rows-1) > 0 })
}

// before counts the rows of b whose keys come before the last of some keys.
func (s *Sorted) before(b, keys *column.Batch) int {
	own := s.keys(b)
	return sort.Search(b.Rows, func(row int) bool { return keyed.Compare(s.Order, own, row, keys, keys.Rows-1) >= 0 })
}

// refill leaves both rows and crowd empty only at the end of the input.
func (s *Sorted) refill(memory *spill.Holder) {
	if s.rows.Rows > 0 || s.crowd != nil {
		return
	}
	s.rows = s.rows.Gather(nil)
	var lastKey *column.Batch
	for held := int64(0); ; s.ahead = nil {
		if s.ahead == nil {
			if s.ahead, _ = s.Next(); s.ahead == nil {
				return
			}
		}
		if lastKey == nil {
			lastKey = s.keys(s.ahead)
		}
		taken := s.ahead.Slice(0, s.upTo(s.ahead, lastKey))
		held += keyed.Growth * taken.Memory()
		goesOn := s.rows.Rows > 0 && taken.Rows == s.ahead.Rows
		if s.crowd == nil && goesOn && !s.held.Resize(held) {
			s.crowd, s.crowdKey = memory.NewBuffer(), lastKey
			lesser := s.take(s.before(s.rows, lastKey))
			for part := range batches.Chunks(s.rows, column.BatchRows) {
				s.crowd.Add(part)
			}
			s.rows = batches.Owned(lesser.Gather(batches.AllRows(lesser.Rows)))
			s.held.Release()
		}
		if s.crowd != nil {
			s.crowd.Add(batches.Owned(taken))
		} else {
			s.rows.Append(taken)
		}
		if taken.Rows < s.ahead.Rows {
			s.ahead = s.ahead.Slice(taken.Rows, s.ahead.Rows)
			return
		}
	}
}

// nextCrowdKey returns the key of the crowd if no rows stand before it, and otherwise nil.
func (s *Sorted) nextCrowdKey() *column.Batch {
	if s.crowd == nil || s.rows.Rows > 0 {
		return nil
	}
	return s.crowdKey
}

// takeKey returns the rows with the last of some keys. None come before those.
func (s *Sorted) takeKey(keys *column.Batch, memory *spill.Holder) *spill.Buffer {
	if own := s.nextCrowdKey(); own != nil && keyed.Equal(own, own.Rows-1, keys, keys.Rows-1) {
		crowd := s.crowd
		s.crowd = nil
		return crowd
	}
	rows := memory.NewBuffer()
	rows.Add(s.take(s.upTo(s.rows, keys)))
	return rows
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
func (j Joiner) Merge(sides [2]*Sorted, nullsMatch []bool) error {
	for side, s := range sides {
		s.rows, s.held = column.NewBatch(j.Fields[side]), j.Memory.NewReservation()
	}
	m, probing, built := j.newMatcher(), sides[j.probeSide()], sides[j.Side]
	for m.err == nil {
		probing.refill(j.Memory)
		built.refill(j.Memory)
		p, b := probing.rows.Rows, built.rows.Rows
		switch crowded := leastCrowdKey(probing, built); {
		case crowded != nil:
			if p, b = probing.before(probing.rows, crowded), built.before(built.rows, crowded); p+b == 0 {
				builtRows := built.takeKey(crowded, j.Memory)
				m.err = j.joinBuffers(builtRows, probing.takeKey(crowded, j.Memory), 0, false)
				builtRows.Release()
				continue
			}
		case p+b == 0:
			return nil
		case p > 0 && b > 0: // The side that ends in the lesser key goes whole, with as much of the other as can match it.
			if within := built.upTo(built.rows, probing.keys(probing.rows)); within < b {
				b = within
			} else {
				p = probing.upTo(probing.rows, built.keys(built.rows))
			}
		}
		probeRows, builtRows := probing.take(p), built.take(b)
		m.setSide(j.Side, builtRows)
		m.join(probeRows, []spans{levelSpans(probing.Order, probing.keys(probeRows), built.keys(builtRows), nullsMatch)})
		m.settleBuilt()
	}
	return m.err
}

func leastCrowdKey(a, b *Sorted) *column.Batch {
	x, y := a.nextCrowdKey(), b.nextCrowdKey()
	if x == nil || (y != nil && keyed.Compare(a.Order, y, y.Rows-1, x, x.Rows-1) < 0) {
		return y
	}
	return x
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
