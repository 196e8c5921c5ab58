package explain

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/dagc/dagc/explain/internal/phrase"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Actuals is what happened in a run of a plan. All figures are sums over the rounds of loops.
type Actuals struct {
	// Elapsed is the job's wall time.
	Elapsed time.Duration
	// Nodes has an entry for each of the plan's, by Index.
	Nodes []NodeActuals
	// Channels holds what each channel carried. It may leave out those that do not ship.
	Channels map[*physical.Channel]Flow
}

// Flow is an amount of data. On a channel, each copy of a broadcast row counts.
type Flow struct {
	Rows  float64 `json:"rows"`
	Bytes float64 `json:"bytes"`
}

// NodeActuals is what one node did.
type NodeActuals struct {
	// Flow is the node's output, and for a sink what it wrote.
	Flow
	// TaskRows holds the rows that each task yielded.
	TaskRows []float64
	// Busy is the time that its tasks worked, added up.
	Busy time.Duration
	// Memory is the most bytes that its tasks held together.
	Memory float64
	// Rounds is how often it ran. 0 counts as 1.
	Rounds int
}

// perRound is comparable with an estimate, which is for one round.
func (a NodeActuals) perRound() Flow {
	rounds := float64(max(a.Rounds, 1))
	return Flow{a.Rows / rounds, a.Bytes / rounds}
}

// skew is the busiest task's rows over the mean.
func (a NodeActuals) skew() float64 {
	total, most := 0.0, 0.0
	for _, rows := range a.TaskRows {
		total, most = total+rows, max(most, rows)
	}
	if total == 0 {
		return 1
	}
	return most * float64(len(a.TaskRows)) / total
}

func (a NodeActuals) effort() string {
	parts := []string{"took " + display.Duration(a.Busy)}
	if a.Rounds > 1 {
		parts[0] += " in " + phrase.Rounds(float64(a.Rounds))
	}
	if a.Memory > 0 {
		parts = append(parts, "held "+display.Bytes(a.Memory))
	}
	if len(a.TaskRows) > 1 {
		parts = append(parts, "skew "+display.Times(a.skew()))
	}
	return strings.Join(parts, ", ")
}

func (r Report) roundsOf(n *physical.Node) float64 {
	if r.Actuals == nil {
		return n.Rounds()
	}
	return float64(max(r.Actuals.Nodes[n.Index].Rounds, 1))
}

// miss is the factor, 1 or more, between a node's estimated and true rows. It is 0 where there was no estimate.
func (a *Actuals) miss(n *physical.Node) float64 {
	if !n.Estimate.Known() {
		return 0
	}
	estimated, actual := max(n.Estimate.Rows, 1), max(a.Nodes[n.Index].perRound().Rows, 1)
	return max(estimated/actual, actual/estimated)
}

// badMiss is the factor from which an estimate is worth a look.
const badMiss = 2

// worstFirst orders nodes by their misses. Of equal ones the earliest comes first, since the others follow from it.
func (a *Actuals) worstFirst(p *physical.OptimizedPlan) []*physical.Node {
	nodes := slices.DeleteFunc(slices.Clone(p.Nodes), func(n *physical.Node) bool {
		return a.miss(n) < badMiss || n.Kind == plan.Sink || n.FindsRanges()
	})
	slices.SortStableFunc(nodes, func(x, y *physical.Node) int { return cmp.Compare(a.miss(y), a.miss(x)) })
	return nodes
}

func (r Report) misestimates() phrase.Section {
	const shown = 5
	section := phrase.Section{Title: "Worst misestimates"}
	if r.Actuals == nil {
		return section
	}
	nodes := r.Actuals.worstFirst(r.Plan)
	for _, n := range nodes[:min(len(nodes), shown)] {
		rows, direction := r.Actuals.Nodes[n.Index].perRound().Rows, " too high"
		if rows > n.Estimate.Rows {
			direction = " too low"
		}
		section.AddAbout(n, display.Times(r.Actuals.miss(n))+direction, phrase.Name(n.ID)+": "+
			display.Count(n.Estimate.Rows)+" rows estimated ("+n.Estimate.Basis.String()+"), "+display.Count(rows)+" in fact")
	}
	switch {
	case len(nodes) == 0:
		section.Add("", "No estimate of rows was off by "+display.Times(badMiss)+" or more.")
	case len(nodes) > shown:
		section.Add("", "… "+display.Plural(len(nodes)-shown, "more operator")+" off by "+display.Times(badMiss)+" or more")
	}
	return section
}

// shipping describes a channel, with what it shipped in the run beside the estimate.
func (r Report) shipping(arc phrase.Arc) string {
	if r.Actuals == nil || !arc.Ships() {
		return arc.String()
	}
	return arc.Handling() + ", shipped " + display.Bytes(r.bytesOf(arc)) + " (estimate: " + arc.Load() + ")"
}

func (a NodeActuals) amount() string {
	flow := a.perRound()
	return phrase.Amount(physical.Estimate{Rows: flow.Rows, Bytes: flow.Bytes, Basis: physical.Stated})
}
