package executor

import (
	"math"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/physical"
)

// Limit applies an offset and a limit to rows in the order that they arrive, and reads no further than it must.
func Limit(t Task, n *physical.Node) error {
	skipped, missing := n.Offset, int64(math.MaxInt64)
	if n.Limited {
		missing = n.Limit
	}
	if missing == 0 {
		return nil
	}
	for batch := range t.Input(0) {
		from := min(skipped, int64(batch.Rows))
		taken := min(missing, int64(batch.Rows)-from)
		t.Emit(batch.Slice(int(from), int(from+taken)))
		skipped, missing = skipped-from, missing-taken
		if missing == 0 {
			break
		}
	}
	return nil
}

// keepTop finds the first rows of an unsorted input, and holds about twice as many.
func keepTop(t Task, n *physical.Node) error {
	order, limit := n.SortBy[0], int(n.Limit)
	top := column.NewBatch(n.Fields)
	var held int64
	var last *column.Batch // the key that a row must beat
	trim := func() {
		rows := keyed.Sort(top, order)
		top = batches.Owned(top.Gather(rows[:min(limit, len(rows))]))
		held = top.Memory()
	}
	for batch := range t.Input(0) {
		keys, rows := batch.Pick(order.Cols()), []int32(nil)
		for row := 0; row < batch.Rows && limit > 0; row++ {
			if last == nil || keyed.Compare(order, keys, row, last, 0) < 0 {
				rows = append(rows, int32(row))
			}
		}
		top.AppendRows(batch, rows)
		held += top.Slice(top.Rows-len(rows), top.Rows).Memory()
		t.Hold(held)
		if top.Rows/2 > limit {
			trim()
			last = top.Slice(limit-1, limit).Pick(order.Cols())
		}
	}
	trim()
	t.Emit(top)
	return nil
}
