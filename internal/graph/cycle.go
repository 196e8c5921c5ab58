package graph

import "slices"

// Cycle returns the ids of the edges of a shortest cycle that begins with the given edge, or nil.
func (g *Graph) Cycle(edge int32) []int32 {
	const unseen = -1
	first := g.Edges[edge]
	reachedBy := slices.Repeat([]int32{unseen}, g.Len())
	reachedBy[first.To] = edge
	for queue := []int32{first.To}; reachedBy[first.From] == unseen; queue = queue[1:] {
		if len(queue) == 0 {
			return nil
		}
		for _, id := range g.Out(queue[0]) {
			if to := g.Edges[id].To; reachedBy[to] == unseen {
				reachedBy[to] = id
				queue = append(queue, to)
			}
		}
	}
	var cycle []int32
	for id := reachedBy[first.From]; id != edge; id = reachedBy[g.Edges[id].From] {
		cycle = append(cycle, id)
	}
	cycle = append(cycle, edge)
	slices.Reverse(cycle)
	return cycle
}
