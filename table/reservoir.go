package table

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// A reservoir keeps an even sample of the rows that it is shown. Each row draws a lot from its place in the files, and
// those below a threshold stay. So the sample is the same whichever core saw which rows.
type reservoir struct {
	capacity  int
	threshold uint64
	rows      *column.Batch
	lots      []uint64
}

// newReservoir keeps at most so many rows, of about so many in all.
func newReservoir(fields field.Schema, capacity int, expected float64) *reservoir {
	r := &reservoir{capacity: capacity, threshold: 1 << 63, rows: column.NewBatch(fields)}
	if expected > 1.2*float64(capacity) {
		r.threshold = uint64(0.9 * float64(capacity) / expected * (1 << 63))
	}
	return r
}

// add shows it a batch that starts at a row of a split.
func (r *reservoir) add(batch *column.Batch, split, start int) {
	var kept []int32
	for row := range batch.Rows {
		if lot := column.Mix(uint64(split+1)<<40+uint64(start+row)) >> 1; lot < r.threshold {
			kept, r.lots = append(kept, int32(row)), append(r.lots, lot)
		}
	}
	r.rows.AppendRows(batch, kept)
	if r.rows.Rows > r.capacity {
		r.shrink()
	}
}

func (r *reservoir) merge(other *reservoir) {
	r.rows.Append(other.rows)
	r.lots, r.threshold = append(r.lots, other.lots...), min(r.threshold, other.threshold)
}

// shrink lowers the threshold until the rows fit, and puts them in the order of their lots.
func (r *reservoir) shrink() {
	order := make([]int32, len(r.lots))
	for row := range order {
		order[row] = int32(row)
	}
	slices.SortFunc(order, func(a, b int32) int { return cmp.Compare(r.lots[a], r.lots[b]) })
	slices.Sort(r.lots)
	for {
		if kept, _ := slices.BinarySearch(r.lots, r.threshold); kept <= r.capacity {
			r.lots, r.rows = r.lots[:kept], r.rows.Gather(order[:kept])
			return
		}
		r.threshold -= r.threshold / 4
	}
}
