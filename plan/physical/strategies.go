package physical

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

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
