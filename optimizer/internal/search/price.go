package search

import (
	"math"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

const (
	// tieBreak breaks ties: towards later shuffles, on more keys, and towards combiners that may help.
	tieBreak = 1e-9
	// forcedPenalty puts a broadcast that does not fit behind every other way to honour a hint.
	forcedPenalty = 1e6
)

// shipCost is what it costs to ship rows, once in each of some rounds, into the current node.
func (s *Search) shipCost(size physical.Estimate, rounds float64, to props.Partitioning) float64 {
	return s.breakTies(s.g.Model.Ship(to.Scheme.Ship(), size, int(to.Tasks))*rounds, to)
}

// breakTies turns network bytes into a cost that orders plans which ship the same.
func (s *Search) breakTies(bytes float64, to props.Partitioning) float64 {
	if to.Keyed() {
		bytes += bytes * tieBreak / float64(len(s.table.Cols(to.Keys))+1)
	}
	if role := s.current.Role; role == dag.Union && to.Scheme == props.Random {
		// Copies of a union that all rebalance their inputs merge into one.
		bytes -= bytes * tieBreak
	} else if role == dag.PassThrough || role == dag.Union {
		bytes += bytes * tieBreak
	}
	return s.perturb(bytes + tieBreak)
}

func (s *Search) perturb(cost float64) float64 {
	if s.Noise == nil {
		return cost
	}
	return cost * math.Exp(s.Noise.NormFloat64()*4)
}

// combinedCost is what it costs to ship an input's rows once a combiner for target, in some tasks, has seen them.
func (s *Search) combinedCost(target, from *dag.Node, tasks int32, to props.Partitioning) float64 {
	rounds := from.Rounds
	if len(target.Dependencies) > 0 {
		rounds = target.Rounds
	}
	combined := from.Estimate.Combined(target.Op, target.Estimate.Estimate, int(tasks))
	return s.breakTies(s.g.Model.Shuffle(combined)*rounds+s.sideInputCost(target, tasks), to)
}

// sideInputCost is what it costs to bring a node's side inputs to a number of tasks.
func (s *Search) sideInputCost(n *dag.Node, tasks int32) (bytes float64) {
	for _, channel := range n.Dependencies {
		if tasks > 1 || channel.Inputs[0].From.Tasks > 1 {
			bytes += s.g.Model.Broadcast(channel.Estimate.Estimate, int(tasks)) * channel.Rounds
		}
	}
	return bytes
}
