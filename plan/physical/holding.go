package physical

import (
	"github.com/dagc/dagc/plan"
)

// Holding is what one task would keep in memory if nothing spilled: its tables, sorts, side inputs and caches.
type Holding struct {
	Bytes float64
	// Guessed reports that some of it is of unknown size.
	Guessed bool
}

func (h *Holding) add(rows Estimate, tasks int) {
	h.Bytes += rows.Bytes / float64(tasks)
	h.Guessed = h.Guessed || !rows.Known()
}

// Holds returns what each of the node's tasks keeps. holds is false for a node that only streams.
func (n *Node) Holds() (held Holding, holds bool) {
	for i := range len(n.Inputs) + len(n.Broadcast) {
		c, sideInput := n.channel(i), i >= len(n.Inputs)
		if !sideInput && !n.Builds(i) && c.Local == NoLocal && c.Temp == NoTemp {
			continue
		}
		holds = true
		if c.Ship == plan.Broadcast || c.From.everywhere() {
			held.add(c.From.Estimate, 1)
		} else {
			held.add(c.From.Estimate, n.Parallelism)
		}
	}
	if n.Strategy == plan.HashGroup || n.Kind.Iterates() {
		held.add(n.Estimate, n.Parallelism)
		holds = true
	}
	return held, holds
}

// everywhere reports whether each task has all of the node's rows, as far as the node itself shows.
func (n *Node) everywhere() bool {
	return n.Layout != nil && n.Layout.Replicated || n.Kind == plan.Union && n.Inputs[0].Ship == plan.Broadcast
}
