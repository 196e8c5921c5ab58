package search

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan/props"
)

// improvementRuns is how many neighbourhoods of a bounded plan are searched.
const improvementRuns = 3

// improve searches around a plan that hit the bound. Each run reconsiders a different third of the
// forks, and holds the others as that plan has them. That leaves few enough open to be searched in full.
func (s *Search) improve() {
	best, least := s.choices(), s.total
	for run := range improvementRuns {
		s.held = make([]bool, len(s.g.Nodes))
		forks := 0
		for _, n := range s.g.Schedule {
			if n.Readers > 1 {
				s.held[n.ID] = forks%improvementRuns != run
				forks++
			}
		}
		s.run(s.width)
		if len(s.errors) == 0 && s.total < least {
			best, least = s.choices(), s.total
		} else {
			best.restore(s.g)
		}
	}
	s.held, s.errors, s.Bounded, s.total = nil, nil, true, least
}

// choices is a copy of what a search chose.
type choices struct {
	partitionings []props.Partitioning
	edges         []dag.Edge
}

func (s *Search) choices() (c choices) {
	c.partitionings = slices.Grow(c.partitionings, len(s.g.Nodes))
	for _, n := range s.g.Nodes {
		c.partitionings, c.edges = append(c.partitionings, n.Partitioning), append(c.edges, n.Inputs...)
	}
	return c
}

func (c choices) restore(g *dag.Graph) {
	edges := c.edges
	for i, n := range g.Nodes {
		n.Partitioning = c.partitionings[i]
		edges = edges[copy(n.Inputs, edges):]
	}
}
