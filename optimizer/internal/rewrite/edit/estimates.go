package edit

import (
	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
)

// Estimates returns the estimate of each of a program's nodes. The memo may be nil.
func Estimates(p *plan.Program, memo cost.Memo) []cost.Estimate {
	estimates := make([]cost.Estimate, len(p.Nodes))
	var inputs []*cost.Estimate
	for i := range p.Nodes {
		inputs = inputs[:0]
		for _, in := range SizedBy(p, &p.Nodes[i]) {
			inputs = append(inputs, &estimates[in])
		}
		estimates[i] = memo.Of(p.Nodes[i].Operator, inputs)
	}
	return estimates
}

// SizedBy returns the nodes whose estimates a node's follows from.
func SizedBy(p *plan.Program, n *plan.Node) []plan.Ref {
	switch n.Kind {
	case plan.Workset:
		return p.Nodes[n.Within].Inputs[1:]
	case plan.PartialSolution, plan.SolutionSet:
		return p.Nodes[n.Within].Inputs[:1]
	case plan.BulkIteration:
		return []plan.Ref{n.Loop.Next}
	default:
		return n.Inputs
	}
}
