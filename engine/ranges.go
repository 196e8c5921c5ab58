package engine

import (
	"math/rand/v2"
	"slices"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// sampleRows is how many keys a task draws at least, if it has them. It draws at most twice as many.
const sampleRows = 1000

// sample draws keys at a stride, which it doubles whenever it has too many.
func (t *task) sample() {
	drawn, stride, next := column.NewBatch(t.Fields), 1, 0
	jitter := rand.New(rand.NewPCG(uint64(t.index), 0)) // against data that repeats at the stride
	for batch := range t.input(0) {
		var rows []int32
		for ; next < batch.Rows; next += 1 + jitter.IntN(2*stride-1) {
			rows = append(rows, int32(next))
		}
		next -= batch.Rows
		drawn.AppendRows(batch.Pick(t.Keys[0]), rows)
		for ; drawn.Rows > 2*sampleRows; stride *= 2 {
			drawn = drawn.Gather(evenly(drawn.Rows, drawn.Rows/2))
		}
	}
	t.emit(drawn)
}

// evenly returns the places that cut some rows into count+1 equal parts.
func evenly(rows, count int) []int32 {
	places := make([]int32, count)
	for i := range places {
		places[i] = int32((i + 1) * rows / (count + 1))
	}
	return places
}

// cutRanges picks the keys at which each of the reader's tasks but the first begins.
func (t *task) cutRanges() {
	samples := []*column.Batch{column.NewBatch(t.Fields)}
	for side := range t.Inputs {
		samples = slices.AppendSeq(samples, t.input(side))
	}
	t.points = batches.Concat(samples)
	if t.points.Rows == 0 {
		return
	}
	order := slices.Clone(t.ranges.Keys)
	for i := range order {
		order[i].Col = field.Col(i)
	}
	sorted := t.points.Gather(keyed.Sort(t.points, order))
	t.points = sorted.Gather(evenly(sorted.Rows, t.ranges.reader.Parallelism-1))
	t.emit(t.points)
}
