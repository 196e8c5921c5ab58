package physical

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// The checks here establish the shape that the optimizer gives every plan, and that the rest of Verify and all
// later users take for granted. The reader of saved plans has no rules of its own, so a plan that passes also opens.

// The reader cannot go on after these faults, and so finds them itself.
const (
	wrongInputCount = "has the wrong number of inputs"
	repeatedID      = "has the id of an earlier node"
)

// shape is the scratch state of those checks.
type shape struct {
	checker plan.Checker
	schemas []field.Schema
	ids     map[string]struct{}
	// written holds the sinks' paths, and read says by index whether a node has a reader.
	written map[string]bool
	read    []bool
	heads   map[*Node][]*Node
}

func newShape() shape {
	return shape{ids: map[string]struct{}{}, written: map[string]bool{}, heads: map[*Node][]*Node{}}
}

func (s *shape) reset() {
	clear(s.schemas[:cap(s.schemas)])
	clear(s.ids)
	clear(s.written)
	clear(s.heads)
}

// checkShape runs each check on all nodes before the next, which relies on it.
func (v *verifier) checkShape(p *OptimizedPlan) {
	v.read = slices.Grow(v.read[:0], len(p.Nodes))[:len(p.Nodes)]
	clear(v.read)
	for i, n := range p.Nodes {
		if !v.need(n.Index == i, n, "does not stand at its index") || !v.checkLinks(p, n) {
			return
		}
	}
	for _, check := range [...]func(*verifier, *Node){(*verifier).checkNode, (*verifier).checkPlace} {
		for _, n := range p.Nodes {
			check(v, n)
			if v.fault != nil {
				return
			}
		}
	}
}

// checkLinks checks that a node points only at nodes of the plan, on the proper side of it.
func (v *verifier) checkLinks(p *OptimizedPlan, n *Node) bool {
	within := func(other *Node, from, to int) bool {
		return other != nil && from <= other.Index && other.Index < to && p.Nodes[other.Index] == other
	}
	ids := len(v.ids)
	v.ids[n.ID] = struct{}{}
	v.need(len(v.ids) > ids, n, repeatedID)
	v.need(n.ID != "", n, "has no id")
	v.need(n.Kind.Known(), n, "is of no known kind")
	v.need(n.Kind.Descriptor().Takes(len(n.Inputs)), n, wrongInputCount)
	for c := range n.Channels() {
		for _, from := range [...]*Node{c.From, c.Boundaries} {
			if (from != nil || c.From == nil) && v.need(within(from, 0, n.Index), n, "reads what is not an earlier node") {
				v.read[from.Index] = true
			}
		}
	}
	if n.Iteration != nil || n.Dynamic || n.Kind.Head() {
		v.need(within(n.Iteration, n.Index+1, len(p.Nodes)) && n.Iteration.Kind.Iterates(), n, `needs an "iteration" that follows it`)
	}
	if n.Kind == plan.Combine {
		v.need(within(n.Of, n.Index+1, len(p.Nodes)) && n.Of.Combinable, n, `needs an "of" that follows it and is combinable`)
	} else {
		v.need(n.Of == nil, n, `takes no "of"`)
	}
	return v.fault == nil
}

// checkNode checks a node against its inputs.
func (v *verifier) checkNode(n *Node) {
	if !v.checkDefinition(n) {
		return
	}
	for c := range n.Channels() {
		v.checkChannel(n, c)
	}
	for i := range n.Broadcast {
		v.need(n.Broadcast[i].Name != "" && (i == 0 || n.Broadcast[i-1].Name < n.Broadcast[i].Name), n, "needs its side inputs named, in order")
	}
	v.need(len(n.Broadcast) == 0 || n.Opaque(), n, "has side inputs, but no function")
	v.need(!n.Cached || n.Strategy.HashJoins(), n, "has no hash table to keep")
	v.need(1 <= n.Parallelism && n.Parallelism <= plan.MaxParallelism, n, "has too few or too many tasks")
	v.need(0 <= n.Memory && n.Memory <= 1, n, "has a share of memory that is not between 0 and 1")
	f := n.Feedback
	if n.Kind.Iterates() {
		delta := n.Kind == plan.DeltaIteration
		v.need(f != nil && f.Next != nil && (f.Delta != nil) == delta && (f.UntilEmpty == nil || !delta), n, "does not have the feedback channels of its kind")
	} else {
		v.need(f == nil, n, "has feedback, but is no iteration")
	}
	v.checkComparators(n)
}

