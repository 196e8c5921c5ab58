package window

import (
	"iter"
	"slices"
	"sort"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// sequence is a buffer whose rows are found by their positions.
type sequence struct {
	buffer *spill.Buffer
	// starts holds the position at which each batch begins, and then the end.
	starts []int
	// recent holds the batches that were used last, the latest first.
	recent []loaded
}

type loaded struct {
	*column.Batch
	start int
}

func newSequence(memory *spill.Holder) *sequence {
	return &sequence{buffer: memory.NewBuffer(), starts: []int{0}}
}

func (s *sequence) len() int { return s.starts[len(s.starts)-1] }

func (s *sequence) append(batch *column.Batch) {
	if batch.Rows > 0 {
		s.buffer.Add(batch)
		s.starts = append(s.starts, s.len()+batch.Rows)
	}
}

// index returns the number of the batch that holds a position.
func (s *sequence) index(position int) int { return sort.SearchInts(s.starts, position+1) - 1 }

// at returns the batch that holds a position, and the row in it.
func (s *sequence) at(position int) (*column.Batch, int) {
	const mostRecent = 4
	for _, l := range s.recent {
		if row := position - l.start; uint(row) < uint(l.Rows) {
			return l.Batch, row
		}
	}
	i := s.index(position)
	s.recent = slices.Insert(s.recent[:min(len(s.recent), mostRecent-1)], 0, loaded{s.buffer.Batch(i), s.starts[i]})
	return s.recent[0].Batch, position - s.starts[i]
}

// between yields the rows from one position up to another, in parts, each with the position of its first row.
func (s *sequence) between(from, to int) iter.Seq2[int, *column.Batch] {
	return func(yield func(int, *column.Batch) bool) {
		for from < to {
			batch, row := s.at(from)
			part := batch.Slice(row, min(batch.Rows, row+to-from))
			if !yield(from, part) {
				return
			}
			from += part.Rows
		}
	}
}

// gather returns the first column's values at some positions. A negative one yields a null.
func (s *sequence) gather(t field.Type, positions []int) column.Vector {
	out, from, rows := column.Vector{Type: t}, &column.Vector{Type: t}, make([]int32, 0, len(positions))
	for _, position := range positions {
		if position < 0 {
			rows = append(rows, -1)
			continue
		}
		batch, row := s.at(position)
		if &batch.Columns[0] != from {
			out.AppendRows(from, rows)
			from, rows = &batch.Columns[0], rows[:0]
		}
		rows = append(rows, int32(row))
	}
	out.AppendRows(from, rows)
	return out
}

func columnOf(v column.Vector) *column.Batch {
	return &column.Batch{Rows: v.Len(), Columns: []column.Vector{v}}
}

// segment holds the rows of some whole partitions.
type segment struct {
	*sequence
	memory *spill.Holder
	marks  *spill.Buffer
	// firsts holds, for each batch, the first positions at which peers and a partition begin, or -1.
	firsts [][2]int
	// derived are the sequences that calls have made, and held covers what they keep in memory.
	derived []*sequence
	held    []*spill.Reservation
}

func newSegment(memory *spill.Holder) *segment {
	return &segment{sequence: newSequence(memory), memory: memory, marks: memory.NewBuffer()}
}

func (s *segment) add(batch *column.Batch, marks []mark) {
	if batch.Rows == 0 {
		return
	}
	firsts := [2]int{-1, -1}
	for i := range firsts {
		if row := slices.IndexFunc(marks, func(m mark) bool { return m >= newPeers+mark(i) }); row >= 0 {
			firsts[i] = s.len() + row
		}
	}
	s.firsts = append(s.firsts, firsts)
	s.append(batches.Owned(batch))
	s.marks.Add(columnOf(column.Vector{Type: field.Long, Ints: marks}))
}

func (s *segment) derive() *sequence {
	s.derived = append(s.derived, newSequence(s.memory))
	return s.derived[len(s.derived)-1]
}

func (s *segment) release() {
	s.buffer.Release()
	s.marks.Release()
	for _, derived := range s.derived {
		derived.buffer.Release()
	}
	for _, held := range s.held {
		held.Release()
	}
}

// spans gives each row of a batch the positions from one up to another.
type spans struct{ from, to []int }

func newSpans(rows int) spans { return spans{make([]int, rows), make([]int, rows)} }

// places says where the rows of one batch stand in their segment.
type places struct {
	rows *column.Batch
	// first is the position of the first row.
	first             int
	peers, partitions spans
	denseRanks        []int64
}

// places yields each batch in turn.
func (s *segment) places() iter.Seq[*places] {
	ends, next := make([][2]int, len(s.firsts)), [2]int{s.len(), s.len()} // of what is open at the end of each batch
	for i, firsts := range slices.Backward(s.firsts) {
		ends[i] = next
		for level, first := range firsts {
			if first >= 0 {
				next[level] = first
			}
		}
	}
	return func(yield func(*places) bool) {
		var numbers counter
		for i, end := range ends {
			rows, _ := s.at(s.starts[i])
			marks := s.marks.Batch(i).Columns[0].Ints
			at := &places{rows, s.starts[i], newSpans(rows.Rows), newSpans(rows.Rows), make([]int64, rows.Rows)}
			for row, mark := range marks {
				numbers.step(mark)
				at.partitions.from[row] = at.first + row + 1 - int(numbers.row)
				at.peers.from[row], at.denseRanks[row] = at.partitions.from[row]+int(numbers.rank)-1, numbers.dense
			}
			for row, mark := range slices.Backward(marks) {
				at.peers.to[row], at.partitions.to[row] = end[0], end[1]
				for level := range mark {
					end[level] = at.first + row
				}
			}
			if !yield(at) {
				return
			}
		}
	}
}
