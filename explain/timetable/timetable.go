// Package timetable shows a plan's stages, phases and simulated runs, as text, JSON or DOT.
package timetable

import (
	"fmt"
	"slices"

	"github.com/dagc/dagc/schedule"
	"github.com/dagc/dagc/schedule/sim"
)

// policies are compared in this order. The last is one of the others, section by section.
var policies = [...]schedule.Policy{schedule.AllAtOnce, schedule.Phased, schedule.Adaptive}

// Timetable is a schedule on a cluster, under a chosen policy.
type Timetable struct {
	*schedule.Schedule
	options sim.Options
	// Misfits holds the phases that the cluster cannot run. With any, nothing is simulated.
	Misfits sim.Misfits
}

// New fits a schedule to the cluster of the options, which must be set.
func New(s *schedule.Schedule, options sim.Options) *Timetable {
	s = s.InWaves(options.Cluster.Workers * options.Cluster.Slots)
	return &Timetable{Schedule: s, options: options, Misfits: sim.Fit(s, options.Cluster)}
}

// waves is how many turns a stage's tasks take, or 1 where they cannot take turns.
func (t *Timetable) waves(stage *schedule.Stage) int {
	if !t.CanRunInWaves(stage) {
		return 1
	}
	return stage.Waves(t.options.Cluster.Workers * t.options.Cluster.Slots)
}

// results holds a simulation for each policy.
type results map[schedule.Policy]*sim.Result

// simulate returns nil where the schedule does not fit.
func (t *Timetable) simulate() (results, error) {
	if len(t.Misfits) > 0 {
		return nil, nil
	}
	all := results{}
	for _, policy := range policies {
		options := t.options
		options.Policy = policy
		all[policy] = all[t.uniform(options)]
		if all[policy] != nil {
			continue
		}
		result, err := sim.Run(t.Schedule, options)
		if err != nil {
			return nil, err
		}
		all[policy] = result
	}
	return all, nil
}

// uniform returns the policy that every section runs under, or Adaptive where they differ.
func (t *Timetable) uniform(options sim.Options) schedule.Policy {
	first := options.PolicyFor(t.Sections[0])
	if slices.ContainsFunc(t.Sections, func(s *schedule.Section) bool { return options.PolicyFor(s) != first }) {
		return schedule.Adaptive
	}
	return first
}

// offers returns the groups of stages that the chosen policy offers, section by section.
func (t *Timetable) offers() (groups [][]*schedule.Stage) {
	for _, section := range t.Sections {
		groups = append(groups, t.options.Offers(section)...)
	}
	return groups
}

// feeders returns, for each stage, the ids of the other stages that it reads.
func (t *Timetable) feeders() [][]string {
	into := slices.Repeat([][]string{{}}, len(t.Stages))
	lastReader := make([]*schedule.Stage, len(t.Stages))
	for _, stage := range t.Stages {
		for _, n := range stage.Nodes {
			for _, l := range t.LinksInto(n) {
				if from := t.StageOf(l.From); from != stage && lastReader[from.Index] != stage {
					lastReader[from.Index] = stage
					into[stage.Index] = append(into[stage.Index], from.ID)
				}
			}
		}
	}
	return into
}

// wait says why a phase comes no earlier.
func wait(phase *schedule.Phase) string {
	if phase.After == nil {
		return "waits for no other phase"
	}
	return fmt.Sprintf("waits for phase %d: %s", phase.After.Index+1, spell(phase.Why))
}

// together says why a phase of several stages cannot be split.
func together(phase *schedule.Phase) string {
	const start = "its stages start together: "
	switch why := phase.Together; why.Rule {
	case schedule.NoRule:
		return ""
	case schedule.ReaderFirst:
		return start + "they read each other"
	case schedule.InStep, schedule.OneLoop:
		return start + spell(why)
	default:
		return start + "the rules form a cycle, in which " + spell(why)
	}
}

func spell(why schedule.Reason) string {
	return fmt.Sprintf([...]string{
		schedule.ReaderFirst:     "%q must be there to take its rows",
		schedule.BuildFirst:      "%q needs its build side first",
		schedule.BoundariesFirst: "%q needs the boundaries of its ranges first",
		schedule.UnionInTurn:     "%q takes its inputs in turn",
		schedule.AbsorbedFirst:   "%q sorts or stores one side first",
		schedule.InStep:          "%q merges both sides in step",
		schedule.OneLoop:         "each round of %q needs them all",
	}[why.Rule], why.Node.ID)
}

func each[T, U any](items []T, f func(T) U) []U {
	mapped := make([]U, len(items))
	for i, item := range items {
		mapped[i] = f(item)
	}
	return mapped
}

func stageID(stage *schedule.Stage) string { return stage.ID }

func stageIDs(stages []*schedule.Stage) []string { return each(stages, stageID) }
