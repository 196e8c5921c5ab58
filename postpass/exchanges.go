package postpass

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// SetExchanges materializes the channels that the execution mode asks for, and then those that must be
// for the plan never to deadlock. It returns the number of the latter.
func SetExchanges(p *physical.OptimizedPlan) int {
	if p.Mode == plan.Batch || p.Mode == plan.BatchForced {
		for _, n := range p.Nodes {
			for c := range n.Channels() {
				// A loop's rounds run as one pipeline.
				if !c.From.Dynamic && (p.Mode == plan.BatchForced || c.Ship != plan.Forward) {
					c.Exchange = physical.Batch
				}
			}
		}
	}
	cuts := p.Cuts()
	for _, c := range cuts {
		if c.From.Dynamic || p.Mode == plan.PipelinedForced {
			c.Temp = physical.Breaker
		} else {
			c.Exchange = physical.Batch
		}
	}
	return len(cuts)
}
