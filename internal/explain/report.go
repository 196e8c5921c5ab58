// Package explain shows a plan to people: as text, as Graphviz DOT, and as one HTML page.
package explain

import (
	"strconv"

	"github.com/dagc/dagc/internal/advice"
	"github.com/dagc/dagc/internal/explain/phrase"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
)

// Report is a plan with what else is known of it.
type Report struct {
	Plan *physical.OptimizedPlan
	// Advisor gives advice and reasons. Without one there is no advice, and only the reasons that the plan shows.
	Advisor *advice.Advisor
	// Actuals is what happened in a run of the plan, or nil.
	Actuals *Actuals
}

func (r Report) advisor() *advice.Advisor {
	if r.Advisor == nil {
		return advice.OfPlan(r.Plan)
	}
	return r.Advisor
}

// stageName numbers a stage as `dagc schedule` does.
func stageName(stage *schedule.Stage) string { return "Stage " + strconv.Itoa(stage.Index+1) }

func loopTitle(iteration *physical.Node) string {
	return "loop " + phrase.Name(iteration.ID) + ", at most " + phrase.Rounds(float64(iteration.MaxIterations))
}
