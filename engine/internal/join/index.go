package join

import (
	"slices"

	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Index holds the rows of a built side, and finds them by key. Once built, tasks may share it.
type Index struct {
	Rows *column.Batch
	keys []field.Col
	ids  keyed.Table
	// first holds a row of each key, and next for each row another with its key, or -1.
	first, next []int32
	texts       int64 // bytes
}

// NewIndex returns an empty index. Without keys it only stores rows.
func NewIndex(fields field.Schema, keys []field.Col) *Index {
	return &Index{Rows: column.NewBatch(fields), keys: keys}
}

// Memory is about what the index takes, in bytes.
func (x *Index) Memory() int64 {
	return keyed.Capacity(x.Rows) + x.texts + x.ids.Memory() + int64(4*(cap(x.first)+cap(x.next)))
}

// Add adds rows.
func (x *Index) Add(batch *column.Batch) {
	x.Rows.Append(batch)
	x.texts += keyed.TextBytes(batch)
	if len(x.keys) == 0 {
		return
	}
	ids, added := x.ids.Insert(batch.Pick(x.keys))
	x.first = append(x.first, slices.Repeat([]int32{-1}, len(added))...)
	for _, id := range ids {
		x.next = append(x.next, x.first[id])
		x.first[id] = int32(len(x.next) - 1)
	}
}

// Put adds rows to an index that has one for each key, in place of those with their keys.
// It returns one of them that changed a row, or -1.
func (x *Index) Put(batch *column.Batch) (changed int) {
	ids, added := x.ids.Insert(batch.Pick(x.keys))
	for range added {
		x.first, x.next = append(x.first, int32(len(x.next))), append(x.next, -1)
	}
	x.Rows.AppendRows(batch, added)
	x.texts += keyed.TextBytes(x.Rows.Slice(x.Rows.Rows-len(added), x.Rows.Rows))
	changed = -1
	for row, id := range ids {
		if keyed.Equal(batch, row, x.Rows, int(id)) {
			continue
		}
		changed = row
		for c := range batch.Columns {
			x.Rows.Columns[c].Set(int(id), batch.Columns[c].Value(row))
		}
	}
	return changed
}

// ProbeIndex joins a batch with the rows of an index that have its keys. A null key has none.
func (m *Matcher) ProbeIndex(batch *column.Batch, cols []field.Col, x *Index) {
	keys := batch.Pick(cols)
	// Without a condition, a semi or anti join asks only whether a left row has some partner.
	exists := m.condition == nil && m.op.JoinType.Filters()
	m.Probe(batch, func(yield func(probing, built int32) bool) {
		for row, id := range x.ids.Find(keys) {
			if id < 0 || keyed.HasNull(keys, row) || (exists && m.probeSide == plan.Right && m.needless(x.first[id])) {
				continue
			}
			for built := x.first[id]; built >= 0; built = x.next[built] {
				if !yield(int32(row), built) {
					return
				}
				if m.probeSide == plan.Left && (exists || m.needless(int32(row))) {
					break
				}
			}
		}
	})
}

// ProbeAll joins a batch with every built row.
func (m *Matcher) ProbeAll(batch *column.Batch) {
	m.Probe(batch, func(yield func(probing, built int32) bool) {
		for row := range int32(batch.Rows) {
			for built := range int32(m.sides[1-m.probeSide].Rows) {
				if !yield(row, built) {
					return
				}
			}
		}
	})
}
