package graph

import (
	"math/rand/v2"
	"testing"
)

// reach is the transitive and reflexive closure, by Warshall's algorithm.
func reach(g *Graph) [][]bool {
	reaches := make([][]bool, g.Len())
	for v := range reaches {
		reaches[v] = make([]bool, g.Len())
		reaches[v][v] = true
	}
	for _, e := range g.Edges {
		reaches[e.From][e.To] = true
	}
	for via := range reaches {
		for v := range reaches {
			for w := range reaches {
				reaches[v][w] = reaches[v][w] || (reaches[v][via] && reaches[via][w])
			}
		}
	}
	return reaches
}

func TestComponentsAndCyclesMatchReachability(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		n := 1 + random.Int32N(10)
		b := NewBuilder(int(n), 0)
		for range random.Int32N(2 * n) {
			b.AddEdge(random.Int32N(n), random.Int32N(n))
		}
		g := b.Build()
		components, reaches := g.Components(), reach(&g)
		for v := range n {
			for w := range n {
				if same := components.Of[v] == components.Of[w]; same != (reaches[v][w] && reaches[w][v]) {
					t.Fatalf("%v: %d and %d share a component: %v", g.Edges, v, w, same)
				}
			}
		}
		for id, e := range g.Edges {
			cycle := g.Cycle(int32(id))
			if components.Of[e.From] < components.Of[e.To] || (cycle != nil) != components.OnCycle(e) {
				t.Fatalf("%v: edge %v has components %v and cycle %v", g.Edges, e, components.Of, cycle)
			}
			for i, step := range cycle {
				if g.Edges[step].To != g.Edges[cycle[(i+1)%len(cycle)]].From {
					t.Fatalf("%v: %v is no cycle", g.Edges, cycle)
				}
			}
		}
	}
}

func TestComponentsOfALongRing(t *testing.T) {
	const n = 1_000_000
	b := NewBuilder(n, n)
	for v := range int32(n) {
		b.AddEdge(v, (v+1)%n)
	}
	g := b.Build()
	if count := g.Components().Count; count != 1 {
		t.Errorf("got %d components, want 1", count)
	}
}
