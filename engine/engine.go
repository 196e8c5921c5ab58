// Package engine runs an optimized plan in this process, as it was compiled.
//
// Each task of each node runs the executor of the node's kind (executors.go), in a goroutine of its own or in that of
// its reader (chain.go). It keeps its rows within the run's memory by way of package spill. A channel of the
// plan is a pipe with a queue of batches for each task that reads it (pipe.go), and each task that writes to it has a
// router, which applies the ship strategy (router.go). Package schedule decides when a stage starts and which task
// reads which split (stages.go). An iteration runs its body once for each round, with new tasks and pipes (loop.go).
package engine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"sync"
	"time"

	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/output"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
	"github.com/dagc/dagc/table"
)

// maxTasks bounds the tasks of all nodes together.
const maxTasks = 200_000

// Options steer a run. A zero value stands for the default.
type Options struct {
	Policy schedule.Policy
	// Memory bounds the bytes of the rows that are kept. What does not fit goes to disk. The default is no bound.
	Memory int64
	// TempDir is the folder that takes what does not fit. The default is the system's.
	TempDir string
	// Shortcuts lets scans skip the rows that a later filter or join is sure to drop. That saves much time, but the
	// Actuals then lack those rows, and count no bytes.
	Shortcuts bool
	// BatchRows is the size of a batch, and Buffer how many of them a pipelined channel holds for a task.
	BatchRows, Buffer int
	// Progress is called a few times a second, from one goroutine, and never after Run has returned.
	Progress func(Progress)
	// Stdout takes the rows of a sink on /dev/stdout. The default is the standard output of the process.
	Stdout io.Writer
}

// job is one run of a plan.
type job struct {
	Options
	plan  *physical.OptimizedPlan
	start time.Time
	ctx   context.Context
	// stop ends the run. Only the first cause counts.
	stop context.CancelCauseFunc
	// cores holds a token for each task that is working.
	cores chan struct{}
	// turns counts how often one was taken.
	turns      counter
	goroutines sync.WaitGroup

	nodes []node // by index
	// follow lists the nodes that run in each round of an iteration, and under nil those that run once.
	follow      map[*physical.Node][]*node
	mergeOrders map[*physical.Node][2]field.Order
	pool        *spill.Pool
	progress    progress
	sinks       *output.Sinks
}

// node is what lasts of a plan's node over all rounds.
type node struct {
	*physical.Node
	meter
	execute func(*task)
	// in has an entry for each of Channels that carries rows, and out for each channel that reads the node.
	in, out []*link
	// replicated reports that every task yields the same rows.
	replicated bool
	// chained reports that its tasks run inside those of its reader.
	chained bool
	// condition is what a filter has left to test, or nil.
	condition *expr.Expr
	// builtKeys are what a join tells the scans of its probing side.
	builtKeys []*builtKeys
	// ranges is the first channel that a boundaries node cuts.
	ranges *link
	source *source
}

// Run executes a plan, and returns what it measured. Paths are relative to the plan's Dir. The sinks' files appear
// only if the whole run succeeds. It ends early, with the context's cause, once the context is done.
func Run(ctx context.Context, p *physical.OptimizedPlan, options Options) (*physical.Actuals, error) {
	if err := runnable(p); err != nil {
		return nil, err
	}
	p = p.AtTime(time.Now())
	j := newJob(ctx, p, options)
	defer j.stop(nil)
	defer j.pool.Close()
	if err := j.openSources(); err != nil {
		return nil, err
	}
	var err error
	if j.sinks, err = output.OpenSinks(j.ctx, p, j.Stdout); err != nil {
		return nil, err
	}
	defer j.sinks.Discard()
	if err := j.schedule(); err != nil {
		return nil, err
	}
	if err := j.sinks.Commit(ctx); err != nil {
		return nil, err
	}
	return j.actuals(time.Since(j.start)), nil
}

