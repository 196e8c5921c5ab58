package schedule

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/internal/graph"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// tie puts two vertices into one component.
func tie(b *graph.Builder, v, w int) {
	b.AddEdge(int32(v), int32(w))
	b.AddEdge(int32(w), int32(v))
}

func components(b *graph.Builder) graph.Components {
	g := b.Build()
	return g.Components()
}

func (s *Schedule) findStages() {
	nodes := s.Plan.Nodes
	b := graph.NewBuilder(len(nodes), 2*len(s.links))
	for _, l := range s.links {
		if l.local() {
			tie(&b, l.From.Index, l.To.Index)
		}
	}
	groups := components(&b)

	stages := make([]Stage, groups.Count)
	s.stageOf = make([]*Stage, len(nodes))
	for i, n := range nodes {
		stage := &stages[groups.Of[i]]
		stage.Nodes = append(stage.Nodes, n)
		stage.ID, stage.Tasks = n.ID, max(stage.Tasks, n.Parallelism)
		s.stageOf[i] = stage
	}
	for i, n := range nodes {
		if stage := s.stageOf[i]; stage.Nodes[len(stage.Nodes)-1] == n {
			stage.Index = len(s.Stages)
			s.Stages = append(s.Stages, stage)
		}
	}
}

// findSections joins the stages that stream to each other, and then the groups that would wait on each other.
func (s *Schedule) findSections() {
	b := graph.NewBuilder(len(s.Stages), 2*len(s.links))
	for _, l := range s.links {
		from, to := s.StageOf(l.From).Index, s.StageOf(l.To).Index
		if l.Stored() {
			b.AddEdge(int32(to), int32(from))
		} else if from != to {
			tie(&b, from, to)
		}
	}
	for _, n := range s.Plan.Nodes {
		if n.Dynamic {
			tie(&b, s.StageOf(n).Index, s.StageOf(n.Iteration).Index)
		}
	}
	groups := components(&b)

	s.Sections = make([]*Section, groups.Count)
	for i := range s.Sections {
		s.Sections[i] = &Section{Index: i}
	}
	for i, stage := range s.Stages {
		stage.Section = s.Sections[groups.Of[i]]
	}
	for _, l := range s.links {
		if s.crossesSections(l) {
			reader := s.StageOf(l.To)
			reader.ReadsStored = reader.ReadsStored || l.Carries()
			reader.Section.Reads = append(reader.Section.Reads, s.StageOf(l.From).Section)
		}
	}
	for _, section := range s.Sections {
		slices.SortFunc(section.Reads, func(a, b *Section) int { return cmp.Compare(a.Index, b.Index) })
		section.Reads = slices.Compact(section.Reads)
	}
}

func (s *Schedule) crossesSections(l Link) bool {
	return s.StageOf(l.From).Section != s.StageOf(l.To).Section
}

// orderStages lists each section's stages, and each stage's sources, as a depth-first walk from the sinks leaves them.
func (s *Schedule) orderStages() {
	byNode := s.walk(len(s.Plan.Nodes), s.links, func(node int) int { return node })
	links := slices.Clone(s.links)
	slices.SortStableFunc(links, func(a, b Link) int { return cmp.Compare(byNode[a.From.Index], byNode[b.From.Index]) })
	byStage := s.walk(len(s.Stages), links, func(node int) int { return s.stageOf[node].Index })

	for _, n := range s.Plan.Nodes {
		if n.Kind == plan.Source {
			s.StageOf(n).Sources = append(s.StageOf(n).Sources, n)
		}
	}
	for _, stage := range s.Stages {
		sortBy(stage.Sources, func(n *physical.Node) int32 { return byNode[n.Index] })
		stage.Section.Stages = append(stage.Section.Stages, stage)
	}
	for _, section := range s.Sections {
		sortBy(section.Stages, func(stage *Stage) int32 { return byStage[stage.Index] })
	}
}

// walk goes depth first from the sinks against the links, and numbers each vertex as it is left.
// The vertices of a cycle share a number.
func (s *Schedule) walk(vertices int, links []Link, vertexOf func(node int) int) []int32 {
	const root = 0
	b := graph.NewBuilder(1+vertices, len(links)+1)
	for _, n := range s.Plan.Nodes {
		if n.Kind == plan.Sink {
			b.AddEdge(root, int32(1+vertexOf(n.Index)))
		}
	}
	for _, l := range links {
		b.AddEdge(int32(1+vertexOf(l.To.Index)), int32(1+vertexOf(l.From.Index)))
	}
	return components(&b).Of[1:]
}

func sortBy[T any](items []T, key func(T) int32) {
	slices.SortStableFunc(items, func(a, b T) int { return cmp.Compare(key(a), key(b)) })
}
