package schedule_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
)

// cluster is a mock. In each wait it finishes every queued split, and every stage that is scheduled.
type cluster struct {
	splits int
	// readyAfter is how many waits pass before a source has splits. No event says when.
	readyAfter int
	failing    string

	fetched map[*physical.Node]int
	waits   int
	queued  []schedule.Event
	// mostQueued is the most splits, and mostLive the most stages, that it had at once.
	mostQueued, live, mostLive int
	// log holds "stage STATE" and "wait".
	log []string
}

var errBroken = errors.New("broken")

func (c *cluster) Start(stage *schedule.Stage) error {
	c.live++
	c.mostLive = max(c.mostLive, c.live)
	if stage.ID == c.failing {
		c.queued = append(c.queued, schedule.Event{Kind: schedule.StageFailed, Stage: stage, Err: errBroken})
	}
	c.queued = append(c.queued, schedule.Event{Kind: schedule.StageRunning, Stage: stage})
	return nil
}

func (c *cluster) Fetch(source *physical.Node, limit int) (int, bool) {
	if c.waits < c.readyAfter {
		return 0, false
	}
	count := min(limit, c.splits-c.fetched[source])
	c.fetched[source] += count
	return count, c.fetched[source] == c.splits
}

func (c *cluster) Assign(source *physical.Node, task, _ int) {
	c.queued = append(c.queued, schedule.Event{Kind: schedule.SplitDone, Source: source, Task: task})
}

func (*cluster) Seal(*physical.Node) {}

func (c *cluster) Observe(stage *schedule.Stage, state schedule.State) {
	c.log = append(c.log, stage.ID+" "+state.String())
	switch state {
	case schedule.Running:
		c.queued = append(c.queued, schedule.Event{Kind: schedule.StageFinished, Stage: stage})
	case schedule.Finished:
		c.live--
	}
}

func (c *cluster) Wait(limit time.Duration) ([]schedule.Event, error) {
	c.waits++
	if limit != time.Second || c.waits > 1000 {
		return nil, fmt.Errorf("wait %d is for %s", c.waits, limit)
	}
	events := c.queued
	c.queued, c.log = nil, append(c.log, "wait")
	splits := slices.DeleteFunc(slices.Clone(events), func(e schedule.Event) bool { return e.Kind != schedule.SplitDone })
	c.mostQueued = max(c.mostQueued, len(splits))
	return events, nil
}

func (c *cluster) run(t *testing.T, s *schedule.Schedule, options schedule.Options) map[string]schedule.Record {
	t.Helper()
	c.fetched = map[*physical.Node]int{}
	records, err := s.Run(c, c, options)
	if (c.failing != "") != errors.Is(err, errBroken) || (c.failing == "" && err != nil) {
		t.Fatalf("got the error %v", err)
	}
	byID := map[string]schedule.Record{}
	for i, record := range records {
		byID[s.Stages[i].ID] = record
	}
	return byID
}

// inOrder checks that the log has the entries, in this order.
func (c *cluster) inOrder(t *testing.T, entries ...string) {
	t.Helper()
	rest := c.log
	for _, entry := range entries {
		at := slices.Index(rest, entry)
		if at < 0 {
			t.Fatalf("%q does not come where it should in %q", entry, c.log)
		}
		rest = rest[at+1:]
	}
}

// join has the stages out, build and probe, of four tasks each on one worker.
func join(t *testing.T) *schedule.Schedule {
	return scheduleOf(t, read(t, "../testdata/programs/phases/partitioned_join.yaml"))
}

