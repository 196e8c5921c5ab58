package search

import (
	"fmt"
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
// It follows Ship. With noise, it chooses at random.
func Local(g *dag.Graph, noise *rand.Rand) error {
	var errors diag.List
	findInterestingOrders(g)
	for _, n := range g.Nodes {
		l := local{Node: n, g: g, noise: noise}
		for side := range n.Inputs {
			if edge := &n.Inputs[side]; keepsOrder(edge) {
				l.have[side] = edge.From.Ordering
			}
		}
		if n.Helper == dag.Share {
			n.Strategy, n.Ordering = plan.Stream, l.have[0]
			continue
		}
		_, probes := n.SolutionSide()
		options := physical.Strategies(n.Op, probes)
		if hint := n.Hints().Strategy; hint != 0 {
			if !slices.Contains(options, hint) {
				errors = append(errors, l.wrongStrategy(options))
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
	// have holds the order in which each input arrives.
	have [2]props.Ordering
}

func (l *local) wrongStrategy(options []plan.Strategy) diag.Message {
	return diag.Message{
		File: l.g.Program.File, Span: l.Hints().StrategyAt,
		Text: fmt.Sprintf("%s %q cannot honour `strategy: %s`: it can only run as one of %v", l.Op.Kind, l.Op.ID, l.Hints().Strategy, options),
	}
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
	if l.Role == dag.Produce || l.have[0].Known() || l.have[1].Known() {
		l.Ordering = l.Flow.Ordering(l.Strategy, l.have)
	}
}

func (l *local) cheapest(options []plan.Strategy) (best plan.Strategy, sorts [2]field.Order) {
	work := l.g.Model.Work(int(l.Partitioning.Tasks), l.Rounds, l.Estimate.Estimate)
	var inputs [2]cost.Input
	for side := range l.Inputs {
		from := l.Inputs[side].From
		everywhere := l.Inputs[side].Ship == plan.Broadcast || from.Partitioning.Scheme == props.Replicated
		inputs[side] = work.Input(from.Estimate.Estimate, from.Rounds, everywhere)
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
		if l.WantsGrouped != 0 && !l.groupsForReader(strategy, needed) {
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

// groupsForReader reports whether a strategy, after its sorts, spares the reader one.
func (l *local) groupsForReader(strategy plan.Strategy, sorts [2]field.Order) bool {
	in := l.have
	for side, order := range sorts {
		if order != nil {
			in[side] = props.Sorted(l.In[side], order)
		}
	}
	return l.Flow.Ordering(strategy, in).Groups(&l.Out, l.g.Table.Cols(l.WantsGrouped), nil)
}

// promising rules out the alternatives to hashing that can never be cheaper.
func (l *local) promising(strategy plan.Strategy) bool {
	switch strategy {
	case plan.Merge, plan.SortedGroup:
		return l.have[0].Known() || l.have[1].Known() || len(l.In[0].Unique) > 0 || l.WantsGrouped != 0 || l.noise != nil
	case plan.NestedLoopBuildLeft, plan.NestedLoopBuildRight:
		return l.Op.Kind == plan.Cross
	case plan.HashGroup:
		// A function that sees whole groups needs every row kept, which a sort does better.
		return l.noise != nil
	default:
		return true
	}
}
