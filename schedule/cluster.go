package schedule

import (
	"time"

	"github.com/dagc/dagc/internal/enum"
	"github.com/dagc/dagc/plan/physical"
)

// Cluster runs the tasks. The loop calls it from one goroutine, and no call may block.
//
// A stage may start before or after those that it reads and feeds. A stage whose output is batch
// must be able to finish before the readers of that output start.
type Cluster interface {
	// Start creates all of a stage's tasks. A StageFinished or StageFailed event must follow.
	Start(stage *Stage) error
	// Fetch says how many more splits a source has ready, up to limit, and whether they are its last.
	// With none ready it is asked again after a SplitsReady event, or when the wait runs out.
	Fetch(source *physical.Node, limit int) (splits int, last bool)
	// Assign queues a split for a task. A source's splits count from 0. A SplitDone event must follow.
	Assign(source *physical.Node, task, split int)
	// Seal tells a source's tasks that no more splits will come.
	Seal(source *physical.Node)
	// Observe is told each state that a stage enters. On Aborted, the stage's tasks are to stop.
	Observe(stage *Stage, state State)
}

// Clock lets time pass.
type Clock interface {
	// Wait returns as soon as there are events, or with none once limit has passed. An error ends the run.
	// The events are valid until the next call.
	Wait(limit time.Duration) ([]Event, error)
}

// Event is what a cluster reports.
type Event struct {
	Kind EventKind
	// Stage is set for the Stage kinds.
	Stage *Stage
	// Source is set for SplitsReady and SplitDone, and Task for the latter.
	Source *physical.Node
	Task   int
	// Err is set for StageFailed.
	Err error
}

// EventKind is the sort of an event.
type EventKind uint8

// The kinds of events.
const (
	// StageRunning says that one of a stage's tasks has begun its work.
	StageRunning EventKind = iota
	// StageFinished says that all of them have ended.
	StageFinished
	// StageCanceled says that the stage was stopped because its readers had ended.
	StageCanceled
	StageFailed
	SplitsReady
	SplitDone
)

// State is how far a stage has come. States may be skipped, and are never revisited.
type State uint8

// The states. Those from Finished on are final.
const (
	Planned State = iota
	Scheduling
	FinishedTaskScheduling
	SchedulingSplits
	Scheduled
	Running
	Finished
	Canceled
	Failed
	Aborted
)

var stateNames = enum.Names[State]{
	"PLANNED", "SCHEDULING", "FINISHED_TASK_SCHEDULING", "SCHEDULING_SPLITS", "SCHEDULED", "RUNNING",
	"FINISHED", "CANCELED", "FAILED", "ABORTED",
}

func (s State) String() string { return stateNames[s] }

// Ended reports whether the state is final.
func (s State) Ended() bool { return s >= Finished }
