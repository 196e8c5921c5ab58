package graph

// Components are the strongly connected components of a graph, numbered so that an edge never leads
// to a higher number. The numbers depend only on the order of the vertices and edges.
type Components struct {
	// Of holds each vertex's component.
	Of []int32
	// Count is the number of components.
	Count int
}

// OnCycle reports whether an edge is part of some cycle.
func (c Components) OnCycle(e Edge) bool { return c.Of[e.From] == c.Of[e.To] }

// Components runs Tarjan's algorithm on an explicit stack, so a graph may be of any depth.
func (g *Graph) Components() Components {
	const open = -1
	n := g.Len()
	cells := make([]int32, 6*n)
	part := func(i int) []int32 { return cells[i*n : (i+1)*n : (i+1)*n] }
	of, entered, low, next := part(0), part(1), part(2), part(3)
	path, pending := part(4)[:0], part(5)[:0]
	copy(next, g.start)

	var clock, count int32
	for root := range int32(n) {
		if entered[root] != 0 {
			continue
		}
		for path = append(path, root); len(path) > 0; {
			v := path[len(path)-1]
			if entered[v] == 0 {
				clock++
				entered[v], low[v], of[v] = clock, clock, open
				pending = append(pending, v)
			}
			if next[v] < g.start[v+1] {
				// An edge to a new vertex is looked at again once that vertex is done.
				w := g.Edges[g.out[next[v]]].To
				if entered[w] == 0 {
					path = append(path, w)
					continue
				}
				if of[w] == open {
					low[v] = min(low[v], low[w])
				}
				next[v]++
				continue
			}
			path = path[:len(path)-1]
			if low[v] == entered[v] {
				for of[v] == open {
					of[pending[len(pending)-1]] = count
					pending = pending[:len(pending)-1]
				}
				count++
			}
		}
	}
	return Components{Of: of, Count: int(count)}
}