// checkDefinition checks that the node's operator could have been made over its inputs' fields.
func (v *verifier) checkDefinition(n *Node) bool {
	switch n.Kind {
	case plan.Sample:
		return v.need(len(n.Keys[0]) > 0, n, "needs keys")
	case plan.Boundaries, plan.PartialSolution, plan.Workset:
		return v.need(len(n.Keys[0]) == 0, n, "takes no keys")
	case plan.SolutionSet:
		return true
	case plan.Combine:
		v.schemas = n.Of.definedOver(v.schemas)
		return v.need(!n.Inputs[0].From.Partial(), n, "combines rows twice") &&
			v.need(n.Of.Inputs[0].From.Partial() && n.Inputs[0].From.Fields.Equal(v.schemas[0]), n, "does not read the fields that its target is defined over")
	}
	v.schemas = n.definedOver(v.schemas)
	if err := v.checker.Check(n.Operator, v.schemas); err != nil {
		return v.need(false, n, strings.TrimPrefix(err.Error(), (&Fault{Node: n}).Error()))
	}
	return true
}

func (v *verifier) checkChannel(n *Node, c *Channel) {
	from := c.From
	lacking := func(key field.SortKey) bool { return key.Col < 0 || int(key.Col) >= len(from.Fields) }
	if !v.need(!slices.ContainsFunc(c.Keys, lacking) && !slices.ContainsFunc(c.Order, lacking), n, "has a channel with a key that its input lacks") {
		return
	}
	v.need(from.Kind != plan.Sink && from.Kind != plan.Boundaries, n, "reads a node that has no rows to give")
	v.need((from.Kind == plan.Sample) == (n.Kind == plan.Boundaries), n, "breaks the rule that boundaries, and nothing else, read samples")
	v.need(n.Kind != plan.Boundaries || len(from.Fields) == len(n.Fields), n, "has other fields than its sample")
	v.need(c.Ship != 0, n, "has a channel without a ship strategy")
	v.need(c.Ship.Keyed() == (len(c.Keys) > 0), n, "has a channel whose keys do not suit its ship strategy")
	v.need((c.Ship == plan.Custom) == (c.Partitioner != ""), n, "has a channel whose partitioner does not suit its ship strategy")
	v.need((c.Local != NoLocal) == (len(c.Order) > 0), n, "has a channel with only one of a local step and an order")
	if b := c.Boundaries; v.need((c.Ship == plan.Range) == (b != nil), n, "has a channel whose boundaries do not suit its ship strategy") && b != nil {
		v.need(b.Kind == plan.Boundaries && slices.EqualFunc(c.Keys, b.Fields, func(key field.SortKey, f field.Field) bool {
			return from.Fields[key.Col].Type.Joins(f.Type)
		}), n, "has a range channel whose boundaries are not those of its keys")
	}
	isInput := len(n.Inputs) > 0 && (c == &n.Inputs[0] || c == &n.Inputs[len(n.Inputs)-1])
	if from.Kind == plan.SolutionSet {
		v.need(isInput && probes(n, c), n, "reads the solution set, but does not probe it by its keys")
	}
	if n.Kind != plan.Union && from.Partial() {
		v.need(isInput, n, "reads rows that a combiner has not finished")
	}
}

