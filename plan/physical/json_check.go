package physical

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// The checks here establish the shape that the optimizer gives every plan, and that Verify and all
// later users take for granted.

func (r *reader) checkInputCount(n *Node) bool {
	d, count := n.Kind.Descriptor(), len(n.Inputs)
	return d.MinInputs <= count && count <= d.MaxInputs || r.need(false, n, fmt.Sprintf("cannot have %d inputs", count))
}

// checkNode checks what needs no later node.
func (r *reader) checkNode(n *Node) {
	for c := range n.Channels() {
		r.checkChannel(n, c)
	}
	for i := range n.Broadcast {
		r.need(n.Broadcast[i].Name != "" && (i == 0 || n.Broadcast[i-1].Name < n.Broadcast[i].Name), n, "needs its side inputs named, in order")
	}
	r.need(len(n.Broadcast) == 0 || n.Opaque() || n.Kind == plan.Combine, n, "has side inputs, but no function")
	r.need(!n.Cached || n.Strategy.HashJoins(), n, "has no hash table to keep")
	if f := n.Feedback; n.Kind.Iterates() {
		delta := n.Kind == plan.DeltaIteration
		r.need(f != nil && f.Next != nil && (f.Delta != nil) == delta && (f.UntilEmpty == nil || !delta), n, "does not have the feedback channels of its kind")
	} else {
		r.need(f == nil, n, "has feedback, but is no iteration")
	}
	r.checkComparators(n)
	switch n.Kind {
	case plan.Sample:
		r.need(len(n.Keys[0]) > 0, n, "needs keys")
	case plan.Boundaries, plan.PartialSolution, plan.Workset:
		r.need(len(n.Keys[0]) == 0, n, "takes no keys")
	case plan.Combine:
		r.need(!n.Inputs[0].From.Partial(), n, "combines rows twice")
	}
}

func (r *reader) checkChannel(n *Node, c *Channel) {
	from := c.From
	r.need(from.Kind != plan.Sink && from.Kind != plan.Boundaries, n, "reads a node that has no rows to give")
	r.need((from.Kind == plan.Sample) == (n.Kind == plan.Boundaries), n, "breaks the rule that boundaries, and nothing else, read samples")
	r.need(n.Kind != plan.Boundaries || len(from.Fields) == len(n.Fields), n, "has other fields than its sample")
	r.need(c.Ship.Keyed() == (len(c.Keys) > 0), n, "has a channel whose keys do not suit its ship strategy")
	r.need((c.Ship == plan.Custom) == (c.Partitioner != ""), n, "has a channel whose partitioner does not suit its ship strategy")
	r.need((c.Local != NoLocal) == (len(c.Order) > 0), n, "has a channel with only one of a local step and an order")
	if b := c.Boundaries; r.need((c.Ship == plan.Range) == (b != nil), n, "has a channel whose boundaries do not suit its ship strategy") && b != nil {
		r.need(b.Kind == plan.Boundaries && slices.EqualFunc(c.Keys, b.Fields, func(key field.SortKey, f field.Field) bool {
			return from.Fields[key.Col].Type.Joins(f.Type)
		}), n, "has a range channel whose boundaries are not those of its keys")
	}
	isInput := len(n.Inputs) > 0 && (c == &n.Inputs[0] || c == &n.Inputs[len(n.Inputs)-1])
	if from.Kind == plan.SolutionSet {
		r.need(isInput && r.probes(n, c), n, "reads the solution set, but does not probe it by its keys")
	}
	if from.Kind == plan.Combine || from.Kind == plan.Union && n.Kind != plan.Union && from.Partial() {
		r.need(isInput || n.Kind == plan.Union, n, "reads rows that a combiner has not finished")
	}
}

