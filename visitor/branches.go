package visitor

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
)

// BranchFinder counts the forks, and schedules the search so that they close early.
//
// The search must remember its choice at a fork until the last reader is planned. So whatever can be
// planned without opening another fork goes first, and a chain of single inputs is planned only when
// the junction at its end is.
type BranchFinder struct {
	g         *dag.Graph
	junctions []waiting // by node id
	links     []link
	ready     []*dag.Node
}

// Run sets the Forks and Schedule of a graph whose nodes are numbered.
func (b *BranchFinder) Run(g *dag.Graph) {
	for _, n := range g.Nodes {
		if n.Readers > 1 {
			g.Forks++
		}
	}
	if g.Forks == 0 {
		g.Schedule = append(g.Schedule, g.Nodes...)
		return
	}
	b.g, b.junctions, b.links = g, dag.PerNode(g, b.junctions), append(b.links[:0], link{})
	for _, n := range g.Nodes {
		b.link(n)
	}
	// Last first, so that the earliest is taken first.
	for i, n := range slices.Backward(g.Nodes) {
		if junction(n) && n.Readers < 2 && b.junctions[i].waits == 0 {
			b.ready = append(b.ready, n)
		}
	}
	b.drain()
	for _, n := range g.Nodes {
		if n.Readers > 1 {
			b.ready = append(b.ready, n)
			b.drain()
		}
	}
}

// junction reports whether a node is more than a link in a chain.
func junction(n *dag.Node) bool { return n.Readers != 1 || len(n.Inputs) > 1 }

type waiting struct {
	// nearest is the node itself if it is a junction, else the one that its chain hangs from, if any.
	nearest *dag.Node
	// waits counts the junctions that must be planned first.
	waits int32
	// lastLink starts the list of those that wait for this one. It counts from 1.
	lastLink int32
}

type link struct {
	waiter   *dag.Node
	previous int32
}

// link notes which junctions a node waits for.
func (b *BranchFinder) link(n *dag.Node) {
	own := &b.junctions[n.ID]
	for side := range n.Inputs {
		before := b.junctions[n.Inputs[side].From.ID].nearest
		if !junction(n) {
			own.nearest = before
		} else if before != nil {
			list := &b.junctions[before.ID].lastLink
			b.links = append(b.links, link{n, *list})
			*list = int32(len(b.links) - 1)
			own.waits++
		}
	}
	if junction(n) {
		own.nearest = n
	}
}

// drain schedules the ready junctions, and all that they make ready without opening a fork.
func (b *BranchFinder) drain() {
	for len(b.ready) > 0 {
		n := b.ready[len(b.ready)-1]
		b.ready = b.ready[:len(b.ready)-1]
		for side := range n.Inputs {
			b.scheduleChain(n.Inputs[side].From)
		}
		b.g.Schedule = append(b.g.Schedule, n)
		for at := b.junctions[n.ID].lastLink; at != 0; at = b.links[at].previous {
			waiter := b.links[at].waiter
			waits := &b.junctions[waiter.ID].waits
			*waits--
			if *waits == 0 && waiter.Readers < 2 {
				b.ready = append(b.ready, waiter)
			}
		}
	}
}

// scheduleChain schedules the links that end in last, from the first on.
func (b *BranchFinder) scheduleChain(last *dag.Node) {
	start := len(b.g.Schedule)
	for n := last; !junction(n); n = n.Inputs[0].From {
		b.g.Schedule = append(b.g.Schedule, n)
		if len(n.Inputs) == 0 {
			break
		}
	}
	slices.Reverse(b.g.Schedule[start:])
}
