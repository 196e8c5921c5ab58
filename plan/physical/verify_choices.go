package physical

import (
	"slices"

	"github.com/dagc/dagc/plan"
)

// checkChoices checks a node against its own definition.
func (v *verifier) checkChoices(n *Node) {
	probes := false
	for i := range n.Inputs {
		c := &n.Inputs[i]
		if c.From.Kind == plan.SolutionSet {
			probes = true
			v.need(c.Ship == plan.Forward && !c.Absorbs(), n, "moves the solution set")
		}
		if c.From.Partial() {
			v.need(n.Kind == plan.Union || n.Kind == plan.Sample || n == c.From.finisher(), n, "reads rows that a combiner has not finished")
		}
	}
	v.need(slices.Contains(n.Strategies(probes), n.Strategy), n, "cannot run its strategy")
	v.need(n.Parallelism == 1 || !n.Gathers(), n, "must end in one task")
	v.need(n.Kind != plan.Combine || len(n.Broadcast) == len(n.Of.Broadcast), n, "cannot combine for its target")
	if n.Hints != nil {
		v.checkHints(n, n.Hints)
	}
}

func (v *verifier) checkHints(n *Node, hints *plan.Hints) {
	for side := range min(len(n.Inputs), len(hints.Ship)) {
		v.need(hints.Ship[side] == 0 || hints.Ship[side] == n.Inputs[side].Ship, n, "does not ship as hinted")
	}
	v.need(hints.Strategy == 0 || hints.Strategy == n.Strategy, n, "does not run its hinted strategy")
	if hints.Combine != 0 && n.Combinable {
		wanted := hints.Combine != plan.CombineNone
		v.need(wanted == n.Inputs[0].From.Partial(), n, "does not combine as hinted")
	}
}

// checkRounds checks that whatever a node reads in every round is there in every round.
func (v *verifier) checkRounds(n *Node) {
	for i := range n.Inputs {
		inTable := n.Cached && n.Builds(i)
		v.checkKept(n, &n.Inputs[i], n.Follows(), inTable)
		v.need(!inTable || n.Inputs[i].From.Follows() != n.Follows(), n, "keeps a hash table of rows that change")
	}
	for i := range n.Broadcast {
		v.checkKept(n, &n.Broadcast[i], n.Follows(), false)
	}
}

func (v *verifier) checkKept(n *Node, c *Channel, loop *Node, inTable bool) {
	if c.From.Follows() == loop {
		v.need(c.Temp != Cache, n, "caches rows that change")
	} else {
		v.need(loop != nil, n, "runs once, but reads what changes in every round")
		v.need(c.Temp == Cache || inTable || c.From.Kind == plan.SolutionSet, n, "has a static input that is not cached")
	}
}
