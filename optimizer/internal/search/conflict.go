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

// conflict says why a node has no move.
func (s *Search) conflict(n *dag.Node) diag.Message {
	op := n.Written.Operator
	message := diag.Message{File: s.g.Program.File, Span: op.At}
	message.Text = fmt.Sprintf("%s %q cannot be planned: %s", op.Kind, op.ID, need(n, 0))
	for side, hint := range n.Hints().Ship {
		if hint == 0 {
			continue
		}
		reason := s.reason(n, side)
		message.Span = n.Hints().ShipAt[side]
		message.Text = fmt.Sprintf("%s %q cannot honour %s: %s", op.Kind, op.ID, hintText(n, side), cmp.Or(reason, need(n, side)))
		if reason != "" {
			break
		}
	}
	return message
}

func hintText(n *dag.Node, side int) string {
	if len(n.Inputs) == 1 {
		return fmt.Sprintf("`ship: %s`", n.Hints().Ship[side])
	}
	return fmt.Sprintf("`%s_ship: %s`", sideNames[side], n.Hints().Ship[side])
}

// reason says what rules out one side's hint whatever the other side does, if anything.
func (s *Search) reason(n *dag.Node, side int) string {
	in, op := &s.offer.in[side], n.Op
	from, hint := in.From.Written.ID, in.Hint
	switch {
	case hint == plan.Forward && in.local == 0:
		return fmt.Sprintf("%q runs in %s and this in %d", from, display.Plural(int(in.From.Tasks), "task"), n.Tasks)
	case hint == plan.Forward && op.Method != plan.Rebalance:
		return ""
	case in.From.Replicated:
		return fmt.Sprintf("%q is replicated, so shipping it would duplicate its rows", from)
	case in.From.Op.Kind == plan.SolutionSet:
		return fmt.Sprintf("%q is a solution set, which stays where it is", from)
	case op.Kind == plan.Partition:
		return fmt.Sprintf("it conflicts with `method: %s`", op.Method)
	case op.Partitioner != "":
		return fmt.Sprintf("it conflicts with `partitioner: %s`", op.Partitioner)
	case hint == plan.Broadcast && n.Role != dag.Pair:
		return "every task would get every row"
	case hint == plan.Broadcast && op.Kind == plan.CoGroup:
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
	op, from := n.Op, n.Inputs[side].From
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
	case n.Role == dag.Pair && n.Hints().Ship[0] != 0 && n.Hints().Ship[1] != 0:
		return fmt.Sprintf("together with %s it would not bring every pair of partners together exactly once", hintText(n, 1-side))
	case n.Role == dag.Pair:
		return "the other side cannot be shipped to match"
	case op.Kind == plan.Sort && !op.Limited:
		return "a total order needs its input partitioned by range"
	default:
		return fmt.Sprintf("it needs the rows of %q with equal keys in one task, and they would not be", from.Written.ID)
	}
}
