package search

import (
	"math"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan/props"
)

const (
	// nudge breaks ties: towards later shuffles, on more keys, and towards combiners that may help.
	nudge = 1e-9
	// forcedPenalty puts a broadcast that does not fit behind every other way to honour a hint.
	forcedPenalty = 1e6
)

// shipCost is what it costs to ship so many bytes into the node on offer.
func (s *Search) shipCost(bytes float64, to props.Partitioning) float64 {
	if to.Scheme == props.Replicated {
		bytes *= float64(to.Tasks)
	} else if to.Keyed() {
		bytes += bytes * nudge / float64(len(s.table.Cols(to.Keys))+1)
	}
	if role := s.offer.Role; role == dag.Unite && to.Scheme == props.Random {
		// Copies of a union that all rebalance their inputs merge into one.
		bytes -= bytes * nudge
	} else if role == dag.Pass || role == dag.Unite {
		bytes += bytes * nudge
	}
	return s.perturb(bytes + nudge)
}

func (s *Search) perturb(cost float64) float64 {
	if s.Noise == nil {
		return cost
	}
	return cost * math.Exp(s.Noise.NormFloat64()*4)
}

// combined is what an input's rows cost to ship once a combiner for target has seen them.
func (s *Search) combined(target, from *dag.Node, tasks int32) float64 {
	rounds := from.Rounds
	if len(target.Needs) > 0 {
		rounds = target.Rounds
	}
	bytes := cost.Combined(target.Op, from.Estimate.Estimate, target.Estimate.Estimate, int(tasks)).Bytes * rounds
	return bytes + sideBytes(target, tasks)
}

// sideBytes is what it costs to bring a node's side inputs to a number of tasks.
func sideBytes(n *dag.Node, tasks int32) (bytes float64) {
	for _, feed := range n.Needs {
		if tasks > 1 || feed.Inputs[0].From.Tasks > 1 {
			bytes += feed.Shipped() * float64(tasks)
		}
	}
	return bytes
}
