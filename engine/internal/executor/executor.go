// Package executor holds the algorithms of the operators that turn rows into rows.
//
// An executor is a function that does one task's share of one node: it reads the task's inputs and emits its
// output. It knows the run only as a Task, and nothing of channels, goroutines or rounds, so it can be tested alone.
package executor

import (
	"iter"

	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan/column"
)

// Task is what an executor may ask of the run. Once the run has stopped, its methods do not return.
type Task interface {
	// Input yields the batches of an input, none of them empty. They must not be changed.
	Input(side int) iter.Seq[*column.Batch]
	// Emit hands on rows, which may be none or more than BatchRows. Nobody may change them afterwards.
	Emit(batch *column.Batch)
	// Memory is where the executor reserves memory and keeps rows. What is left there is freed when the task ends.
	Memory() *spill.Holder
	// BatchRows is how many rows a batch should have.
	BatchRows() int
}
