package sim

import (
	"errors"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
)

var policies = []schedule.Policy{schedule.AllAtOnce, schedule.Phased, schedule.Adaptive}

// flood gives every node far more data than buffers and split queues hold, and returns a cluster that it fits.
func flood(p *physical.OptimizedPlan, policy schedule.Policy) Options {
	for _, n := range p.Nodes {
		n.Estimate.Bytes = max(n.Estimate.Bytes, 300*splitBytes)
	}
	return Options{
		Options: schedule.Options{Policy: policy, Threshold: 4, Batch: 50, WorkerSplits: 1, TaskSplits: 1},
		Cluster: plan.Cluster{Workers: 4, Slots: 4, Memory: 1e18},
	}
}

func TestEveryPlanFinishesUnderEveryPolicy(t *testing.T) {
	random.Check(t, 200, func(t *rapid.T) {
		p := random.Plan(t, random.Options{Steps: 12})
		s := schedule.New(p)
		for _, policy := range policies {
			result, err := Run(s, flood(p, policy))
			if err != nil {
				t.Fatalf("%s: %v", policy, err)
			}
			for i, span := range result.Stages {
				stage := s.Stages[i]
				if span.State != schedule.Finished || !slices.IsSorted([]float64{span.Start, span.Working, span.End, result.Makespan}) {
					t.Fatalf("%s: stage %s has the span %+v", policy, stage.ID, span)
				}
				if len(stage.Sources) > 0 && span.QueuesFull == 0 {
					t.Fatalf("%s: the splits of %s never filled their queues", policy, stage.ID)
				}
			}
		}
	})
}

func TestEveryPlanWithoutLoopsRunsOnOneSlot(t *testing.T) {
	random.Check(t, 200, func(t *rapid.T) {
		p := random.Plan(t, random.Options{Steps: 12, NoLoops: rapid.Bool().Draw(t, "no loops")})
		options := flood(p, rapid.SampledFrom(policies).Draw(t, "policy"))
		options.Cluster.Workers, options.Cluster.Slots = 1, rapid.IntRange(1, 3).Draw(t, "slots")
		waves := schedule.New(p).InWaves(options.Cluster.Slots)
		if err := waves.Plan.Verify(); err != nil {
			t.Fatal(err)
		}
		_, err := Run(waves, options)
		_, misfit := errors.AsType[Misfits](err)
		mustStream := p.Mode == plan.PipelinedForced || slices.ContainsFunc(p.Nodes, func(n *physical.Node) bool { return n.Dynamic })
		if err != nil && (!misfit || !mustStream) {
			t.Fatal(err)
		}
	})
}

func TestEveryKeptProgramFinishes(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/programs/*/*.yaml")
	paths = slices.DeleteFunc(paths, func(path string) bool { return strings.HasPrefix(filepath.Base(path), "invalid_") })
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		s := scheduleOf(t, read(t, path))
		options := flood(s.Plan, schedule.Phased)
		options.Cluster.Slots = s.Plan.Cluster.Workers * s.Plan.Cluster.Slots
		if _, err := Run(s, options); err != nil {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestRunsAreTheSameEachTime(t *testing.T) {
	random.Check(t, 30, func(t *rapid.T) {
		p := random.Plan(t, random.Options{Steps: 12})
		first, _ := Run(schedule.New(p), flood(p, schedule.Phased))
		second, _ := Run(schedule.New(p), flood(p, schedule.Phased))
		if first == nil || !reflect.DeepEqual(first, second) {
			t.Fatalf("got %+v, then %+v", first, second)
		}
	})
}

// mayStall reports whether a plan has breakers for stalls that can happen, but do not in the simulator.
// It spreads the keys of a merge evenly, and lets any number of joins probe a solution set at their own pace.
func mayStall(p *physical.OptimizedPlan) bool {
	probes := map[*physical.Node]int{}
	return slices.ContainsFunc(p.Nodes, func(n *physical.Node) bool {
		if n.Strategy == plan.ProbeSolutionSet {
			probes[n.Iteration]++
		}
		return probes[n.Iteration] > 1 || (n.Strategy == plan.Merge && !n.Inputs[0].Absorbs() && !n.Inputs[1].Absorbs())
	})
}

func TestWithoutABreakerTheCycleOfWaitsIsReported(t *testing.T) {
	removed := 0
	random.Check(t, 300, func(t *rapid.T) {
		p := random.Plan(t, random.Options{Steps: 8})
		for _, n := range p.Nodes {
			for c := range n.Channels() {
				kept := *c
				if kept.Temp != physical.Breaker && (kept.Exchange != physical.Batch || p.Mode != plan.Pipelined) {
					continue
				}
				c.Exchange = physical.Pipelined
				if c.Temp == physical.Breaker {
					c.Temp = physical.NoTemp
				}
				if !mayStall(p) {
					removed++
					wantCycleThrough(t, p, c.From)
				}
				*c = kept
			}
		}
	})
	if removed < 100 {
		t.Errorf("only %d breakers were removed", removed)
	}
}

func wantCycleThrough(t *rapid.T, p *physical.OptimizedPlan, producer *physical.Node) {
	for _, policy := range policies[:2] {
		_, err := Run(schedule.New(p), flood(p, policy))
		deadlock, ok := errors.AsType[*Deadlock](err)
		if !ok {
			t.Fatalf("%s: without the breaker after %s, got %v", policy, producer.ID, err)
		}
		for i, wait := range deadlock.Cycle {
			if wait.For != deadlock.Cycle[(i+1)%len(deadlock.Cycle)].Node {
				t.Fatalf("%s: this is no cycle: %v", policy, deadlock)
			}
		}
		if !slices.ContainsFunc(deadlock.Cycle, func(w Wait) bool { return w.Node == producer && w.Cause != ForTurn }) {
			t.Fatalf("%s: %s is not part of it: %v", policy, producer.ID, deadlock)
		}
	}
}
