package search

import (
	"math/rand/v2"
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

// Local gives each node its cheapest strategy for the orders that reach it, and the sorts which that needs.
// It follows Ship. With Noise, it chooses at random.
func (s *Search) Local() error {
	var errors diag.List
	s.findInterestingOrders()
	for _, n := range s.g.Nodes {
		l := local{Node: n, g: s.g, noise: s.Noise, wanted: s.wantedOrders[n.ID]}
		for side := range n.Inputs {
			if edge := &n.Inputs[side]; keepsOrder(edge) {
				l.have[side] = edge.From.OutputOrder
			}
		}
		if n.Helper == dag.SharedShuffle {
			n.Strategy, n.OutputOrder = plan.Stream, l.have[0]
			continue
		}
		_, probes := n.SolutionSide()
		options := n.Op.Strategies(probes)
		if hint := n.Hints().Strategy; hint != 0 {
			if !slices.Contains(options, hint) {
				errors = append(errors, s.strategyConflict(n, options))
				continue
			}
			options = []plan.Strategy{hint}
		}
		l.choose(options)
	}
	if len(errors) > 0 {
		return errors
	}
	return nil
}

// local is the node whose strategy is being chosen.
type local struct {
	*dag.Node
	g     *dag.Graph
	noise *rand.Rand
	// wanted is the order that a reader would sort the output into.
	wanted wantedOrder
	// have holds the order in which each input arrives.
	have [2]props.Ordering
}

// choose sets the node's strategy, the sorts on its edges, and the order of its output.
func (l *local) choose(options []plan.Strategy) {
	l.Strategy = options[0]
	var sorts [2]field.Order
	if len(options) == 1 {
		sorts = l.sorts(l.Strategy)
	} else {
		l.Strategy, sorts = l.cheapest(options)
	}
	for side, order := range sorts {
		if order == nil {
			continue
		}
		edge := &l.Inputs[side]
		edge.Local, edge.Order, l.have[side] = physical.Sort, order, props.Sorted(l.In[side], order)
		if l.MayCombine && l.Op.Opaque() && len(l.Op.SortBy[0]) == 0 {
			edge.Local = physical.CombiningSort
		}
	}
	if l.Role == dag.Source || l.have[0].Known() || l.have[1].Known() {
		l.OutputOrder = l.Ordering(l.Strategy, l.have)
	}
}

func (l *local) cheapest(options []plan.Strategy) (best plan.Strategy, sorts [2]field.Order) {
	work := l.g.Model.Work(int(l.Partitioning.Tasks), l.Rounds, l.Estimate.Estimate)
	var inputs [2]cost.Input
	for side := range l.Inputs {
		from := l.Inputs[side].From
		everywhere := l.Inputs[side].Ship == plan.Broadcast || from.Partitioning.Scheme == props.Replicated
		size := from.Estimate.Estimate
		if l.Role == dag.Pairing && len(l.Op.Keys[side]) == 0 {
			size = size.High() // a nested loop over rows that spill reads them again and again
		}
		inputs[side] = work.Input(size, from.Rounds, everywhere)
		inputs[side].Cached = from.Loop != l.Loop
	}
	var least physical.Cost
	for _, strategy := range options {
		if best != 0 && !l.promising(strategy) {
			continue
		}
		needed := l.sorts(strategy)
		inputs[0].Sorted, inputs[1].Sorted = needed[0] != nil, needed[1] != nil
		price := work.Of(strategy, inputs[:len(l.Inputs)])
		if l.wanted != nil && !l.sortsForReader(strategy, needed) {
			price = price.Plus(work.Sort(work.Input(l.Estimate.Estimate, l.Rounds, false)))
		}
		if l.noise != nil {
			price = physical.Cost{CPU: l.noise.Float64()}
		}
		if best == 0 || price.Less(least) {
			best, sorts, least = strategy, needed, price
		}
	}
	return best, sorts
}

// sortsForReader reports whether a strategy, after its sorts, spares the reader one.
func (l *local) sortsForReader(strategy plan.Strategy, sorts [2]field.Order) bool {
	in := l.have
	for side, order := range sorts {
		if order != nil {
			in[side] = props.Sorted(l.In[side], order)
		}
	}
	return l.wanted.servedBy(l.Ordering(strategy, in), &l.Out)
}

// promising rules out the alternatives to hashing that can never be cheaper.
func (l *local) promising(strategy plan.Strategy) bool {
	switch strategy {
	case plan.Merge, plan.SortedGroup:
		return l.have[0].Known() || l.have[1].Known() || len(l.In[0].Unique) > 0 || l.wanted != nil || l.noise != nil
	case plan.NestedLoopBuildLeft, plan.NestedLoopBuildRight:
		return len(l.Op.Keys[plan.Left]) == 0
	case plan.HashGroup:
		// A function that sees whole groups needs every row kept, which a sort does better.
		return l.noise != nil
	default:
		return true
	}
}
