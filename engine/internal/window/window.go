// Package window computes window functions over sorted rows.
//
// The input is cut into segments of whole partitions. A segment is a spill.Buffer, so one partition may be larger than
// memory. The calls are then computed for a batch of it at a time: each row gets the positions of its partition, its
// peers and its frame, and a call fetches or aggregates the rows at those.
package window

import (
	"iter"
	"slices"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// A call computes one window function for the batches of a segment, in their order.
type call func(at *places) (column.Vector, error)

// Compute adds the operator's calls to rows that are grouped by its keys, and in its order within each group.
func Compute(op *plan.Operator, input iter.Seq[*column.Batch], memory *spill.Holder, emit func(*column.Batch)) error {
	s, marker := newSegment(memory), newMarker(op)
	for batch := range input {
		batch, marks := marker.mark(batch)
		cut := len(marks) - 1
		for cut >= 0 && marks[cut] != newPartition {
			cut--
		}
		if cut >= 0 {
			s.add(batch.Slice(0, cut), marks[:cut])
			if err := s.compute(op, emit); err != nil {
				return err
			}
			s, batch, marks = newSegment(memory), batch.Slice(cut, batch.Rows), marks[cut:]
		}
		s.add(batch, marks)
	}
	return s.compute(op, emit)
}

// Cut returns the rows of a sorted batch that the operator's Top keeps.
func Cut(op *plan.Operator, sorted *column.Batch) *column.Batch {
	kept, _ := newMarker(op).mark(sorted)
	return kept
}

func (s *segment) compute(op *plan.Operator, emit func(*column.Batch)) (err error) {
	defer s.release()
	if s.Len() == 0 {
		return nil
	}
	calls := make([]call, len(op.Windows))
	for i, written := range op.Windows {
		if calls[i], err = s.prepare(written, op.SortBy[0]); err != nil {
			return err
		}
	}
	for at := range s.places() {
		out := &column.Batch{Rows: at.rows.Rows, Columns: slices.Clone(at.rows.Columns)}
		for _, call := range calls {
			result, err := call(at)
			if err != nil {
				return err
			}
			out.Columns = append(out.Columns, result)
		}
		emit(out)
	}
	return nil
}

func (s *segment) prepare(c expr.WindowCall, order field.Order) (call, error) {
	if rank := rankings[c.Func]; rank != nil {
		return func(at *places) (column.Vector, error) { return rank(at, c) }, nil
	}
	frames, err := s.framer(c.Frame, order)
	if err != nil {
		return nil, err
	}
	if c.Func == expr.WindowAggregate {
		return s.aggregator(c.Aggregate, frames), nil
	}
	return s.picker(c, frames)
}

// A mark says how a row differs from the one before it.
type mark = int64

const (
	peer mark = iota
	newPeers
	newPartition
)

// marker finds where partitions and peers begin, and drops the rows past the operator's Top.
type marker struct {
	op      *plan.Operator
	before  *column.Batch
	counter counter
}

func newMarker(op *plan.Operator) *marker { return &marker{op: op} }

func (m *marker) mark(batch *column.Batch) (*column.Batch, []mark) {
	marks := make([]mark, batch.Rows)
	for i, cols := range [][]field.Col{m.op.SortBy[0].Cols(), m.op.Keys[0]} {
		var before *column.Batch
		if m.before != nil {
			before = m.before.Pick(cols)
		}
		for _, row := range batches.RunStarts(batch.Pick(cols), before) {
			marks[row] = newPeers + mark(i)
		}
	}
	m.before = batch
	if m.op.Top == nil {
		return batch, marks
	}
	var kept []int32
	for row, mark := range marks {
		m.counter.step(mark)
		if m.counter.number(m.op.Top.By) <= m.op.Top.Max {
			marks[len(kept)], kept = mark, append(kept, int32(row))
		}
	}
	return batch.Gather(kept), marks[:len(kept)]
}

// counter numbers the rows of each partition in the three ways.
type counter struct{ row, rank, dense int64 }

func (c *counter) step(m mark) {
	if m == newPartition {
		*c = counter{}
	}
	c.row++
	if m != peer {
		c.rank, c.dense = c.row, c.dense+1
	}
}

func (c *counter) number(by expr.WindowFunc) int64 {
	switch by {
	case expr.RowNumber:
		return c.row
	case expr.Rank:
		return c.rank
	default:
		return c.dense
	}
}
