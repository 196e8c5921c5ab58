package physical

import (
	"slices"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

func (r *reader) checkWhole(root document.Value) {
	if c := r.plan.Cluster; c.Workers == 0 || c.Slots == 0 || c.Memory == 0 {
		root.Get("cluster").Fail("", `"cluster" needs "workers", "slots" and "memory"`)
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
		r.need(names.iteration == "" || n.Iteration != nil, n, `names an "iteration" that the plan lacks`)
		r.need(names.of == "" || n.Of != nil, n, `names an "of" that the plan lacks`)
		if n.Kind == plan.Combine && n.Of != nil && n.Of.Combinable {
			r.completeCombine(n)
		}
		if r.dialect == expr.Format1 && n.Kind == plan.Union && n.Partial() {
			n.Fields = withWideSums(n.Fields, n.Inputs[0].From.Fields)
		}
	}
}

// completeCombine derives a combine from its target. Where it reads other fields than that is defined over, Verify says so.
func (r *reader) completeCombine(n *Node) {
	input := n.Inputs[0].From.Fields
	if !input.Equal(n.Of.DefinedOver()[0]) {
		return
	}
	op := n.Of.Combiner(n.ID, input)
	if r.dialect == expr.Format1 {
		n.Fields = withWideSums(n.Fields, op.Fields)
	}
	r.need(op.Fields.Equal(n.Fields) && slices.Equal(op.Keys[0], n.Keys[0]), n, "has other keys or fields than its target gives it")
	n.Operator = op
}

// withWideSums gives the partial sums that format 1 saved as longs or doubles the type that they have now.
func withWideSums(saved, now field.Schema) field.Schema {
	fields := slices.Clone(saved)
	for i := range min(len(saved), len(now)) {
		if was := saved[i].Type; (was == field.Long || was == field.Double) && (now[i].Type == field.Long || now[i].Type == field.HugeInt) {
			fields[i].Type = now[i].Type
		}
	}
	return fields
}
