package layout

import (
	"testing"

	"pgregory.net/rapid"
)

const slack = 0.1

// randomDrawing returns nested groups with leaves, and edges in any direction between the leaves.
func randomDrawing(t *rapid.T) (boxes []Box, firstLeaf int, edges []Edge) {
	boxes = []Box{{}}
	for range rapid.IntRange(0, 6).Draw(t, "groups") {
		boxes = append(boxes, Box{Parent: rapid.IntRange(Root, len(boxes)-1).Draw(t, "parent"), W: 150})
	}
	firstLeaf = len(boxes)
	for i := range firstLeaf + rapid.IntRange(1, 20).Draw(t, "leaves") {
		if i >= firstLeaf {
			i = rapid.IntRange(Root, firstLeaf-1).Draw(t, "parent")
		}
		boxes = append(boxes, Box{Parent: i, W: rapid.Float64Range(30, 200).Draw(t, "width"), H: 40})
	}
	leaf := rapid.IntRange(firstLeaf, len(boxes)-1)
	for range rapid.IntRange(0, 40).Draw(t, "edges") {
		edges = append(edges, Edge{From: leaf.Draw(t, "from"), To: leaf.Draw(t, "to"), Back: rapid.Bool().Draw(t, "back")})
	}
	return boxes, firstLeaf, edges
}

func overlap(a, b Box) bool {
	return a.X+slack < b.X+b.W && b.X+slack < a.X+a.W && a.Y+slack < b.Y+b.H && b.Y+slack < a.Y+a.H
}

func holds(outer, inner Box) bool {
	return outer.X <= inner.X+slack && inner.X+inner.W <= outer.X+outer.W+slack &&
		outer.Y <= inner.Y+slack && inner.Y+inner.H <= outer.Y+outer.H+slack
}

func between(a, b Point) Box {
	return Box{X: min(a.X, b.X), Y: min(a.Y, b.Y), W: max(a.X-b.X, b.X-a.X), H: max(a.Y-b.Y, b.Y-a.Y)}
}

func TestBoxesNestAndEdgesAvoidThem(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		boxes, firstLeaf, edges := randomDrawing(t)
		Arrange(boxes, edges)
		for i := Root + 1; i < len(boxes); i++ {
			if !holds(boxes[boxes[i].Parent], boxes[i]) {
				t.Fatalf("box %d leaves its group: %v", i, boxes)
			}
			for j := Root + 1; j < i; j++ {
				if boxes[i].Parent == boxes[j].Parent && overlap(boxes[i], boxes[j]) {
					t.Fatalf("boxes %d and %d overlap: %v", i, j, boxes)
				}
			}
		}
		for _, e := range edges {
			first, last := e.Path[0], e.Path[len(e.Path)-1]
			if !holds(boxes[e.From], between(first, first)) || !holds(boxes[e.To], between(last, last)) {
				t.Fatalf("edge %v misses its ends: %v", e, boxes)
			}
			for i := 1; i < len(e.Path); i++ {
				for _, leaf := range boxes[firstLeaf:] {
					if overlap(leaf, between(e.Path[i-1], e.Path[i])) {
						t.Fatalf("edge %v crosses %v", e, leaf)
					}
				}
			}
		}
	})
}

func TestLongEdgesStayLinear(t *testing.T) {
	const n = 3000
	boxes, edges := []Box{{}}, []Edge(nil)
	for i := 1; i <= n; i++ {
		boxes = append(boxes, Box{W: 100, H: 40})
		if i > 2 {
			edges = append(edges, Edge{From: i - 1, To: i}, Edge{From: 1, To: i})
		}
	}
	Arrange(boxes, edges)
	points := 0
	for _, e := range edges {
		points += len(e.Path)
	}
	if points > 15*len(edges) {
		t.Errorf("%d edges have %d points", len(edges), points)
	}
}