func (r *reader) probes(n *Node, c *Channel) bool {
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

func (r *reader) checkComparators(n *Node) {
	if len(n.Comparators) == 0 || !r.need(len(n.Comparators) == len(n.Inputs), n, "needs a list of comparators for each input") {
		return
	}
	for side, list := range n.Comparators {
		fields := n.Inputs[side].From.Fields
		r.need(!slices.ContainsFunc(list, func(c Comparator) bool { return int(c.Position) >= len(fields) || fields[c.Position].Type != c.Type }),
			n, "has a comparator that fits no field of its input")
	}
}

func (r *reader) checkWhole(root document.Value) {
	if c := r.plan.Cluster; c.Workers == 0 || c.Slots == 0 || c.Memory == 0 {
		root.Get("cluster").Fail("", `"cluster" needs "workers", "slots" and "memory"`)
	}
	written := map[string]bool{}
	for _, n := range r.plan.Nodes {
		if n.Kind == plan.Sink {
			path := filepath.Clean(n.File.Path)
			r.need(!written[path], n, "writes the file of an earlier sink")
			written[path] = true
		} else {
			r.need(r.pending[n.Index].read || n.Kind.Head(), n, "reaches no sink")
		}
	}
	if len(r.plan.Nodes) == 0 {
		root.Get("nodes").Or(root).Fail("", `the plan needs a list of "nodes"`)
	}
}

// link points each node to the later ones that it names, and completes the combines.
func (r *reader) link(document.Value) {
	for _, n := range r.plan.Nodes {
		names := r.pending[n.Index]
		n.Iteration, n.Of = r.ids[names.iteration], r.ids[names.of]
		if names.iteration != "" || n.Dynamic || n.Kind.Head() {
			r.need(n.Iteration != nil && n.Iteration.Kind.Iterates() && n.Iteration.Index > n.Index, n, `needs an "iteration" that follows it`)
		}
		if n.Kind != plan.Combine {
			r.need(names.of == "", n, `takes no "of"`)
		} else if r.need(n.Of != nil && n.Of.Combinable && n.Of.Index > n.Index, n, `needs an "of" that follows it and is combinable`) {
			r.completeCombine(n)
		}
		if r.dialect == expr.Format1 && n.Kind == plan.Union && n.Partial() {
			n.Fields = withWideSums(n.Fields, n.Inputs[0].From.Fields)
		}
	}
}

func (r *reader) completeCombine(n *Node) {
	input := n.Inputs[0].From.Fields
	if r.need(n.Of.Inputs[0].From.Partial() && input.Equal(n.Of.DefinedOver()[0]), n, "does not read the fields that its target is defined over") {
		op := n.Of.Combiner(n.ID, input)
		if r.dialect == expr.Format1 {
			n.Fields = withWideSums(n.Fields, op.Fields)
		}
		r.need(op.Fields.Equal(n.Fields) && slices.Equal(op.Keys[0], n.Keys[0]), n, "has other keys or fields than its target gives it")
		n.Operator = op
	}
}

// withWideSums gives the partial sums that format 1 saved as longs the type that they have now.
func withWideSums(saved, now field.Schema) field.Schema {
	fields := slices.Clone(saved)
	for i := range min(len(saved), len(now)) {
		if saved[i].Type == field.Long && now[i].Type == field.HugeInt {
			fields[i].Type = field.HugeInt
		}
	}
	return fields
}

func (r *reader) checkLoops(document.Value) {
	heads := map[*Node][]*Node{}
	for _, n := range r.plan.Nodes {
		depth := 0
		for loop := n.Iteration; loop != nil && depth <= plan.MaxNesting; loop = loop.Iteration {
			depth++
		}
		if !r.need(depth <= plan.MaxNesting, n, "lies in too many iterations") {
			return
		}
		r.need(!n.Dynamic || n.Kind != plan.Source && n.Kind != plan.Sink, n, "cannot run in every round")
		r.checkReach(n)
		if n.Kind.Head() {
			heads[n.Iteration] = append(heads[n.Iteration], n)
		} else if n.Kind.Iterates() {
			r.checkHeads(n, heads[n])
		}
	}
}

// checkReach checks that a node reads only from the loops that it is in.
func (r *reader) checkReach(n *Node) {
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
			r.need(from == nil || loop == from.Follows(), n, "reads from the rounds of an iteration that it is not in")
		}
	}
}

// checkHeads checks that an iteration has a head for each input, with the fields that come back to it.
func (r *reader) checkHeads(n *Node, heads []*Node) {
	kinds, fed := []plan.Kind{plan.PartialSolution}, []*Channel{n.Feedback.Next}
	if n.Kind == plan.DeltaIteration {
		kinds, fed = []plan.Kind{plan.SolutionSet, plan.Workset}, []*Channel{n.Feedback.Delta, n.Feedback.Next}
	}
	for i, kind := range kinds {
		at := slices.IndexFunc(heads, func(head *Node) bool { return head.Kind == kind })
		if !r.need(at >= 0 && len(heads) == len(kinds), n, "does not have the heads of its kind") {
			return
		}
		head, initial := heads[at], n.Inputs[i].From
		r.need(head.Dynamic && initial.Index < head.Index, head, "must be dynamic, and follow its initial input")
		r.need(head.Fields.Equal(initial.Fields), head, "has other fields than its initial input")
		r.need(kind != plan.SolutionSet || slices.Equal(head.Keys[0], n.Keys[0]), head, "has other keys than its iteration")
		r.need(head.Fields.Matches(fed[i].From.Fields), n, "feeds other fields back than its head has")
	}
}
