package executor

import (
	"slices"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/engine/internal/window"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// Window adds the node's calls to each row of its sorted input.
func Window(t Task, n *physical.Node) error {
	return window.Compute(n.Operator, t.Input(0), t.Memory(), t.Emit)
}

// keepPartitionTops drops rows that cannot be among the first of their partition. It keeps those that can for as long
// as they are few, to compare later ones with.
func keepPartitionTops(t Task, n *physical.Node) error {
	order, held := slices.Concat(field.Ascending(n.Keys[0]), n.SortBy[0]), t.Memory().NewReservation()
	tops, bytes, most := column.NewBatch(n.Fields), int64(0), combinerBatches*t.BatchRows()
	trim := func() {
		if tops.Rows > 0 {
			tops = batches.Owned(window.Cut(n.Operator, tops.Gather(keyed.Sort(tops, order))))
		}
	}
	for batch := range t.Input(0) {
		tops.Append(batch)
		bytes += keyed.SortingMemory(batch)
		if granted := held.Resize(bytes); !granted || tops.Rows >= most {
			before := tops.Rows
			trim()
			if !granted || 2*tops.Rows > before {
				t.Emit(tops)
				tops = column.NewBatch(n.Fields)
			}
			bytes = keyed.SortingMemory(tops)
		}
	}
	trim()
	t.Emit(tops)
	return nil
}
