package engine

import (
	"sync/atomic"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/physical"
)

// round is one pass over the nodes that follow an iteration. The whole job is a round of no iteration.
// It owns the channels out of its nodes, so a cache lasts as long as the rows in it are valid.
type round struct {
	*job
	outer *round
	loop  *loop
	// inline marks a round with so few rows that its tasks run one after the other, in the goroutine of its leader.
	inline bool
	runs   map[*physical.Node]*run
	pipes  map[*link]*pipe
}

// run is a node's part in a round.
type run struct {
	*node
	round *round
	// running counts the tasks, and done is closed after the last.
	running atomic.Int32
	done    chan struct{}

	unique []*uniqueCheck
	// points is the result of a boundaries node, and result that of an iteration.
	points *column.Batch
	result shared[*loop]
}

func (j *job) newRound(outer *round, l *loop, inline bool) *round {
	r := &round{job: j, outer: outer, loop: l, inline: inline, runs: map[*physical.Node]*run{}, pipes: map[*link]*pipe{}}
	newPipe := j.newPipe
	if inline {
		newPipe = j.newInlinePipe
	}
	for _, n := range j.follow[r.iteration()] {
		r.runs[n.Node] = &run{node: n, round: r, unique: uniqueChecks(j, n)}
		if !inline {
			r.runs[n.Node].done = make(chan struct{})
			r.runs[n.Node].running.Store(int32(n.Parallelism))
			if _, builds := n.Strategy.BuildSide(); builds && n.chained {
				r.runs[n.Node].running.Add(int32(n.Parallelism))
			}
		}
		for _, l := range n.out {
			r.pipes[l] = newPipe(l)
			r.pipes[l].chained = n.chained && !inline
		}
	}
	return r
}

func (r *round) iteration() *physical.Node {
	if r.loop == nil {
		return nil
	}
	return r.loop.Node
}

// of returns the round, this one or one around it, that a node runs in.
func (r *round) of(n *physical.Node) *round {
	for r.iteration() != n.Follows() {
		r = r.outer
	}
	return r
}

func (r *round) pipe(l *link) *pipe { return r.of(l.From).pipes[l] }

// start starts the tasks, or of a chained join their builds.
func (r *run) start() {
	_, builds := r.Strategy.BuildSide()
	work := (*task).operate
	switch {
	case r.chained && builds:
		work = (*task).buildAhead
	case r.chained:
		return
	}
	for index := range r.Parallelism {
		r.round.spawn(func() {
			r.work(index, work)
			r.leave()
		})
	}
}

// leave follows each task.
func (r *run) leave() {
	if r.running.Add(-1) == 0 {
		r.finish()
		close(r.done)
	}
}

// runInline runs the tasks that have something to do. All nodes that it reads have ended.
func (r *run) runInline() {
	for index := range r.Parallelism {
		if !r.idle(index) {
			r.work(index, (*task).operate)
		}
	}
	r.finish()
}

// idle reports whether a task of an inline round is sure to yield no rows.
func (r *run) idle(index int) bool {
	if r.Kind.Head() {
		return r.Kind != plan.SolutionSet && r.round.loop.current[index].Len() == 0
	}
	for side, l := range r.in {
		if l == nil || l.cached { // The rows of earlier rounds only matter to a join that needs a partner for them.
			if !r.Kind.Pairs() || r.JoinType.Preserves(side) {
				return false
			}
		} else if queues := r.round.pipes[l].queues; queues[min(index, len(queues)-1)].stored.Len() > 0 {
			return false
		}
	}
	return r.Strategy != plan.All // which has a group even without rows
}

// finish follows the last task.
func (r *run) finish() {
	r.rounds.Add(1)
	for _, l := range r.in {
		if l != nil && !l.cached && !l.feedback {
			r.round.pipe(l).release()
		}
	}
	for _, check := range r.unique {
		if err := check.finish(); err != nil {
			r.round.stop(blame(r.Node, err))
		}
	}
	if r.result.value != nil {
		r.result.value.holder.Release()
	}
	r.unique, r.result.value = nil, nil
}

// operate is what a task does, between its inputs and its outputs.
func (t *task) operate() {
	t.whileNeeded(t.execute)
	for _, l := range t.in[:len(t.Inputs)] {
		if l != nil {
			t.round.pipe(l).finishReading(t)
		}
	}
	for _, r := range t.routers {
		r.end(t)
	}
}
