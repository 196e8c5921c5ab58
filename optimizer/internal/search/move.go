package search

import (
	"math"
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/props"
)

// A move is one way to run a node: how each input arrives, and the state of the output then.
type move struct {
	in   [2]arrival
	node int32
	out  uint8
}

// arrival says which states of an input stay where they are, and which others are shipped at what cost.
type arrival struct {
	stay, ship         set
	stayCost, shipCost float64
	to                 props.Partitioning

	combineStaying, combineShipping bool
}

func (a *arrival) possible() bool { return a.stay|a.ship != 0 }

// price returns the cost of the move for inputs in the given states. An empty set stands for no input.
func (m *move) price(have [2]set) (cost float64, shipped [2]bool, ok bool) {
	for side, state := range have {
		switch in := &m.in[side]; {
		case state&^in.stay == 0:
			cost += in.stayCost
		case state&in.ship != 0:
			cost += in.shipCost
			shipped[side] = true
		default:
			return 0, shipped, false
		}
	}
	return cost, shipped, true
}

// current is the node whose moves are being listed.
type current struct {
	*dag.Node
	// states holds the states of its output so far.
	states []props.Partitioning
	in     [2]input
	// tried holds the partitionings that moves were listed for, so that none is twice.
	tried []props.Partitioning
}

// firstTry reports whether a partitioning is new to n.tried, and adds it.
func (n *current) firstTry(p props.Partitioning) bool {
	if slices.Contains(n.tried, p) {
		return false
	}
	n.tried = append(n.tried, p)
	return true
}

type input struct {
	*dag.Edge
	*output
	// local holds the states that have the node's number of tasks, and shippable those that may be shipped.
	local, shippable set
}

// listMoves makes a node the current one, and appends its moves to s.moves.
func (s *Search) listMoves(node *dag.Node) {
	n := &s.current
	n.Node, n.states = node, n.states[:0]
	for side := range n.Inputs {
		in := &n.in[side]
		*in = input{Edge: &n.Inputs[side], output: &s.outputs[n.Inputs[side].From.ID]}
		for i := range in.alive.all {
			state := &in.states[i]
			if state.Tasks == n.Tasks {
				in.local |= 1 << i
			}
			if state.Scheme != props.Replicated && !state.Partial && in.From.Op.Kind != plan.SolutionSet {
				in.shippable |= 1 << i
			}
		}
	}
	switch n.Role {
	case dag.Source:
		s.add(s.table.Promised(n.Op, n.ID, n.Tasks))
	case dag.PassThrough:
		s.listPassMoves()
	case dag.Grouping:
		s.listGroupMoves()
	case dag.Placement:
		s.listExactMove(n.Required)
	case dag.Pairing:
		s.listPairMoves()
	case dag.Union, dag.LoopHead:
		s.listCommonMoves()
	case dag.LoopEnd:
		s.listFeedbackMoves()
	}
}

// add lists a move, whose arrivals the caller then fills in. A move that is not listed, because the
// node is held to another state or has too many, is theirs to fill in all the same.
func (s *Search) add(out props.Partitioning) *move {
	n := &s.current
	out.Normalize()
	if s.held != nil && s.held[n.ID] && len(s.errors) == 0 && out != n.Partitioning {
		return &move{}
	}
	at := 0
	for at < len(n.states) && n.states[at] != out {
		at++
	}
	if at == maxStates {
		s.Bounded = true
		return &move{}
	}
	if at == len(n.states) {
		n.states = append(n.states, out)
	}
	s.moves = append(s.moves, move{node: n.ID, out: uint8(at)})
	return &s.moves[len(s.moves)-1]
}

// listAnyMove stands in for the moves of a node that has none.
func (s *Search) listAnyMove() {
	s.current.states = s.current.states[:0]
	out := props.Arbitrary(s.current.Tasks)
	if s.current.Replicated {
		out.Scheme = props.Replicated
	}
	m := s.add(out)
	m.in[0].stay, m.in[1].stay = math.MaxUint32, math.MaxUint32
}

// down returns what is worth remembering of an input's partitioning in the output.
func (s *Search) down(side int, p props.Partitioning) props.Partitioning {
	p.Partial = false
	if !p.Keyed() {
		return p
	}
	if len(s.current.Wants) > 0 {
		p = s.table.Down(&s.current.Flow, side, p)
		if s.current.ServesReader(s.table, p) {
			return p
		}
	}
	return props.Arbitrary(p.Tasks)
}

// arrive returns how an input comes to be partitioned as to, where the states in stay are so already.
func (s *Search) arrive(side int, stay set, to props.Partitioning) arrival {
	in := &s.current.in[side]
	if to.Tasks == 1 && in.MayForward() {
		to = props.Arbitrary(1)
	}
	a := arrival{to: to}
	if in.MayForward() {
		a.stay = stay
	}
	if how := to.Scheme.Ship(); how != 0 && (in.Hint == 0 || in.Hint == how) && (!to.Keyed() || to.Keys != 0) {
		a.ship, a.shipCost = in.shippable, s.shipCost(in.From.Estimate.Estimate, in.From.Rounds, to)
	}
	return a
}

// having returns the states of an input that are the given partitioning, or as good for all purposes.
func (s *Search) having(side int, p props.Partitioning) (stay set) {
	in := &s.current.in[side]
	arbitrary := p.Tasks == 1 || p.Scheme == props.Random
	for i := range in.alive.all {
		state := &in.states[i]
		if *state == p || arbitrary && state.Tasks == p.Tasks && state.Partial == p.Partial && state.Scheme != props.Replicated {
			stay |= 1 << i
		}
	}
	return stay
}

// byTasks yields the given states of an input, in sets of those with one number of tasks.
func (in *input) byTasks(states set) func(func(int32, set) bool) {
	return func(yield func(int32, set) bool) {
		for states != 0 {
			var tasks int32
			var alike set
			for i := range states.all {
				if alike == 0 || in.states[i].Tasks == tasks {
					tasks, alike = in.states[i].Tasks, alike|1<<i
				}
			}
			states &^= alike
			if !yield(tasks, alike) {
				return
			}
		}
	}
}