func TestPhasedOffersTheProbeOnceTheBuildIsScheduled(t *testing.T) {
	c := cluster{splits: 2500}
	records := c.run(t, join(t), schedule.Options{Policy: schedule.Phased})
	c.inOrder(t, "out SCHEDULED", "build SCHEDULING", "build FINISHED_TASK_SCHEDULING", "build SCHEDULING_SPLITS", "wait",
		"build SCHEDULED", "build RUNNING", "probe SCHEDULING", "build FINISHED", "probe SCHEDULED", "probe FINISHED")
	// A worker holds 100 splits, so 2500 take 25 rounds. Twice a round ends a batch, and fetches the next.
	if want := (schedule.Record{State: schedule.Finished, Calls: 27, Splits: 2500, QueuesFull: 24}); records["build"] != want {
		t.Errorf("got %+v, want %+v", records["build"], want)
	}
	if want := (schedule.Record{State: schedule.Finished, Calls: 1}); records["out"] != want {
		t.Errorf("got %+v, want %+v", records["out"], want)
	}
}

func TestAFullWorkerStillTakesTenSplitsForEachTask(t *testing.T) {
	c := cluster{splits: 2500}
	c.run(t, join(t), schedule.Options{Policy: schedule.AllAtOnce})
	c.inOrder(t, "build SCHEDULING", "probe SCHEDULING", "out SCHEDULING", "wait", "build SCHEDULED")
	if c.mostQueued != 100+4*10 {
		t.Errorf("the worker held %d splits", c.mostQueued)
	}
}

func TestAdaptiveIsPhasedAboveItsThreshold(t *testing.T) {
	for threshold, first := range map[int]string{0: "build SCHEDULING", 3: "build SCHEDULING", 2: "out SCHEDULING"} {
		var c cluster
		c.run(t, join(t), schedule.Options{Threshold: threshold})
		if c.log[0] != first {
			t.Errorf("threshold %d: got %q first, want %q", threshold, c.log[0], first)
		}
	}
}

func TestASilentSourceIsAskedAgainAfterEachWait(t *testing.T) {
	c := cluster{splits: 1, readyAfter: 5}
	if got := c.run(t, join(t), schedule.Options{})["build"]; got.WaitedForSource != 5 || got.Splits != 1 {
		t.Errorf("got %+v", got)
	}
}

func TestThreeSectionsRunAtATime(t *testing.T) {
	text := []byte("execution_mode: batch_forced\noperators:\n")
	for i := range 5 {
		text = fmt.Appendf(text, "  in%[1]d: {op: source, path: in%[1]d.csv, fields: {a: long}}\n  out%[1]d: {op: sink, input: in%[1]d, path: out%[1]d.csv}\n", i)
	}
	var c cluster
	c.run(t, scheduleOf(t, text), schedule.Options{})
	c.inOrder(t, "in0 FINISHED", "out0 SCHEDULING", "in4 FINISHED", "out4 SCHEDULING")
	if c.mostLive != 3 {
		t.Errorf("%d sections ran at once", c.mostLive)
	}
}

func TestAFailureAbortsTheRest(t *testing.T) {
	c := cluster{splits: 2500, failing: "build"}
	records := c.run(t, join(t), schedule.Options{Policy: schedule.Phased})
	for id, want := range map[string]schedule.State{"build": schedule.Failed, "probe": schedule.Aborted, "out": schedule.Aborted} {
		if records[id].State != want {
			t.Errorf("%s is %s, want %s", id, records[id].State, want)
		}
	}
	if records["probe"].Calls > 0 {
		t.Error("the probe was started after the failure")
	}
}

func TestInbox(t *testing.T) {
	ctx, cancel := context.WithCancelCause(t.Context())
	inbox := schedule.NewInbox(ctx)
	if events, err := inbox.Wait(time.Millisecond); len(events) > 0 || err != nil {
		t.Fatalf("an empty inbox gave %v, %v", events, err)
	}
	const posts = 1000
	for range posts {
		go inbox.Post(schedule.Event{})
	}
	for got := 0; got < posts; {
		events, _ := inbox.Wait(time.Hour)
		got += len(events)
	}
	cancel(errBroken)
	if _, err := inbox.Wait(time.Hour); !errors.Is(err, errBroken) {
		t.Errorf("got %v, want the context's cause", err)
	}
}
