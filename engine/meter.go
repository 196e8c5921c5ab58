package engine

import (
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan/physical"
)

type counter = atomic.Int64

type flow struct{ rows, bytes counter }

func (f *flow) add(rows int, bytes int64) {
	f.rows.Add(int64(rows))
	f.bytes.Add(bytes)
}

func (f *flow) actual() physical.Flow {
	return physical.Flow{Rows: float64(f.rows.Load()), Bytes: float64(f.bytes.Load())}
}

// meter adds up what a node does.
type meter struct {
	emitted flow
	// taskRows and taskWork are by task.
	taskRows, taskWork []counter
	busy, rounds       counter
	// began and ended are the times since the start of the run at which it first and last worked.
	began, ended counter
	usage        spill.Usage
	unsettled    atomic.Bool
}

// worked records a stretch of a task's work.
func (m *meter) worked(from, to time.Duration) {
	m.busy.Add(int64(to - from))
	m.began.CompareAndSwap(0, int64(from))
	m.ended.Store(int64(to))
}

// count records rows that a task yields.
func (m *meter) count(task, rows int, bytes int64) {
	m.emitted.add(rows, bytes)
	m.taskRows[task].Add(int64(rows))
	m.taskWork[task].Add(int64(rows))
}

func (j *job) actuals(elapsed time.Duration) *physical.Actuals {
	_, peak := j.pool.Held()
	a := &physical.Actuals{Elapsed: elapsed, Memory: float64(peak), Channels: map[*physical.Channel]physical.Flow{}}
	for i := range j.nodes {
		n := &j.nodes[i]
		actual := physical.NodeActuals{
			Flow: n.emitted.actual(), Busy: time.Duration(n.busy.Load()), Began: time.Duration(n.began.Load()), Ended: time.Duration(n.ended.Load()),
			Memory: float64(n.usage.Peak()), Spilled: float64(n.usage.Spilled()),
			Rounds: int(n.rounds.Load()), Unsettled: n.unsettled.Load(),
		}
		for task := range n.taskRows {
			actual.TaskRows = append(actual.TaskRows, float64(n.taskRows[task].Load()))
			actual.TaskWork = append(actual.TaskWork, float64(n.taskWork[task].Load()))
		}
		if n.replicated { // An estimate is of one copy.
			actual.Rows, actual.Bytes = actual.Rows/float64(n.Parallelism), actual.Bytes/float64(n.Parallelism)
		}
		a.Nodes = append(a.Nodes, actual)
		for _, l := range n.out {
			a.Channels[l.Channel] = l.shipped.actual()
		}
	}
	return a
}

// Progress is how far a run has come.
type Progress struct {
	Elapsed            time.Duration
	Splits, SplitsDone int
	Stages, StagesDone int
	// Round is that of an iteration that is running, or 0.
	Round int
	// Memory is the bytes of the rows that are kept.
	Memory int64
}

func (p Progress) String() string {
	text := fmt.Sprintf("%s  read %s  %d of %s done  holding %s", display.Duration(p.Elapsed),
		display.Percent(float64(p.SplitsDone)/float64(max(p.Splits, 1))), p.StagesDone, display.Plural(p.Stages, "stage"),
		display.Bytes(float64(p.Memory)))
	if p.Round > 0 {
		text += fmt.Sprintf("  round %d", p.Round)
	}
	return text
}

type progress struct {
	splits, stages                int
	splitsDone, stagesDone, round counter
}

// reportProgress does so until stop is called.
func (j *job) reportProgress() (stop func()) {
	if j.Progress == nil {
		return func() {}
	}
	var reporter sync.WaitGroup
	stopped, start, p := make(chan struct{}), time.Now(), &j.progress
	reporter.Go(func() {
		for ticks := time.Tick(200 * time.Millisecond); ; {
			select {
			case <-stopped:
				return
			case <-ticks:
				held, _ := j.pool.Held()
				j.Progress(Progress{
					Elapsed: time.Since(start), Splits: p.splits, SplitsDone: int(p.splitsDone.Load()), Stages: p.stages,
					StagesDone: int(p.stagesDone.Load()), Round: int(p.round.Load()), Memory: held,
				})
			}
		}
	})
	return func() {
		close(stopped)
		reporter.Wait()
	}
}
