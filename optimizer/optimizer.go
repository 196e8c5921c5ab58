// Package optimizer turns a program into an OptimizedPlan.
package optimizer

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/optimizer/internal/search"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/postpass"
	"github.com/dagc/dagc/visitor"
)

// Conflict is why an operator has no plan, most often because of a hint. errors.As finds it in Compile's error.
type Conflict = search.Conflict

// An Option changes how Compile works.
type Option func(*options)

type options struct {
	noRewrites bool
	trace      func(pass string, took time.Duration, result string)
	noise      *rand.Rand
	width      int
	// engine is nil for that of the program's cluster.
	engine *plan.Engine
}

// WithoutRewrites plans the operators as they are written.
func WithoutRewrites() Option { return func(o *options) { o.noRewrites = true } }

// WithEngine plans for an engine's costs, whichever the program's cluster names.
func WithEngine(engine plan.Engine) Option { return func(o *options) { o.engine = &engine } }

// WithTrace reports each pass as it ends.
func WithTrace(report func(pass string, took time.Duration, result string)) Option {
	return func(o *options) { o.trace = report }
}

// WithPerturbedCosts scales costs at random, so that tests of a runtime reach plans that are right
// but not the cheapest. One seed always gives the same plan.
func WithPerturbedCosts(seed uint64) Option {
	return func(o *options) { o.noise = rand.New(rand.NewPCG(seed, 0)) }
}

// WithSearchWidth sets how many candidates the search keeps at a time. Where a plan is Bounded, a
// wider search may find a cheaper one.
func WithSearchWidth(candidates int) Option { return func(o *options) { o.width = max(candidates, 1) } }

// compilation is the state that the passes share. The graph and the passes keep their memory for later calls.
type compilation struct {
	options
	program  *plan.Program
	rewrites []physical.Rewrite
	bounded  bool
	plan     *physical.OptimizedPlan
	// count is how many things the last pass found or made, for the trace.
	count int

	graph     dag.Graph
	creator   visitor.GraphCreator
	estimator visitor.Estimator
	branches  visitor.BranchFinder
	interests visitor.InterestFinder
	search    search.Search
	finalizer postpass.Finalizer
}

var compilations = sync.Pool{New: func() any { return new(compilation) }}

// Compile returns the cheapest plan that it finds for a program, verified. An error about the
// program is a diag.List. Compile never changes the program, and may be called concurrently. It reads no file, but
// for the samples that a plan.Inspector has left it.
func Compile(program *plan.Program, opts ...Option) (*physical.OptimizedPlan, error) {
	c := compilations.Get().(*compilation)
	c.options, c.program, c.rewrites, c.bounded = options{}, program, nil, false
	for _, opt := range opts {
		opt(&c.options)
	}
	if c.engine != nil {
		c.program = program.ForEngine(*c.engine)
	}
	err := c.run(passes[:])
	compiled := c.plan
	c.options, c.plan, c.estimator.Memo = options{}, nil, nil
	compilations.Put(c)
	if err != nil {
		return nil, err
	}
	return compiled, nil
}

func (c *compilation) run(passes []pass) error {
	for i := range passes {
		pass := &passes[i]
		var start time.Time
		if c.trace != nil {
			start = time.Now()
		}
		if err := pass.run(c); err != nil {
			return err
		}
		if c.trace != nil {
			c.trace(pass.name, time.Since(start), pass.result(c))
		}
	}
	return nil
}

// Rewrite returns the program that Compile plans, after the logical rewrites.
func Rewrite(program *plan.Program) *plan.Program {
	c := &compilation{program: program}
	last := slices.IndexFunc(passes[:], func(p pass) bool { return p.name == "heavy keys" })
	_ = c.run(passes[:last+1]) // a program that has no plan is rewritten all the same
	return c.program
}
