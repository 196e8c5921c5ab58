package physical

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// Strategies lists the ways to run an operator.
//
// Deprecated: use Operator.Strategies.
func Strategies(op *plan.Operator, readsSolutionSet bool) []plan.Strategy {
	return op.Strategies(readsSolutionSet)
}

// Dams reports whether the node takes all of its input before it emits anything.
//
// Deprecated: use Operator.Blocks.
func (n *Node) Dams() bool { return n.Blocks(n.Strategy) }

// InputKeys returns the node's keys as columns of the rows that an input delivers.
func (n *Node) InputKeys(side int) []field.Col {
	if n.Kind != plan.Aggregate || !n.Inputs[0].From.Partial() {
		return n.Keys[side]
	}
	keys := make([]field.Col, len(n.Keys[0]))
	for i := range keys {
		keys[i] = field.Col(i)
	}
	return keys
}
