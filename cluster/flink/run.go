package flink

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"github.com/dagc/dagc/plan/physical"
)

const (
	pollInterval = 200 * time.Millisecond
	// patience is how long a cluster may stay silent, and how long it gets to clean up.
	patience = 30 * time.Second
)

// Options adjust a run. Either function may be nil.
type Options struct {
	// Unhinted leaves the strategies to Flink, as a baseline for measurements.
	Unhinted bool
	// Differs is told, before the job starts, of each way in which Flink's plan is not ours.
	Differs  func(difference string)
	Progress func(Status)
}

// Status is how far a job has come.
type Status struct {
	Job, State      string
	Finished, Tasks int
	// Bytes is what tasks have read from other tasks: a broadcast counts for each receiver, and no file counts.
	Bytes    int64
	Duration time.Duration
}

// Run runs a plan to its end, or cancels it when ctx ends. The sinks' folders are replaced only if all of it succeeds.
func (c *Cluster) Run(ctx context.Context, p *physical.OptimizedPlan, options Options) (Status, error) {
	if err := expressible(p); err != nil {
		return Status{}, err
	}
	folders, err := sinkFolders(p, true)
	if err != nil {
		return Status{}, err
	}
	t := translator{plan: p, unhinted: options.Unhinted, target: func(sink *physical.Node) string { return folders[sink].staging }}
	script, err := t.script()
	if err != nil {
		return Status{}, err
	}
	for _, f := range folders {
		defer os.RemoveAll(f.staging)
	}
	job, err := c.submit(ctx, p, script, options)
	if job == "" {
		return Status{}, err
	}
	status, runErr := c.follow(ctx, job, options)
	for _, step := range [...]func(folder) error{folder.prepare, folder.commit} {
		for _, f := range folders {
			if runErr == nil {
				runErr = step(f)
			}
		}
	}
	return status, errors.Join(runErr, err)
}

// lasting outlives ctx for a while. A request that leaves something on the cluster must be heard to its end,
// or there would be no id to remove that by.
func lasting(ctx context.Context) (context.Context, context.CancelFunc) {
	outer, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stop := context.AfterFunc(ctx, func() { time.AfterFunc(patience, cancel) })
	return outer, func() { stop(); cancel() }
}

// submit starts a job. It may return both a job and the error of removing the runner.
func (c *Cluster) submit(ctx context.Context, p *physical.OptimizedPlan, script *Script, options Options) (job string, err error) {
	steady, done := lasting(ctx)
	defer done()
	jar, err := c.upload(steady)
	if err != nil {
		return "", err
	}
	defer func() {
		if removal := c.call(steady, http.MethodDelete, jar, request{}, nil); removal != nil {
			err = errors.Join(err, fmt.Errorf("%s is left on the cluster: %w", jar, removal))
		}
	}()
	var planned struct{ Plan jobPlan }
	if err := c.post(ctx, jar+"/plan", script, &planned); err != nil {
		return "", cmp.Or(context.Cause(ctx), err)
	}
	if options.Differs != nil {
		for _, difference := range planned.Plan.differences(p) {
			options.Differs(difference)
		}
	}
	var started struct{ JobID string }
	if err = c.post(steady, jar+"/run", script, &started); err == nil && started.JobID == "" {
		err = errors.New("the cluster started no job")
	}
	return started.JobID, err
}

// follow waits for a job to end, and cancels it once ctx has.
func (c *Cluster) follow(ctx context.Context, job string, options Options) (Status, error) {
	steady, done := lasting(ctx)
	defer done()
	endpoint, cancelled := "jobs/"+url.PathEscape(job), false
	for heard := time.Now(); ; time.Sleep(pollInterval) {
		if ctx.Err() != nil && !cancelled {
			cancelled = c.call(steady, http.MethodPatch, endpoint+"?mode=cancel", request{}, nil) == nil
		}
		status, err := c.status(steady, endpoint)
		if err != nil && (time.Since(heard) > patience || steady.Err() != nil) {
			return status, fmt.Errorf("job %s may still be running: %w", job, err)
		} else if err != nil {
			continue
		}
		if heard, status.Job = time.Now(), job; options.Progress != nil {
			options.Progress(status)
		}
		switch status.State {
		case "FINISHED":
			return status, context.Cause(ctx)
		case "CANCELED":
			return status, cmp.Or(context.Cause(ctx), fmt.Errorf("job %s was cancelled on the cluster", job))
		case "FAILED":
			return status, fmt.Errorf("job %s failed: %s", job, c.failure(steady, endpoint))
		}
	}
}

func (c *Cluster) status(ctx context.Context, endpoint string) (Status, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var job struct {
		State    string
		Duration int64
		Vertices []struct {
			Parallelism int
			Tasks       struct{ Finished int }
			Metrics     struct {
				ReadBytes int64 `json:"read-bytes"`
			}
		}
	}
	err := c.call(ctx, http.MethodGet, endpoint, request{}, &job)
	status := Status{State: job.State, Duration: time.Duration(job.Duration) * time.Millisecond}
	for _, vertex := range job.Vertices {
		status.Tasks += max(vertex.Parallelism, 1)
		status.Finished += vertex.Tasks.Finished
		status.Bytes += vertex.Metrics.ReadBytes
	}
	return status, err
}

func (c *Cluster) failure(ctx context.Context, endpoint string) string {
	var exceptions struct {
		ExceptionHistory struct{ Entries []struct{ Stacktrace string } }
	}
	if err := c.call(ctx, http.MethodGet, endpoint+"/exceptions", request{}, &exceptions); err != nil {
		return err.Error()
	}
	if len(exceptions.ExceptionHistory.Entries) == 0 {
		return "Flink gives no cause"
	}
	cause := rootCause(exceptions.ExceptionHistory.Entries[0].Stacktrace)
	if strings.Contains(cause, "Row length mismatch") {
		cause += " A CSV file has a short row or a blank line."
	}
	return cause
}
