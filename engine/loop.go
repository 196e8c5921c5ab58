package engine

import (
	"fmt"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/join"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// loop is what an iteration carries from round to round.
type loop struct {
	*node
	// current holds, by task, the partial solution or the workset, which has the given fields.
	current [][]*column.Batch
	fields  field.Schema
	// solution holds, by task, the solution set. It changes only between rounds.
	solution []*join.Index
	account  account
}

// iterate has one of the iteration's tasks lead all rounds. Each then emits its part of the result.
func (t *task) iterate() {
	l := t.result.get(t, t.leadRounds)
	if t.Kind == plan.DeltaIteration {
		t.emit(l.solution[t.index].Rows)
	} else {
		l.emitCurrent(t)
	}
}

// beginRound runs a head.
func (t *task) beginRound() { t.round.loop.emitCurrent(t) }

func (l *loop) emitCurrent(t *task) {
	cols := t.Fields.In(l.fields)
	for _, batch := range l.current[t.index] {
		t.emit(batch.Pick(cols))
	}
}

func (t *task) leadRounds() *loop {
	l := &loop{node: t.node, account: account{job: t.job, node: t.node}}
	if t.Kind == plan.DeltaIteration {
		for range t.Parallelism {
			l.solution = append(l.solution, join.NewIndex(t.Fields, t.Keys[0]))
		}
		l.update(t, t.round.pipe(t.in[0]))
	}
	l.advance(t, t.round.pipe(t.in[len(t.Inputs)-1]))
	more := true
	for number := 1; more && number <= t.MaxIterations; number++ {
		if !t.Dynamic {
			t.job.progress.round.Store(int64(number))
		}
		more = l.runRound(t)
	}
	// A bulk iteration without a condition is meant to run all of its rounds.
	if more && (t.Kind == plan.DeltaIteration || t.Feedback.UntilEmpty != nil) {
		t.unsettled.Store(true)
	}
	if !t.Dynamic {
		t.job.progress.round.Store(0)
	}
	return l
}

// runRound reports whether there is work for another.
func (l *loop) runRound(t *task) (more bool) {
	r := t.job.newRound(t.round, l)
	for _, n := range t.job.follow[l.Node] {
		r.runs[n.Node].start()
	}
	for _, run := range r.runs {
		t.await(run.done)
	}
	feedback := func(c *physical.Channel) *pipe {
		for _, link := range l.in {
			if link.Channel == c {
				return r.pipe(link)
			}
		}
		return nil
	}
	if delta := feedback(l.Feedback.Delta); delta != nil {
		l.update(t, delta)
	}
	more = l.advance(t, feedback(l.Feedback.Next)) || l.Kind == plan.BulkIteration
	if until := feedback(l.Feedback.UntilEmpty); until != nil {
		_, bytes := collect(t, until)
		more = more && bytes > 0
	}
	for _, p := range r.pipes {
		p.account.set(0)
	}
	return more
}

// collect reads all queues of a pipe. They take some bytes if and only if there are rows.
func collect(t *task, p *pipe) (parts [][]*column.Batch, bytes int64) {
	parts = make([][]*column.Batch, len(p.queues))
	for i := range parts {
		for batch := range p.batches(t, i) {
			parts[i], bytes = append(parts[i], batch), bytes+batches.Memory(batch)
		}
	}
	return parts, bytes
}

// advance takes the rows for the next round, and reports whether there are any.
func (l *loop) advance(t *task, p *pipe) bool {
	var bytes int64
	l.current, bytes = collect(t, p)
	l.fields = p.From.Fields
	held := bytes
	for _, index := range l.solution {
		held += index.Memory()
	}
	l.account.set(held)
	return bytes > 0
}

// update puts rows into the solution set. Those that it begins with must not contradict each other.
func (l *loop) update(t *task, p *pipe) {
	cols := l.Fields.In(p.From.Fields)
	for i, index := range l.solution {
		for batch := range p.batches(t, i) {
			batch = batch.Pick(cols)
			if row := index.Put(batch); row >= 0 && !p.feedback {
				t.check(fmt.Errorf("its solution has different rows with %s; keep one for each key", describeKey(l.Fields, l.Keys[0], batch, row)))
			}
		}
	}
}