func probes(n *Node, c *Channel) bool {
	if n.Kind != plan.Join && n.Kind != plan.CoGroup {
		return false
	}
	side := plan.Left
	if c == &n.Inputs[plan.Right] {
		side = plan.Right
	}
	return n.Inputs[1-side].From.Kind != plan.SolutionSet && (n.Kind == plan.CoGroup || !n.JoinType.Preserves(side)) &&
		len(c.From.Keys[0]) > 0 && field.SameCols(n.Keys[side], c.From.Keys[0])
}

func (v *verifier) checkComparators(n *Node) {
	if len(n.Comparators) == 0 || !v.need(len(n.Comparators) == len(n.Inputs), n, "needs a list of comparators for each input") {
		return
	}
	for side, list := range n.Comparators {
		fields := n.Inputs[side].From.Fields
		misfits := func(c Comparator) bool {
			return c.Position < 0 || int(c.Position) >= len(fields) || fields[c.Position].Type != c.Type
		}
		v.need(!slices.ContainsFunc(list, misfits), n, "has a comparator that fits no field of its input")
	}
}

// checkPlace checks a node against the sinks and the loops of the whole plan.
func (v *verifier) checkPlace(n *Node) {
	if n.Kind == plan.Sink {
		path := filepath.Clean(n.File.Path)
		v.need(!v.written[path], n, "writes the file of an earlier sink")
		v.written[path] = true
	} else {
		v.need(v.read[n.Index] || n.Kind.Head(), n, "reaches no sink")
	}
	depth := 0
	for loop := n.Iteration; loop != nil && depth <= plan.MaxNesting; loop = loop.Iteration {
		depth++
	}
	if !v.need(depth <= plan.MaxNesting, n, "lies in too many iterations") {
		return
	}
	v.need(!n.Dynamic || n.Kind != plan.Source && n.Kind != plan.Sink, n, "cannot run in every round")
	v.checkReach(n)
	if n.Kind.Head() {
		v.heads[n.Iteration] = append(v.heads[n.Iteration], n)
	} else if n.Kind.Iterates() {
		v.checkHeads(n, v.heads[n])
	}
}

// checkReach checks that a node reads only from the loops that it is in.
func (v *verifier) checkReach(n *Node) {
	for c := range n.Channels() {
		scope := n.Follows()
		if f := n.Feedback; f != nil && (c == f.Next || c == f.Delta || c == f.UntilEmpty) {
			scope = n
		}
		for _, from := range [...]*Node{c.From, c.Boundaries} {
			loop := scope
			for from != nil && loop != nil && loop != from.Follows() {
				loop = loop.Follows()
			}
			v.need(from == nil || loop == from.Follows(), n, "reads from the rounds of an iteration that it is not in")
		}
	}
}

// checkHeads checks that an iteration has a head for each input, with the fields that come back to it.
func (v *verifier) checkHeads(n *Node, heads []*Node) {
	kinds, fed := []plan.Kind{plan.PartialSolution}, []*Channel{n.Feedback.Next}
	if n.Kind == plan.DeltaIteration {
		kinds, fed = []plan.Kind{plan.SolutionSet, plan.Workset}, []*Channel{n.Feedback.Delta, n.Feedback.Next}
	}
	for i, kind := range kinds {
		at := slices.IndexFunc(heads, func(head *Node) bool { return head.Kind == kind })
		if !v.need(at >= 0 && len(heads) == len(kinds), n, "does not have the heads of its kind") {
			return
		}
		head, initial := heads[at], n.Inputs[i].From
		v.need(head.Dynamic && initial.Index < head.Index, head, "must be dynamic, and follow its initial input")
		v.need(head.Fields.Equal(initial.Fields), head, "has other fields than its initial input")
		v.need(kind != plan.SolutionSet || slices.Equal(head.Keys[0], n.Keys[0]), head, "has other keys than its iteration")
		v.need(head.Fields.Matches(fed[i].From.Fields), n, "feeds other fields back than its head has")
	}
}
