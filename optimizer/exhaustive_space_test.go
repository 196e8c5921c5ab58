package optimizer_test

import (
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// newExhaustive makes each operator's node, with all that does not depend on how rows are shipped.
func newExhaustive(program *plan.Program, bound float64) *exhaustive {
	e := &exhaustive{program: program, bound: bound, made: make([]*physical.Node, len(program.Nodes))}
	for ref, n := range program.Nodes {
		e.made[ref] = &physical.Node{Operator: n.Operator, Parallelism: n.Parallelism, Dynamic: n.Kind.Head()}
	}
	estimates := make([]cost.Estimate, len(program.Nodes))
	for ref, n := range program.Nodes {
		var inputs []*cost.Estimate
		for _, from := range e.sizedBy(plan.Ref(ref)) {
			inputs = append(inputs, &estimates[from])
		}
		estimates[ref] = cost.Of(n.Operator, inputs)
		few := make([]bool, len(n.Fields))
		for col := range few {
			distinct := estimates[ref].Distinct([]field.Col{field.Col(col)})
			few[col] = distinct.Known && distinct.Value < float64(program.Cluster.Workers*program.Cluster.Slots)
		}
		e.few = append(e.few, few)
		e.made[ref].Estimate = estimates[ref].Estimate
		e.define(e.made[ref], n)
	}
	return e
}

func (e *exhaustive) sizedBy(ref plan.Ref) []plan.Ref {
	switch n := e.program.Nodes[ref]; {
	case n.Kind == plan.BulkIteration:
		return []plan.Ref{n.Loop.Next}
	case n.Kind == plan.DeltaIteration:
		return n.Inputs[:1]
	case n.Kind.Head():
		return e.program.Nodes[n.Within].Inputs[initialOf(n.Kind):][:1]
	default:
		return n.Inputs
	}
}

// initialOf is the input of its iteration that a head starts from.
func initialOf(head plan.Kind) int {
	if head == plan.Workset {
		return 1
	}
	return 0
}

func (e *exhaustive) define(made *physical.Node, n plan.Node) {
	probes := false
	for _, from := range n.Inputs {
		made.Dynamic = made.Dynamic || e.made[from].Dynamic
		probes = probes || e.made[from].Kind == plan.SolutionSet
	}
	for _, side := range n.Broadcast {
		made.Dynamic = made.Dynamic || e.made[side.From].Dynamic
	}
	if n.Within != plan.NoRef {
		made.Iteration = e.made[n.Within]
	}
	made.Strategy = n.Strategies(probes)[0]
	if n.Hints != nil && n.Hints.Strategy != 0 {
		made.Strategy = n.Hints.Strategy
	}
	made.Inputs = make([]physical.Channel, len(n.Inputs))
}

// parallelisms lists the numbers of tasks that the format allows an operator.
func (e *exhaustive) parallelisms(ref plan.Ref) []int {
	n := e.program.Nodes[ref]
	if n.Gathers() {
		return []int{1}
	}
	for at := n; !at.OwnParallelism && (at.Kind == plan.Map || at.Kind == plan.Filter || at.Kind == plan.Sink); {
		if e.made[at.Inputs[0]].Parallelism > 1 {
			break
		}
		at = e.program.Nodes[at.Inputs[0]]
		if at.Gathers() {
			return slices.Compact([]int{1, n.Parallelism})
		}
	}
	return []int{n.Parallelism}
}

// slot is a channel whose ship strategy is to be chosen.
type slot struct {
	*physical.Channel
	reader *physical.Node
	from   plan.Ref
	// keys are those that the reader groups or joins this input by.
	keys []field.Col
}

// channel is stored, so that no plan deadlocks, and cached where it enters a loop.
func channel(from *physical.Node, dynamic bool) physical.Channel {
	c := physical.Channel{From: from}
	if from.Kind != plan.SolutionSet {
		c.Exchange = physical.Batch
	}
	if dynamic && !from.Dynamic {
		c.Temp = physical.Cache
	}
	return c
}

// place appends an operator's nodes to the plan. It returns the channels to choose, and what its side inputs ship.
func (e *exhaustive) place(ref plan.Ref, combine bool) (slots []slot, shipped float64) {
	n, made := e.program.Nodes[ref], e.made[ref]
	open := func(c *physical.Channel, reader *physical.Node, from plan.Ref, dynamic bool) *physical.Channel {
		*c = channel(e.made[from], dynamic)
		slots = append(slots, slot{Channel: c, reader: reader, from: from})
		return c
	}
	switch {
	case n.Kind.Head():
		open(&made.Iteration.Inputs[initialOf(n.Kind)], made.Iteration, e.sizedBy(ref)[0], false)
	case n.Loop != nil:
		feedback := func(from plan.Ref) *physical.Channel {
			if from == plan.NoRef {
				return nil
			}
			return open(new(physical.Channel), made, from, true)
		}
		made.Feedback = &physical.Feedback{Next: feedback(n.Loop.Next), Delta: feedback(n.Loop.Delta), UntilEmpty: feedback(n.Loop.UntilEmpty)}
	default:
		for side, from := range n.Inputs {
			if c := open(&made.Inputs[side], made, from, made.Dynamic); n.Kind != plan.Union && c.From.Kind != plan.SolutionSet {
				slots[side].keys = n.Keys[side]
				c.Local, c.Order = physical.Sort, append(field.Ascending(n.Keys[side]), n.SortBy[side]...)
			}
		}
	}
	if combine {
		from := made.Inputs[0].From
		combiner := &physical.Node{
			Operator: n.Combiner(n.ID+".combine", from.Fields), Of: made, Parallelism: from.Parallelism,
			Dynamic: made.Dynamic, Iteration: made.Iteration, Inputs: []physical.Channel{channel(from, made.Dynamic)},
			Estimate: cost.Combined(n.Operator, from.Estimate, made.Estimate, from.Parallelism),
		}
		combiner.Strategy, combiner.Inputs[0].Ship = combiner.Strategies(false)[0], plan.Forward
		made.Inputs[0].From, made.Inputs[0].Temp = combiner, physical.NoTemp
		shipped += e.add(combiner, n.Broadcast)
	}
	return slots, shipped + e.add(made, n.Broadcast)
}

func (e *exhaustive) add(n *physical.Node, sides []plan.SideInput) (shipped float64) {
	n.Index, n.Broadcast = len(e.plan.Nodes), nil
	e.plan.Nodes = append(e.plan.Nodes, n)
	for _, side := range sides {
		c := channel(e.made[side.From], n.Dynamic)
		c.Ship = plan.Broadcast
		if n.Parallelism == 1 && c.From.Parallelism == 1 {
			c.Ship = plan.Forward
		}
		n.Broadcast, shipped = append(n.Broadcast, c), shipped+cost.ModelFor(e.program.Cluster).Channel(&c, n)
	}
	return shipped
}

// candidates lists how a channel may ship, within the two limits. Of the second it keeps well clear: where a
// column has few values, it is shuffled on only with all of the reader's keys, and then always.
func (e *exhaustive) candidates(s slot) (candidates []physical.Channel) {
	if name := s.reader.Partitioner; name != "" && len(s.keys) > 0 {
		// An operator that names a partitioner gets its rows by it, even where a broadcast would be valid.
		return []physical.Channel{{Ship: plan.Custom, Keys: field.Ascending(s.keys), Partitioner: name}}
	}
	fewGroups := s.reader.Combinable && s.reader.Estimate.Rows < float64(s.reader.Parallelism)
	few := func(col field.Col) bool { return fewGroups || e.few[s.from][col] }
	hinted := s.reader.Hints != nil && s.reader.Hints.Ship != [2]plan.Ship{}
	if !slices.ContainsFunc(s.keys, few) || s.reader.Parallelism == 1 {
		candidates = append(candidates, physical.Channel{Ship: plan.Forward}, physical.Channel{Ship: plan.Rebalance})
	}
	if s.reader.Kind.Pairs() && s.From.Estimate.Bytes <= e.program.Cluster.SlotMemory() {
		candidates = append(candidates, physical.Channel{Ship: plan.Broadcast})
	}
	var longs []field.Col
	for col, f := range s.From.Fields {
		if f.Type == field.Long {
			longs = append(longs, field.Col(col))
		}
	}
	for _, keys := range arrangements(nil, longs) {
		if slices.Equal(keys, s.keys) || (!hinted && !slices.ContainsFunc(slices.Concat(keys, s.keys), few)) {
			candidates = append(candidates, e.keyedCandidates(s.reader, keys)...)
		}
	}
	return candidates
}

// keyedCandidates lists the shuffles on some keys: by hash, and by the functions and directions that the program names.
// A join gets ranges only by a hint, since a sample of one side says nothing of the other, and a loop never.
func (e *exhaustive) keyedCandidates(reader *physical.Node, keys []field.Col) []physical.Channel {
	candidates := []physical.Channel{{Ship: plan.Hash, Keys: field.Ascending(keys)}}
	for _, n := range e.program.Nodes {
		candidate := physical.Channel{Ship: plan.Custom, Keys: field.Ascending(keys), Partitioner: n.Partitioner}
		if ranges := n.Kind == plan.Sort || n.Method == plan.Range; ranges && len(n.SortBy[0]) == len(keys) && !reader.Kind.Pairs() && !reader.Kind.Iterates() {
			candidate.Ship, candidate.Boundaries = plan.Range, e.made[0] // Any node may stand in for them.
			for i, key := range n.SortBy[0] {
				candidate.Keys[i].Desc = key.Desc
			}
		} else if n.Hints != nil && n.Hints.Ship[0] == plan.Range && n.Operator == reader.Operator {
			candidate.Ship, candidate.Boundaries = plan.Range, e.made[0]
		} else if n.Partitioner == "" || len(keys) != len(partitionedBy(n.Operator)) {
			continue
		}
		candidates = append(candidates, candidate)
	}
	return candidates
}

func partitionedBy(op *plan.Operator) []field.Col {
	if op.Layout != nil {
		return op.Layout.PartitionedBy
	}
	return op.Keys[0]
}

// arrangements lists every way to go on from a list with some of the other columns, in any order.
func arrangements(start, columns []field.Col) (lists [][]field.Col) {
	for _, col := range columns {
		if !slices.Contains(start, col) {
			list := append(slices.Clone(start), col)
			lists = append(append(lists, list), arrangements(list, columns)...)
		}
	}
	return lists
}
