package rewrite

import (
	"slices"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/props"
)

// dropDistincts removes each distinct whose input is already unique on its keys.
func dropDistincts(p *plan.Program, log *edit.Log) *plan.Program {
	if !has(p, plan.Distinct) {
		return p
	}
	e, usage, facts := edit.NewEditor(p), edit.UsageOf(p), factsOf(p)
	reliedOn := make([]bool, len(p.Nodes))
	for i, n := range p.Nodes {
		if n.Kind != plan.Distinct || usage[i].Pinned || usage[i].FedBack {
			continue
		}
		in := e.Resolve(n.Inputs[0])
		if facts[n.Inputs[0]].UniqueOn(n.Keys[0]) && p.Nodes[in].Parallelism == n.Parallelism {
			e.Redirect(plan.Ref(i), in)
			reliedOn[in] = true
			log.Record(edit.DropDistinct, []string{n.ID, p.Nodes[in].ID}, n.ID, p.Nodes[in].ID)
		}
	}
	// The key may have been stated anywhere upstream.
	for i, n := range slices.Backward(p.Nodes) {
		if !reliedOn[i] {
			continue
		}
		for _, in := range edit.AppendReads(nil, &n) {
			reliedOn[in] = true
		}
		if n.Stats != nil && n.Stats.Unique != nil {
			log.TrustKeys(n.Operator)
		}
	}
	return e.Program()
}

// factsOf derives what is known of each node's rows.
func factsOf(p *plan.Program) []props.Facts {
	facts := make([]props.Facts, len(p.Nodes))
	var inputs []*props.Facts
	for i, n := range p.Nodes {
		inputs = inputs[:0]
		for _, in := range n.Inputs {
			inputs = append(inputs, &facts[in])
		}
		facts[i] = props.Derive(n.Operator, inputs)
	}
	return facts
}
