// Package search chooses a ship strategy for each channel and a local strategy for each node.
//
// Costs are ordered by network bytes first, and no local strategy changes what must be shipped. So
// Ship finds the cheapest partitionings for the whole graph, and Local then settles disk and CPU.
//
// Ship is dynamic programming over the graph, one node at a time, from the sources on:
//
//   - A state is one partitioning that a node's output might have.
//   - A move is one way to run a node: how each input arrives, at what cost, and the output's state then.
//     The files moves_*.go list them, for each kind of requirement that a node has of its inputs.
//   - A frontier holds the cheapest partial plan, a row, for each combination of states of the outputs that
//     still have an unplanned reader. extend applies a node's moves to the rows, and prune drops those that cannot win.
//   - The trail records each row's last move and the row before it, so it leads from the winner back to its choices.
package search

import (
	"cmp"
	"math/bits"
	"math/rand/v2"
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/internal/slab"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/props"
)

// A frontier keeps as many rows as share rowBudget among the nodes, within these widths. The widest
// is also the last try where hints could not be met.
const (
	rowBudget  = 1 << 16
	leastWidth = 128
	mostWidth  = 4096
)

// Search holds the memory of one search at a time. The zero Search is ready to use.
type Search struct {
	// Noise, if set, perturbs every cost at random.
	Noise *rand.Rand
	// Width, if set, is the most rows that a frontier keeps.
	Width int
	// Bounded reports that the last search dropped candidates which might have led to a cheaper plan.
	Bounded bool
	// Steps counts the candidates that it weighed.
	Steps int

	g     *dag.Graph
	table *props.Table
	width int
	// lastTry is set once a bounded search has failed to meet the hints.
	lastTry bool
	// held marks the nodes, by id, that must keep the partitioning they have.
	held []bool
	// total is the cost of the cheapest rows so far.
	total  float64
	errors diag.List

	outputs []output // by node id
	states  slab.Slab[props.Partitioning]
	current current
	moves   []move
	trail   []step

	inUse int // frontiers
	spare []*frontier

	// wantedOrders holds, by node id, the order that a reader would sort the output into.
	wantedOrders []wantedOrder

	// Scratch space.
	candidates []candidate
	ranks      []rank
	buckets    []int32
	pending    []int32
}

// set holds some of an output's states, by their positions.
type set uint32

const maxStates = 32

// all yields the positions in the set.
func (s set) all(yield func(int) bool) {
	for s != 0 && yield(bits.TrailingZeros32(uint32(s))) {
		s &= s - 1
	}
}

// output is a planned node's partitioning, while that is still to be decided.
type output struct {
	states []props.Partitioning
	// frontier has the candidates, for as long as several states are alive.
	frontier *frontier
	// alive holds the states that some candidate still has.
	alive set
	// unread counts the readers that are yet to be planned.
	unread int32
}

// Ship gives each node its partitioning and each edge its ship strategy.
func (s *Search) Ship(g *dag.Graph) error {
	s.g, s.table, s.Steps, s.lastTry = g, &g.Table, 0, false
	s.run(cmp.Or(s.Width, min(max(rowBudget/len(g.Nodes), leastWidth), mostWidth)))
	if len(s.errors) > 0 && s.Bounded {
		s.lastTry = true
		s.run(mostWidth)
	}
	if len(s.errors) > 0 {
		return s.errors
	}
	if s.Bounded {
		s.improve()
	}
	return nil
}

// Cost is about the network bytes of what Ship chose.
func (s *Search) Cost() float64 { return s.total }

// run plans every node once, with frontiers of at most width rows.
func (s *Search) run(width int) {
	s.width, s.Bounded, s.errors, s.inUse, s.total = width, false, nil, 0, 0
	s.outputs = slices.Grow(s.outputs[:0], len(s.g.Nodes))[:len(s.g.Nodes)]
	s.states.Reset()
	s.states.Reserve(2 * len(s.g.Nodes))
	for _, n := range s.g.Schedule {
		if s.inUse == 0 {
			s.moves, s.trail = s.moves[:0], s.trail[:0]
		}
		s.plan(n)
		if s.held != nil && len(s.errors) > 0 {
			return // what is held leads nowhere, and nobody asks why
		}
	}
}

// plan extends the candidates of a node's inputs by each way to run the node.
func (s *Search) plan(n *dag.Node) {
	f := s.frontierFor(n)
	first := len(s.moves)
	s.listMoves(n)
	if f == nil {
		if s.settleAlone(n, first) {
			return
		}
		f = s.newFrontier()
	}
	if !s.extend(f, n, first) {
		// Carry on as if the node asked for nothing, to find the other faults too.
		s.errors = append(s.errors, s.shipConflict(n))
		s.moves = s.moves[:first]
		s.listAnyMove()
		s.extend(f, n, first)
	}
	s.prune(f)
}

// settleAlone is the short way for a node that has no choice, behind inputs that have none left.
func (s *Search) settleAlone(n *dag.Node, first int) bool {
	if len(s.current.states) != 1 {
		return false
	}
	var have [2]set
	for side := range n.Inputs {
		have[side] = s.outputs[n.Inputs[side].From.ID].alive
	}
	best, bestCost := step{move: noMove}, 0.0
	for i := first; i < len(s.moves); i++ {
		if cost, shipped, ok := s.moves[i].price(have); ok && (best.move == noMove || cost < bestCost) {
			best, bestCost = step{move: int32(i), shipped: shipped}, cost
		}
	}
	if best.move == noMove {
		return false
	}
	s.Steps++
	s.total += bestCost
	s.consume(n)
	s.outputs[n.ID].alive = 1
	s.apply(best)
	return true
}

// consume records that a node has read its inputs, and opens its output.
func (s *Search) consume(n *dag.Node) {
	for side := range n.Inputs {
		s.outputs[n.Inputs[side].From.ID].unread--
	}
	states := s.states.Take(len(s.current.states))
	copy(states, s.current.states)
	s.outputs[n.ID] = output{states: states, unread: n.Readers}
}