// runnable refuses what needs code that the plan does not hold.
func runnable(p *physical.OptimizedPlan) error {
	tasks, executors := 0, executors()
	for _, n := range p.Nodes {
		if n.Opaque() && n.Kind != plan.Combine {
			return blame(n, fmt.Errorf("its function %q is opaque, and only declared operators can be run", n.Fn))
		}
		if own := n.UserFunctions(); len(own) > 0 {
			return blame(n, fmt.Errorf("it calls your own function %s, which only a cluster can run", own[0].Name))
		}
		if executors[n.Kind] == nil {
			return blame(n, errors.New("the engine cannot run this kind of operator"))
		}
		for c := range n.Channels() {
			if c.Ship == plan.Custom {
				return blame(n, fmt.Errorf("its partitioner %q is an opaque function, which cannot be run", c.Partitioner))
			}
		}
		tasks += n.Parallelism
	}
	if tasks > maxTasks {
		return fmt.Errorf("the plan has %d tasks, and one process runs at most %d; lower --parallelism", tasks, maxTasks)
	}
	return nil
}

// blame names the operator that an error is about.
func blame(n *physical.Node, err error) error {
	if n.Kind == plan.Combine {
		n = n.Of
	}
	return fmt.Errorf("%s %q: %w", n.Kind, n.ID, err)
}

func newJob(ctx context.Context, p *physical.OptimizedPlan, options Options) *job {
	options.Memory = cmp.Or(options.Memory, math.MaxInt64)
	options.BatchRows = cmp.Or(options.BatchRows, column.BatchRows)
	options.Stdout = cmp.Or[io.Writer](options.Stdout, os.Stdout)
	options.Buffer = cmp.Or(options.Buffer, 2)
	j := &job{
		Options: options, plan: p, start: time.Now(), cores: make(chan struct{}, runtime.GOMAXPROCS(0)),
		nodes: make([]node, len(p.Nodes)), follow: map[*physical.Node][]*node{}, mergeOrders: p.MergeOrders(),
	}
	j.ctx, j.stop = context.WithCancelCause(ctx)
	j.pool = spill.NewPool(j.Memory, j.TempDir, func(err error) {
		j.stop(err)
		panic(halt{})
	})
	executors := executors()
	for i, planned := range p.Nodes {
		n := &j.nodes[i]
		n.Node, n.execute, n.condition = planned, executors[planned.Kind], planned.Where
		n.taskRows, n.taskWork = make([]counter, planned.Parallelism), make([]counter, planned.Parallelism)
		n.replicated = n.Layout != nil && n.Layout.Replicated || len(n.Inputs) > 0
		for _, c := range n.Inputs {
			n.replicated = n.replicated && (c.Ship == plan.Broadcast || j.nodes[c.From.Index].replicated)
		}
		j.follow[n.Follows()] = append(j.follow[n.Follows()], n)
		j.link(n)
	}
	return j
}

func (j *job) openSources() error {
	for i := range j.nodes {
		if n := &j.nodes[i]; n.Kind == plan.Source {
			files, err := table.Open(j.plan.Dir, n.File, n.Fields, table.Where(n.wanted()))
			if err != nil {
				return blame(n.Node, err)
			}
			n.source = newSource(j, n, files)
		}
	}
	return nil
}

// now is the time since the start of the run. It is never 0.
func (j *job) now() time.Duration { return max(time.Since(j.start), 1) }

// halt is the panic by which a task gives up once the job has stopped.
type halt struct{}

// spawn starts a goroutine that the job waits for. A bug in it stops the job, so that files are cleaned up.
func (j *job) spawn(work func()) {
	j.goroutines.Go(func() {
		defer func() {
			if fault := recover(); fault != nil && fault != (halt{}) {
				j.stop(fmt.Errorf("this is a bug in dagc: %v\n%s", fault, debug.Stack()))
			}
		}()
		work()
	})
}

// await waits for a channel to be closed, and halts if the job stops first.
func (j *job) await(done <-chan struct{}) {
	select {
	case <-done:
	case <-j.ctx.Done():
		panic(halt{})
	}
}
