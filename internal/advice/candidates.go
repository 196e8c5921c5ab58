package advice

import (
	"fmt"
	"strings"

	"github.com/dagc/dagc/internal/explain/phrase"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/physical"
)

// hint is one entry of an operator's `hints`.
type hint struct {
	key, value string
	at         diag.Span
	remove     func(*plan.Hints)
}

func hintsOf(kind plan.Kind, h *plan.Hints) []hint {
	if h == nil {
		return nil
	}
	var hints []hint
	for side, ship := range h.Ship {
		key := "ship"
		if kind.Pairs() {
			key = [...]string{"left_ship", "right_ship"}[side]
		}
		if ship != 0 && (side == plan.Left || kind.Pairs()) {
			hints = append(hints, hint{key, ship.String(), h.ShipAt[side], func(h *plan.Hints) { h.Ship[side] = 0 }})
		}
	}
	if h.Strategy != 0 {
		hints = append(hints, hint{"strategy", h.Strategy.String(), h.StrategyAt, func(h *plan.Hints) { h.Strategy = 0 }})
	}
	if h.Combine != 0 {
		hints = append(hints, hint{"combine", h.Combine.String(), h.CombineAt, func(h *plan.Hints) { h.Combine = 0 }})
	}
	return hints
}

func spellHints(hints []hint) string {
	entries := make([]string, len(hints))
	for i, h := range hints {
		entries[i] = h.key + ": " + h.value
	}
	return strings.Join(entries, ", ")
}

// costlyHints proposes to remove an operator's hints: all, and where there are several, each alone.
func (a *Advisor) costlyHints() []candidate {
	var candidates []candidate
	for _, n := range a.plan.Nodes {
		written := a.written.find(n.ID)
		if written == nil {
			continue
		}
		propose := func(hints []hint, promise float64) {
			candidates = append(candidates, candidate{
				topic: topic{n.ID, "hints"}, promise: promise, prepare: func() change { return withoutHints(written.Operator, hints) },
			})
		}
		hints := hintsOf(written.Kind, written.Hints)
		if len(hints) > 0 {
			propose(hints, shipped(n))
		}
		for i := 0; len(hints) > 1 && i < len(hints); i++ {
			propose(hints[i:i+1], shipped(n)*unlikely)
		}
	}
	return candidates
}

func withoutHints(op *plan.Operator, removed []hint) change {
	changed, rest := *op, *op.Hints
	c := change{line: removed[0].at.Line, operators: []*plan.Operator{&changed}}
	for _, h := range removed {
		h.remove(&rest)
		c.edits = append(c.edits, Edit{ID: op.ID, Key: []string{"hints", h.key}})
	}
	if changed.Hints = &rest; len(hintsOf(op.Kind, &rest)) == 0 {
		changed.Hints = nil
	}
	c.tell = func(s Saving) string {
		wording := "%s has the hint `%s`, which rules out a cheaper plan; removing it saves %s."
		if len(removed) > 1 {
			wording = "%s has the hints `%s`, which rule out a cheaper plan; removing them saves %s."
		}
		return fmt.Sprintf(wording, phrase.Quoted(op.ID), spellHints(removed), s)
	}
	return c
}

// missingCombiners proposes `combinable` for each group_reduce whose input is shipped.
func (a *Advisor) missingCombiners() []candidate {
	var candidates []candidate
	for _, n := range a.plan.Nodes {
		written := a.written.find(n.ID)
		if n.Kind != plan.GroupReduce || n.Combinable || written == nil || shipped(n) == 0 {
			continue
		}
		candidates = append(candidates, candidate{topic: topic{n.ID, "combinable"}, promise: shipped(n), prepare: func() change {
			changed := *written.Operator
			changed.Combinable = true
			return change{
				line: changed.At.Line, operators: []*plan.Operator{&changed}, edits: []Edit{{n.ID, []string{"combinable"}, "true"}},
				tell: func(s Saving) string {
					return fmt.Sprintf("%s ships every row of its groups; if %s can first shrink each task's part of a group, "+
						"as a sum can, `combinable: true` saves %s.", phrase.Quoted(n.ID), phrase.Quoted(n.Fn), s)
				},
			}
		}})
	}
	return candidates
}

// guessedSources asks for the size of each source that has none, and tries what a small one would save.
func (a *Advisor) guessedSources() []candidate {
	var candidates []candidate
	known := phrase.TrafficOf(a.plan).Bytes
	for _, n := range a.plan.Nodes {
		if written := a.written.find(n.ID); n.Kind == plan.Source && !n.Estimate.Known() && written != nil {
			candidates = append(candidates, candidate{
				topic: topic{n.ID, "stats"}, promise: known, supposes: true, prepare: func() change { return ifSmall(written.Operator) },
			})
		}
	}
	return candidates
}

func ifSmall(source *plan.Operator) change {
	const rows, spelled = 10e3, "10k"
	changed := withStats(source, func(s *plan.Stats) { s.Rows = plan.Known(rows) })
	return change{
		line: source.At.Line, operators: []*plan.Operator{changed}, edits: []Edit{{source.ID, []string{"stats", "rows"}, spelled}},
		tell: func(s Saving) string {
			text := "The size of " + phrase.Quoted(source.ID) + " is a guess, so the plan takes it to be large and will not broadcast it. " +
				"State it with `stats: {rows: …}`, or measure the file with `dagc stats`."
			if s.Network > 0 {
				text += " If it has " + spelled + " rows, that saves " + s.String() + "."
			}
			return text
		},
	}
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

// unlikely scales the promise of a candidate that seldom pays.
const unlikely = 0.01

// shipped is what a node's inputs ship, guesses included.
func shipped(n *physical.Node) float64 {
	total := 0.0
	for i := range n.Inputs {
		total += n.Inputs[i].NetworkBytes(n)
	}
	return total
}
