package physical

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

var (
	streams     = []plan.Strategy{plan.Stream}
	takesAll    = []plan.Strategy{plan.All}
	sortsGroups = []plan.Strategy{plan.SortedGroup}
	holdsGroups = []plan.Strategy{plan.SortedGroup, plan.HashGroup}
	foldsGroups = []plan.Strategy{plan.HashGroup, plan.SortedGroup}
	merges      = []plan.Strategy{plan.Merge}
	probes      = []plan.Strategy{plan.ProbeSolutionSet}
	crosses     = []plan.Strategy{plan.NestedLoopBuildRight, plan.NestedLoopBuildLeft}
	joins       = []plan.Strategy{
		plan.HashBuildRight, plan.HashBuildLeft, plan.Merge, plan.NestedLoopBuildRight, plan.NestedLoopBuildLeft,
	}
)

// Strategies lists the ways to run an operator, the usual one first. The list must not be changed.
func Strategies(op *plan.Operator, readsSolutionSet bool) []plan.Strategy {
	switch kind := op.Kind; {
	case readsSolutionSet:
		return probes
	case kind == plan.Join:
		return joins
	case kind == plan.CoGroup:
		return merges
	case kind == plan.Cross:
		return crosses
	case kind == plan.Boundaries:
		return takesAll
	case !kind.Groups() && kind != plan.GroupCombine && kind != plan.Combine:
		return streams
	case len(op.Keys[0]) == 0:
		return takesAll
	case len(op.SortBy[0]) > 0:
		return sortsGroups
	case kind == plan.GroupReduce || kind == plan.GroupCombine:
		return holdsGroups
	default:
		return foldsGroups
	}
}

// Dams reports whether the node takes all of its input before it emits anything.
func (n *Node) Dams() bool {
	if n.FindsRanges() || n.Kind.Iterates() {
		return true
	}
	return n.Kind.Groups() && n.Kind != plan.GroupReduce && n.Strategy != plan.SortedGroup
}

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
