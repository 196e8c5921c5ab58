package advice

import (
	"fmt"
	"strings"

	"github.com/dagc/dagc/explain/internal/phrase"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// stored reports whether a channel may have been materialized to cut a cycle of waits.
func stored(c *physical.Channel) bool {
	return c.Exchange == physical.Batch || c.Temp == physical.Breaker
}

func (a *Advisor) cycles(n *physical.Node) phrase.Section {
	const mostChannels, mostWaits = 8, 6
	section := phrase.Section{Title: "Why rows are stored"}
	for _, arc := range a.storedArcs(n) {
		if len(section.Rows) == mostChannels {
			section.Add("", "… and more channels")
			break
		}
		text := "The program's `execution_mode: " + a.plan.Mode.String() + "` asks for it."
		if cycle := a.plan.CycleCutBy(arc.Channel); cycle != nil {
			text = "If it streamed, the job could deadlock. " + spellCycle(cycle, mostWaits)
		} else if a.plan.Mode == plan.Pipelined || a.plan.Mode == plan.PipelinedForced {
			text = "No cycle of waits needs it."
		}
		section.Add("", arc.Ends()+": "+text)
	}
	return section
}

// storedArcs returns the stored channels into and out of a node.
func (a *Advisor) storedArcs(n *physical.Node) []phrase.Arc {
	var arcs []phrase.Arc
	for _, reader := range a.plan.Nodes[n.Index:] {
		for _, arc := range phrase.ArcsInto(a.plan, reader) {
			if stored(arc.Channel) && (reader == n || arc.From == n) {
				arcs = append(arcs, arc)
			}
		}
	}
	return arcs
}

func spellCycle(cycle []physical.Wait, most int) string {
	var text []string
	for i, w := range cycle[:min(len(cycle), most)] {
		text = append(text, fmt.Sprintf("%s waits for %s, and meanwhile does not read %s. That stalls %s, without which %s cannot end.",
			phrase.Quoted(w.Node.ID), phrase.Quoted(w.For.ID), phrase.Quoted(w.Unread.ID),
			phrase.Quoted(w.Fork.ID), phrase.Quoted(cycle[(i+1)%len(cycle)].For.ID)))
	}
	if len(cycle) > most {
		text = append(text, fmt.Sprintf("… and %d more such waits close the cycle.", len(cycle)-most))
	}
	return strings.Join(text, " ")
}
