package engine

import (
	"iter"
	"slices"
	"sync"
	"time"

	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan/column"
)

// task is one of a node's parallel parts. It works only while it holds one of the job's cores, and gives the
// core up whenever it waits. So few tasks' batches are about at a time, and its busy time is its own.
type task struct {
	*run
	job   *job
	index int
	// since is how long after the job's start it got its core, or zero while it has none.
	since time.Duration
	// holder has the rows that the operator keeps, until the task ends.
	holder  *spill.Holder
	routers []*router
}

func (r *run) newTask(index int) *task {
	t := &task{run: r, job: r.round.job, index: index, holder: r.round.pool.NewHolder(&r.usage)}
	for _, l := range r.out {
		t.routers = append(t.routers, &router{pipe: r.round.pipes[l], turn: index})
	}
	return t
}

// work runs a function as the task with an index. It panics with halt once the job has stopped.
func (r *run) work(index int, do func(*task)) {
	t := r.newTask(index)
	t.resume()
	defer t.pause()
	do(t)
	t.holder.Release()
}

// fork runs functions at the same time, each as a task with t's index, and waits for them all.
func (t *task) fork(count int, do func(t *task, i int)) {
	if t.round.inline {
		for i := range count {
			do(t, i)
		}
		return
	}
	ended := make([]chan struct{}, count)
	for i := range ended {
		ended[i] = make(chan struct{})
		t.job.spawn(func() {
			t.work(t.index, func(t *task) { t.whileNeeded(func(t *task) { do(t, i) }) })
			close(ended[i])
		})
	}
	for _, done := range ended {
		t.await(done)
	}
}

// unneeded is the panic by which a task ends early, because nobody reads its rows any longer.
type unneeded struct{}

// whileNeeded runs a function until it returns or its rows are of no more use, and sends all that it has emitted.
func (t *task) whileNeeded(do func(*task)) {
	if !endsEarly(func() { do(t) }) {
		t.flush()
	}
}

// endsEarly runs a function, and reports whether it panicked with unneeded.
func endsEarly(do func()) (early bool) {
	defer func() {
		if fault := recover(); fault != nil && fault != (unneeded{}) {
			panic(fault)
		}
	}()
	early = true
	do()
	return false
}

// needed reports whether the task's rows still matter, to a reader or to the check of a promise.
func (t *task) needed() bool {
	return len(t.routers) == 0 || len(t.unique) > 0 || slices.ContainsFunc(t.routers, func(r *router) bool { return !r.abandoned(t) })
}

func (t *task) pause() {
	if t.since != 0 {
		t.worked(t.since, t.job.now())
		t.since = 0
		<-t.job.cores
	}
}

func (t *task) resume() {
	t.job.cores <- struct{}{}
	t.job.turns.Add(1)
	t.since = t.job.now()
	if t.job.ctx.Err() != nil {
		t.pause()
		panic(halt{})
	}
}

// check stops the job on an error, and halts the task if the job has stopped.
func (t *task) check(err error) {
	if err != nil {
		t.job.stop(blame(t.Node, err))
	}
	if t.job.ctx.Err() != nil {
		panic(halt{})
	}
}

func (t *task) await(done <-chan struct{}) { receive(t, done) }

func receive[T any](t *task, from <-chan T) (value T, ok bool) {
	select {
	case value, ok = <-from:
	default:
		t.pause()
		select {
		case value, ok = <-from:
		case <-t.job.ctx.Done():
		}
		t.resume()
	}
	return value, ok
}

// shared is a value that the first task to need it makes, while the others wait.
type shared[T any] struct {
	claim sync.Once
	made  chan struct{}
	value T
}

func (s *shared[T]) get(t *task, build func() T) T {
	first := false
	s.claim.Do(func() { first, s.made = true, make(chan struct{}) })
	if first {
		s.value = build()
		close(s.made)
	}
	t.await(s.made)
	return s.value
}

// input yields the batches of an input, none of them empty. It can be read only once.
func (t *task) input(side int) iter.Seq[*column.Batch] {
	return t.round.pipe(t.in[side]).batches(t, t.index)
}

// emit sends rows, and ends the task if nobody wants more of them.
func (t *task) emit(batch *column.Batch) {
	t.send(batch)
	if !t.needed() {
		panic(unneeded{})
	}
}

// send hands rows to every reader, and waits while one of them is full. Nobody may change them afterwards.
func (t *task) send(batch *column.Batch) {
	t.check(nil)
	for chunk := range batches.Chunks(batch, t.job.BatchRows) {
		if t.source != nil || t.Kind.RecordWise() { // Their executors keep batches small.
			t.sendPart(chunk)
			continue
		}
		for part := range batches.Within(chunk, batches.MostBytes) {
			t.sendPart(part)
		}
	}
}

func (t *task) sendPart(part *column.Batch) {
	if t.index == 0 || !t.replicated {
		for _, unique := range t.unique {
			t.check(unique.add(part))
		}
	}
	var bytes int64
	if !t.job.Shortcuts {
		bytes = part.Bytes()
	}
	t.count(t.index, part.Rows, bytes)
	for _, r := range t.routers {
		r.send(t, part, bytes)
	}
}

// flush sends the rows that emit has held back.
func (t *task) flush() {
	for _, r := range t.routers {
		r.flush(t)
	}
}
