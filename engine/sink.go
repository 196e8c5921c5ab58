package engine

func (t *task) write() {
	for batch := range t.input(0) {
		t.check(t.job.sinks.Write(t.Node, t.index, batch))
		t.emit(batch)
	}
}
