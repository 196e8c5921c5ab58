package schedule_test

import (
	"fmt"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/schedule"
)

// pairs applies the rules as Presto does, with an entry for each pair of stages.
type pairs struct {
	*schedule.Schedule
	before [][]bool
}

func (p pairs) under(l schedule.Link) (stages []int) {
	from, to := p.StageOf(l.From), p.StageOf(l.To)
	if from.Section != to.Section {
		return []int{to.Index}
	}
	if l.From.Kind == plan.Source || !forwards(l) {
		stages = append(stages, from.Index)
	}
	for _, further := range p.LinksInto(l.From) {
		stages = append(stages, p.under(further)...)
	}
	slices.Sort(stages)
	return slices.Compact(stages)
}

func forwards(l schedule.Link) bool {
	return l.Carries() && l.Channel.Ship == plan.Forward && !l.Stored()
}

// goesFirst reports whether one of a node's links goes before another. inOrder says that it also stands before it.
func goesFirst(a, b schedule.Link, inOrder bool) bool {
	turn := map[schedule.Role]int{schedule.Boundaries: 1, schedule.Build: 2, schedule.Cached: 2, schedule.Streamed: 3}
	switch {
	case turn[a.Role] == 0 || turn[b.Role] == 0:
		return false
	case a.Role != schedule.Streamed || b.Role != schedule.Streamed:
		return turn[a.Role] < turn[b.Role]
	case a.To.Strategy == plan.Merge:
		return !b.Channel.Absorbs() || (a.Channel.Absorbs() && !inOrder)
	default:
		return a.To.Kind == plan.Union && inOrder
	}
}

func pairsOf(s *schedule.Schedule) pairs {
	p := pairs{s, make([][]bool, len(s.Stages))}
	for i := range p.before {
		p.before[i] = make([]bool, len(s.Stages))
		p.before[i][i] = true
	}
	order := func(first, then []int) {
		for _, a := range first {
			for _, b := range then {
				p.before[a][b] = true
			}
		}
	}
	for _, n := range s.Plan.Nodes {
		own := s.StageOf(n)
		if n.Dynamic {
			loop := []int{own.Index, s.StageOf(n.Iteration).Index}
			order(loop, loop)
		}
		for i, a := range s.LinksInto(n) {
			if from := s.StageOf(a.From); from.Section == own.Section {
				order([]int{own.Index}, []int{from.Index})
			}
			for j, b := range s.LinksInto(n) {
				if i != j && goesFirst(a, b, i < j) {
					order(p.under(a), p.under(b))
				}
			}
		}
	}
	for via := range p.before {
		for a := range p.before {
			for b := range p.before {
				p.before[a][b] = p.before[a][b] || (p.before[a][via] && p.before[via][b])
			}
		}
	}
	return p
}

func TestPhasesAreThoseOfAllPairs(t *testing.T) {
	random.Check(t, 500, func(t *rapid.T) {
		s := schedule.New(random.Plan(t, random.Options{Steps: 10}))
		before := pairsOf(s).before
		for i, a := range s.Stages {
			var latest *schedule.Phase
			for j, b := range s.Stages {
				if (a.Phase == b.Phase) != (before[i][j] && before[j][i]) || (before[i][j] && a.Phase.Index > b.Phase.Index) {
					t.Fatalf("%s is in phase %d and %s in %d", a.ID, a.Phase.Index, b.ID, b.Phase.Index)
				}
				if before[j][i] && b.Phase != a.Phase && (latest == nil || b.Phase.Index > latest.Index) {
					latest = b.Phase
				}
			}
			if phase := a.Phase; phase.After != latest || (latest != nil) != (phase.Why.Node != nil) || (len(phase.Stages) > 1) != (phase.Together.Node != nil) {
				t.Fatalf("the phase of %s is %+v, and should follow %+v", a.ID, phase, latest)
			}
		}
	})
}

func TestSectionsAreCutOnlyWhereRowsAreStored(t *testing.T) {
	random.Check(t, 300, func(t *rapid.T) {
		s := schedule.New(random.Plan(t, random.Options{Steps: 10}))
		for _, l := range s.Links() {
			from, to := s.StageOf(l.From), s.StageOf(l.To)
			if forwards(l) && from != to {
				t.Fatalf("a forward channel leads from stage %s to %s", from.ID, to.ID)
			}
			if from.Section != to.Section && (!l.Stored() || from.Section.Index > to.Section.Index || !slices.Contains(to.Section.Reads, from.Section)) {
				t.Fatalf("%s does not wait for the section of %s", l.To.ID, l.From.ID)
			}
		}
	})
}

func BenchmarkNew(b *testing.B) {
	for _, shape := range generate.Shapes {
		for _, size := range []int{10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, size), func(b *testing.B) {
				compiled := scheduleOf(b, shape.YAML(size, 1)).Plan
				for b.Loop() {
					schedule.New(compiled)
				}
			})
		}
	}
}
