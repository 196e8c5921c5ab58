package schedule

import (
	"cmp"
	"time"

	"github.com/dagc/dagc/internal/enum"
	"github.com/dagc/dagc/plan/physical"
)

// Policy orders the handing out of work within a section. It never waits for a stage to finish.
type Policy uint8

// The policies.
const (
	// Adaptive is Phased for a section of more than Options.Threshold stages, and else AllAtOnce.
	Adaptive Policy = iota
	// AllAtOnce offers every stage from the start.
	AllAtOnce
	// Phased offers one phase with sources at a time.
	Phased
)

// Policies names the policies.
var Policies = enum.Names[Policy]{"adaptive", "all-at-once", "phased"}

func (p Policy) String() string { return Policies[p] }

// DefaultThreshold is the most stages that the adaptive policy starts at once.
const DefaultThreshold = 25

// Options steer the loop. A zero value stands for the default, which is Presto's.
type Options struct {
	Policy    Policy
	Threshold int
	// Workers is how many workers the tasks are dealt to, in turn. The default is the plan's.
	Workers int
	// Sections is how many sections run at a time: 3.
	Sections int
	// Batch is how many splits are fetched at a time: 1000.
	Batch int
	// A task gets a split while its worker holds fewer than WorkerSplits (100), or while it holds
	// fewer than TaskSplits (10) of that source.
	WorkerSplits, TaskSplits int
	// SplitWeight, if set, says for how many splits each one of a source counts in those queues.
	SplitWeight func(source *physical.Node) int
	// Wait bounds how long blocked stages go without being tried again: 1 s.
	Wait time.Duration
}

func (o Options) withDefaults(s *Schedule) Options {
	o.Workers = cmp.Or(o.Workers, s.Plan.Cluster.Workers, 1)
	o.Sections = cmp.Or(o.Sections, 3)
	o.Batch = cmp.Or(o.Batch, 1000)
	o.WorkerSplits = cmp.Or(o.WorkerSplits, 100)
	o.TaskSplits = cmp.Or(o.TaskSplits, 10)
	o.Wait = cmp.Or(o.Wait, time.Second)
	if o.SplitWeight == nil {
		o.SplitWeight = func(*physical.Node) int { return 1 }
	}
	return o
}

// PolicyFor returns the policy that a section runs under: AllAtOnce or Phased.
func (o Options) PolicyFor(section *Section) Policy {
	switch {
	case o.Policy != Adaptive:
		return o.Policy
	case len(section.Stages) > cmp.Or(o.Threshold, DefaultThreshold):
		return Phased
	default:
		return AllAtOnce
	}
}

// Offers returns the groups of stages that a section offers, in order.
func (o Options) Offers(section *Section) [][]*Stage {
	if o.PolicyFor(section) == AllAtOnce {
		return [][]*Stage{section.Stages}
	}
	groups := make([][]*Stage, len(section.Phases))
	for i, phase := range section.Phases {
		groups[i] = phase.Stages
	}
	return groups
}
