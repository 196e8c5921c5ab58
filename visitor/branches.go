package visitor

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// FindBranches counts the forks and each node's rounds, marks the Rigid outputs, and schedules
// the search so that forks close early.
//
// The search must remember its choice at a fork until the last reader is planned. So whatever can be
// planned without opening another fork goes first, and a chain of single inputs is planned only when
// the junction at its end is.
func FindBranches(g *dag.Graph) {
	b := brancher{g: g}
	Sweep(g.Nodes, &b)
	if g.Forks == 0 {
		g.Schedule = append(g.Schedule, g.Nodes...)
		return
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

type brancher struct {
	g         *dag.Graph
	junctions []waiting // by id
	links     []link
	ready     []*dag.Node
}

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

func (b *brancher) PreVisit(n *dag.Node) bool {
	n.Rounds = 1
	if n.Loop != nil {
		n.Rounds = min(n.Loop.Rounds*float64(n.Loop.Op.MaxIterations), physical.MaxRounds)
	}
	if n.Readers > 1 {
		b.g.Forks++
	}
	for side := range n.Inputs {
		edge := &n.Inputs[side]
		if n.Pinned || edge.Hint == plan.Forward {
			edge.From.Rigid = true
		}
	}
	return true
}

func (b *brancher) PostVisit(n *dag.Node) {
	if b.g.Forks == 0 {
		return
	}
	if b.junctions == nil {
		b.junctions, b.links = make([]waiting, len(b.g.Nodes)), make([]link, 1, len(b.g.Nodes)+1)
	}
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
func (b *brancher) drain() {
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
			if *waits--; *waits == 0 && waiter.Readers < 2 {
				b.ready = append(b.ready, waiter)
			}
		}
	}
}

// scheduleChain schedules the links that end in last, from the first on.
func (b *brancher) scheduleChain(last *dag.Node) {
	start := len(b.g.Schedule)
	for n := last; !junction(n); n = n.Inputs[0].From {
		if b.g.Schedule = append(b.g.Schedule, n); len(n.Inputs) == 0 {
			break
		}
	}
	slices.Reverse(b.g.Schedule[start:])
}
