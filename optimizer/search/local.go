package search

import (
	"fmt"
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/optimizer/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

// Local gives each node its cheapest strategy for the orders that reach it, and the sorts which that needs.
func (s *Search) Local(g *dag.Graph) error {
	var errors diag.List
	s.findInterestingOrders()
	for _, n := range g.Nodes {
		l := local{Search: s, Node: n}
		for side := range n.Inputs {
			if edge := &n.Inputs[side]; edge.Ship == plan.Forward && !edge.Combine {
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

type local struct {
	*Search
	*dag.Node
	have [2]props.Ordering
}

func (l *local) wrongStrategy(options []plan.Strategy) diag.Message {
	return diag.Message{
		File: l.g.Program.File, Span: l.Hints().StrategyAt,
		Text: fmt.Sprintf("%s %q cannot honour `strategy: %s`: it can only run as one of %v", l.Op.Kind, l.Op.ID, l.Hints().Strategy, options),
	}
}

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
		l.Node.Ordering = l.Flow.Ordering(l.Strategy, l.have)
	}
}

func (l *local) cheapest(options []plan.Strategy) (best plan.Strategy, sorts [2]field.Order) {
	work := cost.Work{
		Tasks: float64(l.Partitioning.Tasks), Rounds: l.Rounds, SlotMemory: l.g.Program.Cluster.SlotMemory(), OutBytes: l.Estimate.Bytes,
	}
	var inputs [2]cost.Input
	for side := range l.Inputs {
		from := l.Inputs[side].From
		everywhere := l.Inputs[side].Ship == plan.Broadcast || from.Partitioning.Scheme == props.Replicated
		inputs[side] = cost.InputOf(from.Estimate.Estimate, from.Rounds, everywhere, work.Tasks)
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
			price = price.Plus(work.Sort(cost.InputOf(l.Estimate.Estimate, l.Rounds, false, work.Tasks)))
		}
		if l.Noise != nil {
			price = physical.Cost{CPU: l.Noise.Float64()}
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
	return l.Flow.Ordering(strategy, in).Groups(&l.Out, l.table.Cols(l.WantsGrouped), nil)
}

// promising rules out the alternatives to hashing that can never be cheaper.
func (l *local) promising(strategy plan.Strategy) bool {
	switch strategy {
	case plan.Merge, plan.SortedGroup:
		return l.have[0].Known() || l.have[1].Known() || len(l.In[0].Unique) > 0 || l.WantsGrouped != 0 || l.Noise != nil
	case plan.NestedLoopBuildLeft, plan.NestedLoopBuildRight:
		return l.Op.Kind == plan.Cross
	case plan.HashGroup:
		// A function that sees whole groups needs every row kept, which a sort does better.
		return l.Noise != nil
	default:
		return true
	}
}

// sorts returns the order that each input must be sorted into for a strategy, or nil where it is so already.
func (l *local) sorts(strategy plan.Strategy) (sorts [2]field.Order) {
	switch op := l.Op; {
	case strategy == plan.Merge:
		return l.mergeSorts()
	case strategy == plan.SortedGroup:
		sorts[0] = l.groupSort(0)
	case strategy == plan.ProbeSolutionSet && op.Kind == plan.CoGroup:
		solution, _ := l.SolutionSide()
		sorts[1-solution] = l.groupSort(1 - solution)
	case l.Sorted != nil && l.Inputs[0].Ship != plan.Forward:
		sorts[0] = l.Sorted.Order
	case len(op.SortBy[0]) > 0 && op.Kind != plan.Partition && l.Role != dag.Pair:
		if !l.have[0].SortedBy(l.In[0], op.SortBy[0], 0) {
			sorts[0] = op.SortBy[0]
		}
	}
	return sorts
}

func (l *local) groupSort(side int) field.Order {
	if l.have[side].Groups(l.In[side], l.Op.Keys[side], l.Op.SortBy[side]) {
		return nil
	}
	var buffer [8]field.SortKey
	return l.order(side, l.placesForReaders(side, buffer[:0]))
}

// mergeSorts follows the order of a side that is sorted on its keys already, the larger if both are.
func (l *local) mergeSorts() (sorts [2]field.Order) {
	if l.SortedAlike(l.have) {
		return sorts
	}
	larger := plan.Left
	if l.Inputs[plan.Right].From.Shipped() > l.Inputs[plan.Left].From.Shipped() {
		larger = plan.Right
	}
	var buffer [8]field.SortKey
	for _, side := range [...]int{larger, 1 - larger} {
		if places := l.placesAtHand(side, buffer[:0]); places != nil {
			sorts[1-side] = l.order(1-side, places)
			return sorts
		}
	}
	places := l.placesForReaders(plan.Left, buffer[:0])
	return [2]field.Order{l.order(plan.Left, places), l.order(plan.Right, places)}
}

// A list of places is an order whose columns are positions among the node's keys.
type places = []field.SortKey

// placesAtHand returns the order in which a side has its keys, or nil if it is not sorted for a merge.
func (l *local) placesAtHand(side int, found places) places {
	keys, have := l.Op.Keys[side], l.have[side]
	if !have.SortedBy(l.In[side], l.Op.SortBy[side], len(keys)) {
		return nil
	}
	for _, key := range have.Order[:len(keys)] {
		if found = l.appendPlace(found, side, key); len(found) == 0 || found[len(found)-1].Col == field.None {
			return nil
		}
	}
	return found
}

// appendPlace appends the first unused key that is in a class, or None.
func (l *local) appendPlace(found places, side int, class field.SortKey) places {
	for i, key := range l.Op.Keys[side] {
		used := slices.ContainsFunc(found, func(place field.SortKey) bool { return int(place.Col) == i })
		if l.In[side].Class(key) == class.Col && !used {
			return append(found, field.SortKey{Col: field.Col(i), Desc: class.Desc})
		}
	}
	return append(found, field.SortKey{Col: field.None})
}

// placesForReaders puts first the keys that a reader groups on, so that one sort serves both.
func (l *local) placesForReaders(side int, found places) places {
	keys := l.Op.Keys[side]
	for _, class := range l.table.Cols(l.WantsGrouped) {
		found = l.appendPlace(found, side, field.SortKey{Col: l.Up(side, class)})
	}
	found = slices.DeleteFunc(found, func(place field.SortKey) bool { return place.Col == field.None })
	wanted := len(found)
	for i := range keys {
		if !slices.ContainsFunc(found[:wanted], func(place field.SortKey) bool { return int(place.Col) == i }) {
			found = append(found, field.SortKey{Col: field.Col(i)})
		}
	}
	return found
}

// order spells out a list of places for one side, followed by its order within groups.
func (l *local) order(side int, keys places) field.Order {
	order := make(field.Order, 0, len(keys)+len(l.Op.SortBy[side]))
	for _, place := range keys {
		order = append(order, field.SortKey{Col: l.Op.Keys[side][place.Col], Desc: place.Desc})
	}
	return append(order, l.Op.SortBy[side]...)
}
