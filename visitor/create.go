package visitor

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

var roles = [...]dag.Role{
	plan.Source: dag.Produce,

	plan.Sink: dag.Pass, plan.Map: dag.Pass, plan.Filter: dag.Pass, plan.FlatMap: dag.Pass,
	plan.MapPartition: dag.Pass, plan.GroupCombine: dag.Pass, plan.SortPartition: dag.Pass,

	plan.Reduce: dag.Group, plan.GroupReduce: dag.Group, plan.Aggregate: dag.Group, plan.Distinct: dag.Group,

	plan.Partition: dag.Place, plan.Sort: dag.Place, plan.SolutionSet: dag.Place,

	plan.Join: dag.Pair, plan.CoGroup: dag.Pair, plan.Cross: dag.Pair,

	plan.Union: dag.Unite,

	plan.PartialSolution: dag.Begin, plan.Workset: dag.Begin,

	plan.BulkIteration: dag.Close, plan.DeltaIteration: dag.Close,
}

// relay is the operator of the helpers that pass rows on as they are.
var relay = plan.Operator{Kind: plan.Partition}

// CreateGraph makes a node for each operator of the graph's program, connects them, and applies the hints.
func CreateGraph(g *dag.Graph) {
	c := creator{g: g, arrangements: make([]arrangement, len(g.Program.Nodes))}
	for i := range g.Program.Nodes {
		n := g.NewNode()
		n.ID, n.Written, n.Op = int32(i), &g.Program.Nodes[i], g.Program.Nodes[i].Operator
		g.Nodes = append(g.Nodes, n)
	}
	// The program's order is that of a depth-first walk from the sinks.
	Sweep(g.Nodes, &c)
	splitForks(g)
}

// creator finds each node of the program at its Ref in g.Nodes.
type creator struct {
	g            *dag.Graph
	arrangements []arrangement
}

func (c *creator) PreVisit(n *dag.Node) bool {
	if within := n.Written.Within; within != plan.NoRef {
		n.Within = c.g.Nodes[within]
		n.Depth = n.Within.Depth + 1
	}
	c.noteReader(n)
	return true
}

func (c *creator) PostVisit(n *dag.Node) {
	written := n.Written
	n.Role, n.Tasks = roles[n.Op.Kind], int32(written.Parallelism)
	if n.Op.Gathers() {
		n.Role, n.Tasks = dag.Group, 1
	}
	copy(n.Forwards[:], n.Op.Forwards)
	n.MayCombine = n.Op.Combinable && n.Hints().Combine != plan.CombineNone
	switch kind := n.Op.Kind; {
	case kind == plan.Union:
		c.connectUnion(n)
	case kind.Iterates():
		c.connectIteration(n)
	case kind.Head():
		c.connectHead(n)
	default:
		c.connectOperator(n)
	}
}

func (c *creator) connectOperator(n *dag.Node) {
	var inputs [2]*dag.Node
	for side, ref := range n.Written.Inputs {
		inputs[side] = c.g.Nodes[ref]
	}
	c.g.Connect(n, inputs[:len(n.Written.Inputs)]...)
	n.Replicated = n.Tasks > 1 && (len(n.Inputs) > 0 || n.Op.Layout != nil && n.Op.Layout.Replicated)
	for side := range n.Inputs {
		n.Inputs[side].Hint = n.Hints().Ship[side]
		n.Replicated = n.Replicated && inputs[side].Replicated
	}
	for _, side := range n.Written.Broadcast {
		c.feed(n, side.From, nil)
	}
	if n.Op.Kind == plan.Sink {
		c.g.Sinks = append(c.g.Sinks, n)
	}
	c.arrange(n)
}

// connectUnion makes a cascade, so that the search can settle one input at a time.
func (c *creator) connectUnion(n *dag.Node) {
	inputs := n.Written.Inputs
	left, forwards := c.g.Nodes[inputs[0]], n.Op.Forwards[0]
	for i := 1; i < len(inputs); i++ {
		step := n
		if i < len(inputs)-1 {
			step = helper(c.g, n, dag.Inner, dag.Unite)
			step.Op, step.Unfinished = n.Op, true
		}
		c.g.Connect(step, left, c.g.Nodes[inputs[i]])
		if left.Unfinished {
			step.Inputs[0].Hint = plan.Forward
		}
		step.Forwards = [2][]field.Col{forwards, n.Op.Forwards[i]}
		left, forwards = step, nil
	}
}

// connectHead makes a head read its iteration's initial input: the first for a solution set, else the last.
func (c *creator) connectHead(n *dag.Node) {
	loop := n.Within.Written
	initial := c.g.Nodes[loop.Inputs[len(loop.Inputs)-1]]
	if n.Op.Kind == plan.SolutionSet {
		initial = c.g.Nodes[loop.Inputs[0]]
	}
	c.g.Connect(n, initial)
	n.Tasks, n.Forwards[0] = int32(loop.Parallelism), n.Op.Fields.In(initial.Op.Fields)
}

func (c *creator) connectIteration(n *dag.Node) {
	loop := n.Written.Loop
	head, next := c.g.Nodes[loop.Head], c.g.Nodes[loop.Next]
	c.g.Connect(n, head, next)
	n.Inputs[0].Hint = plan.Forward
	n.Forwards[1] = head.Op.Fields.In(next.Op.Fields)
	if loop.Solution != plan.NoRef {
		n.Needs = append(n.Needs, c.g.Nodes[loop.Solution])
		c.feed(n, loop.Delta, n.Op.Fields.In(c.g.Nodes[loop.Delta].Op.Fields))
	}
	if loop.UntilEmpty != plan.NoRef {
		c.feed(n, loop.UntilEmpty, nil)
	}
}

func (c *creator) feed(reader *dag.Node, from plan.Ref, forwards []field.Col) {
	feed := helper(c.g, reader, dag.Feed, dag.Place)
	feed.Forwards[0] = forwards
	if reader.Role == dag.Close {
		feed.Within, feed.Depth = reader, reader.Depth+1
	}
	c.g.Connect(feed, c.g.Nodes[from])
	reader.Needs = append(reader.Needs, feed)
}

// helper returns a node that serves another, in its place and with its number of tasks.
func helper(g *dag.Graph, served *dag.Node, kind dag.Helper, role dag.Role) *dag.Node {
	n := g.NewNode()
	n.Op, n.Written, n.Helper, n.Role = &relay, served.Written, kind, role
	n.Tasks, n.Within, n.Depth = served.Tasks, served.Within, served.Depth
	return n
}
