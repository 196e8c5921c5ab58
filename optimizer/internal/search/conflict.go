package search

import (
	"cmp"
	"fmt"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
)

var sideNames = [2]string{"left", "right"}

// Conflict is why an operator has no plan.
type Conflict struct {
	Operator *plan.Operator
	// Hint spells the hint that cannot be honoured, as in `ship: forward`. It is empty where none is to blame.
	Hint   string
	Reason string
}

func (c *Conflict) Error() string {
	if c.Hint == "" {
		return fmt.Sprintf("%s %q cannot be planned: %s", c.Operator.Kind, c.Operator.ID, c.Reason)
	}
	return fmt.Sprintf("%s %q cannot honour %s: %s", c.Operator.Kind, c.Operator.ID, c.Hint, c.Reason)
}

func (s *Search) locate(c *Conflict, at diag.Span) diag.Message {
	return diag.Message{File: s.g.Program.File, Span: at, Text: c.Error(), Cause: c}
}

// shipConflict says why a node has no move.
func (s *Search) shipConflict(n *dag.Node) diag.Message {
	conflict, at := &Conflict{Operator: n.Written.Operator, Reason: need(n, 0)}, n.Written.At
	for side, hint := range n.Hints().Ship {
		if hint == 0 {
			continue
		}
		reason := s.reason(n, side)
		conflict.Hint, conflict.Reason, at = hintText(n, side), cmp.Or(reason, need(n, side)), n.Hints().ShipAt[side]
		if reason != "" {
			break
		}
	}
	return s.locate(conflict, at)
}

// strategyConflict says that a node's hinted strategy is none of those that it can run.
func (s *Search) strategyConflict(n *dag.Node, options []plan.Strategy) diag.Message {
	hints := n.Hints()
	hint, reason := fmt.Sprintf("`strategy: %s`", hints.Strategy), fmt.Sprintf("it can only run as one of %v", options)
	return s.locate(&Conflict{n.Op, hint, reason}, hints.StrategyAt)
}

func hintText(n *dag.Node, side int) string {
	if len(n.Inputs) == 1 {
		return fmt.Sprintf("`ship: %s`", n.Hints().Ship[side])
	}
	return fmt.Sprintf("`%s_ship: %s`", sideNames[side], n.Hints().Ship[side])
}

// reason says what rules out one side's hint whatever the other side does, if anything.
func (s *Search) reason(n *dag.Node, side int) string {
	in, op := &s.current.in[side], n.Op
	from, hint := in.From.Written.ID, in.Hint
	switch {
	case hint == plan.Forward && in.local == 0:
		return fmt.Sprintf("%q runs in %s and this in %d", from, display.Plural(int(in.From.Tasks), "task"), n.Tasks)
	case hint == plan.Forward && n.Distribution != plan.Rebalanced:
		return ""
	case in.From.Replicated:
		return fmt.Sprintf("%q is replicated, so shipping it would duplicate its rows", from)
	case in.From.Op.Kind == plan.SolutionSet:
		return fmt.Sprintf("%q is a solution set, which stays where it is", from)
	case op.Kind == plan.Partition:
		return fmt.Sprintf("it conflicts with `method: %s`", op.Method)
	case op.Partitioner != "":
		return fmt.Sprintf("it conflicts with `partitioner: %s`", op.Partitioner)
	case hint == plan.Broadcast && n.Role != dag.Pairing:
		return "every task would get every row"
	case hint == plan.Broadcast && n.Distribution == plan.CoPartitioned:
		return "a co_group must see each group in one task only"
	case hint == plan.Broadcast && op.JoinType.Preserves(side):
		return fmt.Sprintf("it conflicts with `type: %s`, since no task could tell that a %s row has no partner", op.JoinType, sideNames[side])
	case hint.Keyed() && len(op.Keys[side]) == 0 && op.Kind != plan.Sort && n.Sorted == nil:
		return "it has no keys to ship by"
	}
	return ""
}

// need says what the node asks of its inputs that they cannot give.
func need(n *dag.Node, side int) string {
	from := n.Inputs[side].From
	solution, probes := n.SolutionSide()
	switch {
	case n.Sorted != nil && n.Sorted.Order == nil:
		return fmt.Sprintf("the order of sort %q cannot reach its %s, since a sort key was dropped on the way; "+
			"keep the key, or the sort's parallelism", n.Sorted.Sort.Op.ID, display.Plural(int(n.Tasks), "task"))
	case n.Sorted != nil:
		return fmt.Sprintf("the sink would lose the order of sort %q", n.Sorted.Sort.Op.ID)
	case probes:
		set := n.Inputs[solution].From
		return fmt.Sprintf("solution set %q is hash-partitioned over %d tasks, and can only be probed there", set.Op.ID, set.Tasks)
	case n.Role == dag.Pairing && n.Hints().Ship[0] != 0 && n.Hints().Ship[1] != 0:
		return fmt.Sprintf("together with %s it would not bring every pair of partners together exactly once", hintText(n, 1-side))
	case n.Role == dag.Pairing:
		return "the other side cannot be shipped to match"
	case n.Distribution == plan.InRanges && n.Op.Kind == plan.Sort:
		return "a total order needs its input partitioned by range"
	default:
		return fmt.Sprintf("it needs the rows of %q with equal keys in one task, and they would not be", from.Written.ID)
	}
}
