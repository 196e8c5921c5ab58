package advice

import (
	"slices"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// variants compiles a program with some of its operators replaced.
type variants struct {
	*plan.Program
	options []optimizer.Option
	refs    map[string]plan.Ref
}

func newVariants(program *plan.Program, rewrites bool) *variants {
	v := &variants{Program: program, refs: make(map[string]plan.Ref, len(program.Nodes))}
	for i, n := range program.Nodes {
		v.refs[n.ID] = plan.Ref(i)
	}
	if !rewrites {
		v.options = append(v.options, optimizer.WithoutRewrites())
	}
	return v
}

// find returns the operator with an id, or nil.
func (v *variants) find(id string) *plan.Node {
	if ref, ok := v.refs[id]; ok {
		return &v.Nodes[ref]
	}
	return nil
}

// compile replaces operators by those with the same ids.
func (v *variants) compile(replacements ...*plan.Operator) (*physical.OptimizedPlan, error) {
	changed := *v.Program
	changed.Nodes = slices.Clone(changed.Nodes)
	for _, op := range replacements {
		changed.Nodes[v.refs[op.ID]].Operator = op
	}
	return optimizer.Compile(&changed, v.options...)
}

func withStats(op *plan.Operator, set func(*plan.Stats)) *plan.Operator {
	changed, stats := *op, plan.Stats{}
	if op.Stats != nil {
		stats = *op.Stats
	}
	set(&stats)
	changed.Stats = &stats
	return &changed
}
