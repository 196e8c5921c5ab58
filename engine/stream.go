package engine

import (
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
)

func (t *task) project() {
	for batch := range t.input(0) {
		out, err := expr.Project(t.Select, batch)
		t.check(err)
		t.emit(out)
	}
}

func (t *task) filter() {
	for batch := range t.input(0) {
		rows, err := t.Where.Filter(batch)
		if t.check(err); len(rows) < batch.Rows {
			batch = batch.Gather(rows)
		}
		t.emit(batch)
	}
}

// unite reads whichever input is ready.
func (t *task) unite() {
	t.fork(len(t.Inputs), func(t *task, side int) {
		for batch := range t.input(side) {
			t.emit(batch.Pick(t.Forwards[side]))
		}
	})
}

// keepFirst passes on the first rows of a sorted input.
func (t *task) keepFirst() {
	missing := t.Limit
	for batch := range t.input(0) {
		taken := min(missing, int64(batch.Rows))
		t.emit(batch.Slice(0, int(taken)))
		missing -= taken
	}
}

// keepTop finds the first rows of an unsorted input, and holds about twice as many.
func (t *task) keepTop() {
	order, limit := t.SortBy[0], int(t.Limit)
	top := column.NewBatch(t.Fields)
	var last *column.Batch // the key that a row must beat
	trim := func() {
		rows := keyed.Sort(top, order)
		top = owned(top.Gather(rows[:min(limit, len(rows))]))
		t.account.set(top.Memory())
	}
	for batch := range t.input(0) {
		keys, rows := batch.Pick(order.Cols()), []int32(nil)
		for row := 0; row < batch.Rows && limit > 0; row++ {
			if last == nil || keyed.Compare(order, keys, row, last, 0) < 0 {
				rows = append(rows, int32(row))
			}
		}
		top.AppendRows(batch, rows)
		t.account.add(top.Slice(top.Rows-len(rows), top.Rows).Memory())
		if t.check(nil); top.Rows/2 > limit {
			trim()
			last = top.Slice(limit-1, limit).Pick(order.Cols())
		}
	}
	trim()
	t.emit(top)
}
