package output

import (
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/table"
)

// fileWriter writes a sink as one file or stream. The first task writes to it directly. The blocks of the others
// are spooled and added at the end, so the order of a sort is kept and no task waits for another.
type fileWriter struct {
	*blocks
	out destination
	// waitsItsTurn has even the first task spool, since an earlier sink writes the same stream.
	waitsItsTurn bool
	file         table.BlockWriter
	tasks        []fileTask
}

type fileTask struct {
	part
	held  rows
	queue queue
}

func (w *fileWriter) write(task int, batch *column.Batch) error {
	t := &w.tasks[task]
	t.held.addCopy(batch)
	if !w.encoder.Full(t.held.count, t.held.memory) && t.held.memory < heldByTask(len(w.tasks)) {
		return nil
	}
	if task == 0 && !w.waitsItsTurn {
		return w.encode(&t.queue, &t.held, w.begun().Append)
	}
	return w.encode(&t.queue, &t.held, w.spoolTo(&t.part))
}

// addCopy holds rows without what they were cut from, which may be far larger.
func (r *rows) addCopy(batch *column.Batch) {
	if len(r.batches) == 0 || r.batches[len(r.batches)-1].Rows+batch.Rows > column.BatchRows {
		r.batches = append(r.batches, emptyLike(batch))
	}
	r.batches[len(r.batches)-1].Append(batch)
	r.count += batch.Rows
	r.memory += batch.Memory()
}

func emptyLike(batch *column.Batch) *column.Batch {
	empty := &column.Batch{Columns: make([]column.Vector, len(batch.Columns))}
	for c := range batch.Columns {
		empty.Columns[c].Type = batch.Columns[c].Type
	}
	return empty
}

func (w *fileWriter) begun() table.BlockWriter {
	if w.file == nil {
		w.file = w.encoder.NewFile(w.out)
	}
	return w.file
}

func (w *fileWriter) complete() error {
	parts := make([]part, len(w.tasks))
	for i := range w.tasks {
		t := &w.tasks[i]
		if err := w.drain(&t.queue); err != nil {
			return err
		}
		parts[i] = part{t.spooled, t.held.batches}
	}
	if err := w.join(w.begun(), parts); err != nil {
		return err
	}
	return w.out.Close()
}

func (w *fileWriter) abandon() {
	w.tasks = nil
	w.spool.close()
	w.out.abandon()
}
