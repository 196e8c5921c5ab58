package executor

import (
	"iter"
	"testing"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/join"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// fakeTask stands in for a run. It has its inputs in memory, and collects the output.
type fakeTask struct {
	inputs    []*column.Batch
	batchRows int
	order     field.Order
	memory    *spill.Holder
	out       [][]field.Value
	// emits counts the calls of Emit. A join makes one for each batch of pairs that it tests.
	emits int
}

func (t *fakeTask) Input(side int) iter.Seq[*column.Batch] {
	return batches.Chunks(t.inputs[side], t.batchRows)
}

func (t *fakeTask) Emit(batch *column.Batch) {
	t.emits++
	for row := range batch.Rows {
		t.out = append(t.out, batch.Row(row))
	}
}

func (t *fakeTask) Memory() *spill.Holder       { return t.memory }
func (t *fakeTask) Tested(int)                  {}
func (t *fakeTask) BatchRows() int              { return t.batchRows }
func (t *fakeTask) Solution(int) *join.Solution { return nil }
func (t *fakeTask) MergeOrder(int) field.Order  { return t.order }

func (t *fakeTask) Build(spec join.Spec) *join.Table {
	return join.Build(spec, t.Input(spec.Side), t.memory)
}

// memoryOf returns a holder in a pool of some bytes.
func memoryOf(t *testing.T, bytes int64) *spill.Holder {
	pool := spill.NewPool(bytes, t.TempDir(), func(err error) { t.Fatal(err) })
	t.Cleanup(pool.Close)
	return pool.NewHolder(&spill.Usage{})
}

func long(n int) field.Value { return field.Value{Type: field.Long, Valid: true, Int: int64(n)} }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
