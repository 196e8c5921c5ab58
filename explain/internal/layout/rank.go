package layout

import "slices"

// rank puts each item below those that feed it, from 1 on, and returns the last rank.
func (g *group) rank() int {
	order := g.sorted()
	last := 1
	for _, it := range order {
		it.rank = 1
		for _, l := range it.in {
			if !l.detour {
				it.rank = max(it.rank, l.tail.item.rank+1)
			}
		}
		last = max(last, it.rank)
	}
	for _, port := range g.exits {
		port.rank = last + 1
	}
	// An item sinks toward its readers, unless that stretches more links than it shortens.
	for _, it := range slices.Backward(order) {
		lowest, readers := last, 0
		for _, l := range it.out {
			if !l.detour {
				lowest, readers = min(lowest, l.head.item.rank-1), readers+1
			}
		}
		if readers > 0 && (readers >= len(it.in) || it.fedFromOutside()) {
			it.rank = lowest
		}
	}
	return last
}

// fedFromOutside reports whether all links into the item come from ports, which never move.
func (it *item) fedFromOutside() bool {
	return !slices.ContainsFunc(it.in, func(l *link) bool { return l.tail.item.rank > 0 })
}

// sorted orders the items so that links lead forward, and marks as detours those that close a cycle.
func (g *group) sorted() []*item {
	order := make([]*item, 0, len(g.items))
	take := func(it *item) { it.ranked, order = true, append(order, it) }
	for _, it := range g.items {
		for _, l := range it.out {
			if !l.detour {
				l.head.item.waiting++
			}
		}
	}
	for _, port := range g.exits {
		port.waiting++ // ports are ranked apart
	}
	for _, it := range g.items {
		if it.waiting == 0 {
			take(it)
		}
	}
	earliest := 0
	for next := range g.items {
		if next == len(order) {
			for g.items[earliest].ranked {
				earliest++
			}
			take(g.items[earliest])
		}
		for _, l := range order[next].out {
			head := l.head.item
			l.detour = l.detour || head.ranked
			if l.detour {
				continue
			}
			head.waiting--
			if head.waiting == 0 {
				take(head)
			}
		}
	}
	return order
}

func (g *group) fillLayers(last int) {
	g.layers = make([]layer, last+2)
	g.layers[0].items, g.layers[last+1].items = g.entries, g.exits
	for _, it := range g.items {
		g.layers[it.rank].items = append(g.layers[it.rank].items, it)
	}
}

// addLanes keeps room for each link in the layers that it passes, and ties its parts together.
// Lanes for all could be quadratic, so past a linear allowance long links take a detour.
func (g *group) addLanes() {
	const short = 4
	allowance := 200 + 2*len(g.links)
	for _, l := range g.links {
		span := l.head.item.rank - l.tail.item.rank - 1
		l.detour = l.detour || span > max(short, allowance)
		if l.detour {
			continue
		}
		allowance -= span
		upper := l.tail
		for rank := l.tail.item.rank + 1; rank < l.head.item.rank; rank++ {
			lane := &item{w: laneSize, rank: rank}
			g.layers[rank].items = append(g.layers[rank].items, lane)
			l.lanes = append(l.lanes, lane)
			tieTogether(upper, end{item: lane})
			upper = end{item: lane}
		}
		tieTogether(upper, l.head)
	}
}
