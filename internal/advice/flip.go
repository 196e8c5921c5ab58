package advice

import (
	"math"
	"slices"

	"github.com/dagc/dagc/internal/explain/phrase"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// broadcastSide returns the input that is broadcast, or -1.
func broadcastSide(n *physical.Node) int {
	return slices.IndexFunc(n.Inputs, func(c physical.Channel) bool { return c.Ship == plan.Broadcast })
}

// flip finds the size of an input at which a join would begin or cease to broadcast it.
func (a *Advisor) flip(n *physical.Node) phrase.Section {
	section := phrase.Section{Title: "When the choice would change"}
	written := a.rewritten().find(n.ID)
	if n.Kind != plan.Join && n.Kind != plan.Cross || n.Hints != nil || written == nil || n.Strategy == plan.ProbeSolutionSet {
		return section
	}
	side, is := broadcastSide(n), true
	if side < 0 {
		side, is = likelierSide(n), false
	}
	if side < 0 {
		return section
	}
	from, input := n.Inputs[side].From, a.rewritten().Nodes[written.Inputs[side]].Operator
	width := from.Fields.Width()
	if from.Estimate.Known() && from.Estimate.Rows > 0 {
		width = from.Estimate.Bytes / from.Estimate.Rows
	}
	broadcasts := func(bytes float64) bool {
		changed, err := a.rewritten().compile(withStats(input, func(s *plan.Stats) {
			s.Rows, s.Size = plan.Known(bytes/width), plan.Known(bytes)
		}))
		return err == nil && slices.ContainsFunc(changed.Nodes, func(m *physical.Node) bool { return m.ID == n.ID && broadcastSide(m) == side })
	}

	// Nothing larger than a slot is broadcast by choice.
	low, high := width, 2*a.plan.Cluster.SlotMemory()
	if is {
		low = max(from.Estimate.Bytes, 1)
	} else if from.Estimate.Known() {
		high = min(high, from.Estimate.Bytes)
	}
	name, now := phrase.Quoted(from.ID), " (now: "+phrase.Amount(from.Estimate)+")"
	switch {
	case is && (low >= high || broadcasts(high)):
		section.AddAbout(from, "", name+" is broadcast even if it outgrows a slot, for want of another way"+now+".")
	case !is && (low >= high || !broadcasts(low)):
		section.AddAbout(from, "", name+" would not be broadcast even if it had one row"+now+".")
	default:
		bytes := bisect(low, high, broadcasts)
		limit := phrase.Amount(physical.Estimate{Rows: bytes / width, Bytes: bytes, Basis: physical.Stated})
		verb := " would be broadcast below about "
		if is {
			verb = " would no longer be broadcast above about "
		}
		if math.Abs(bytes/a.plan.Cluster.SlotMemory()-1) < 2*precision {
			limit += ", which fills a slot"
		}
		section.AddAbout(from, "", name+verb+limit+now+".")
	}
	return section
}

// likelierSide returns the smaller of the inputs that a join could broadcast, or -1. An unknown one may be small.
func likelierSide(n *physical.Node) int {
	size := func(side int) float64 {
		if e := n.Inputs[side].From.Estimate; e.Known() {
			return e.Bytes
		}
		return 0
	}
	best := -1
	for _, side := range [...]int{plan.Right, plan.Left} {
		if !n.JoinType.Preserves(side) && (best < 0 || size(side) < size(best)) {
			best = side
		}
	}
	return best
}

const precision = 0.005

// bisect returns about the last value for which holds is true, which it is for low and is not for high.
// It halves the ratio, so that 14 steps or so span any sizes.
func bisect(low, high float64, holds func(float64) bool) float64 {
	for high/low > 1+precision {
		if middle := math.Sqrt(low) * math.Sqrt(high); holds(middle) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
