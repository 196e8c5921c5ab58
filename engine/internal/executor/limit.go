package executor

import (
	"iter"
	"math"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/physical"
)

// Limit applies an offset and a limit to rows in the order that they arrive, and reads no further than it must.
func Limit(t Task, n *physical.Node) error {
	limit := int64(math.MaxInt64)
	if n.Limited {
		limit = n.Limit
	}
	if limit > 0 {
		cut(t.Input(0), n.Offset, limit, t.Emit)
	}
	return nil
}

// cut skips some rows, and then uses at most some more, which are not none.
func cut(input iter.Seq[*column.Batch], skipped, missing int64, use func(*column.Batch)) {
	for batch := range input {
		from := min(skipped, int64(batch.Rows))
		taken := min(missing, int64(batch.Rows)-from)
		use(batch.Slice(int(from), int(from+taken)))
		skipped, missing = skipped-from, missing-taken
		if missing == 0 {
			return
		}
	}
}

// keepTop finds the first rows of an unsorted input, and holds about twice as many. The plan relies on their order.
func keepTop(t Task, n *physical.Node) error {
	order, limit := n.SortBy[0], int(n.Limit)
	if limit == 0 {
		return nil
	}
	sorter, waiting := t.Memory().NewSorter(order, t.BatchRows()), 0
	var last *column.Batch // the key that a row must beat
	for batch := range t.Input(0) {
		if last != nil {
			batch = batch.Gather(keyed.Before(order, batch.Pick(order.Cols()), last))
		}
		sorter.Add(batches.Owned(batch))
		if waiting += batch.Rows; waiting/2 > limit {
			all := sorter
			sorter, waiting = t.Memory().NewSorter(order, t.BatchRows()), limit
			cut(all.Sorted(), 0, n.Limit, func(part *column.Batch) {
				part = batches.Owned(part)
				sorter.Add(part)
				last = part.Slice(part.Rows-1, part.Rows).Pick(order.Cols())
			})
		}
	}
	cut(sorter.Sorted(), 0, n.Limit, t.Emit)
	return nil
}
