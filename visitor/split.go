package visitor

import (
	"slices"

	"github.com/dagc/dagc/optimizer/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// These bound the helpers made for one fork, so that the graph stays near the program's size.
const (
	maxClasses     = 32
	maxCopies      = 8
	maxCopiedSteps = 16
)

// class is the readers of one fork that would ship it alike.
type class struct {
	// keys is empty for readers that only need another number of tasks, and nil for one that is like no other.
	keys        []field.Col
	partitioner string
	tasks       int32
	first       *dag.Edge
}

// splitForks gives readers that want the same shuffle a node where they can share it, and readers
// of a union that want different ones a copy each, so that every copy can ship its inputs its own way.
func splitForks(g *dag.Graph) {
	absorbInnerUnions(g)
	var classes map[*dag.Node][]class
	for _, reader := range g.Nodes {
		for edge, side := range edgesOf(reader) {
			fork := edge.From
			if fork.Readers < 2 && classes[fork] == nil {
				continue
			}
			own := classOf(reader, edge, side)
			copies := reader.Role != dag.Unite && copyable(fork)
			if own.keys == nil && !copies {
				continue
			}
			if classes == nil {
				classes = map[*dag.Node][]class{}
			}
			known := classes[fork]
			i := slices.IndexFunc(known, own.matches)
			if i >= 0 && len(own.keys) < len(known[i].keys) {
				known[i].keys = own.keys
			}
			switch {
			case i >= 0 && copies:
				redirect(edge, known[i].first.From)
			case i >= 0:
				share(g, reader, known[i].first, edge)
			case copies && len(known) < maxCopies:
				if fork.Readers > 1 && len(known) > 0 {
					redirect(edge, copyUnion(g, fork))
				}
				fallthrough
			case !copies && len(known) < maxClasses:
				classes[fork] = append(known, own)
			}
		}
	}
}

// absorbInnerUnions makes each union that only another union reads a part of that one's cascade.
func absorbInnerUnions(g *dag.Graph) {
	for _, step := range g.Nodes {
		for more := step.Role == dag.Unite; more; more = step.Unfinished {
			for side := range step.Inputs {
				edge := &step.Inputs[side]
				if from := edge.From; from.Role == dag.Unite && from.Readers == 1 && !from.Written.OwnParallelism {
					from.Helper, edge.Hint = dag.Inner, plan.Forward
				}
			}
			step = step.Inputs[0].From
		}
	}
}

// edgesOf yields a node's inputs with their sides, and then the edges of its feeds with -1.
func edgesOf(n *dag.Node) func(yield func(*dag.Edge, int) bool) {
	return func(yield func(*dag.Edge, int) bool) {
		for side := range n.Inputs {
			if !yield(&n.Inputs[side], side) {
				return
			}
		}
		for _, need := range n.Needs {
			if need.Helper == dag.Feed && !yield(&need.Inputs[0], -1) {
				return
			}
		}
	}
}

func classOf(reader *dag.Node, edge *dag.Edge, side int) class {
	own := class{tasks: reader.Tasks, first: edge}
	op := reader.Op
	hashes := reader.Role == dag.Group || reader.Role == dag.Pair || op.Method == plan.Hash || op.Method == plan.Custom
	ships := side >= 0 && edge.Hint == 0 && !edge.From.Replicated && edge.From.Op.Kind != plan.SolutionSet
	// A union can meet any number of tasks, and arranged rows must stay as they are.
	moves := reader.Tasks != edge.From.Tasks && reader.Role != dag.Unite && !reader.Pinned && !reader.MayStay
	if ships && hashes && reader.Tasks > 1 && len(op.Keys[side]) > 0 {
		own.keys, own.partitioner = op.Keys[side], op.Partitioner
	} else if ships && moves {
		own.keys = []field.Col{}
	}
	return own
}

// matches reports whether one shuffle, on the fewer keys, serves both.
func (c class) matches(other class) bool {
	if c.keys == nil || other.keys == nil || c.tasks != other.tasks || c.partitioner != other.partitioner {
		return false
	}
	few, many := c.keys, other.keys
	if len(few) > len(many) {
		few, many = many, few
	}
	if c.partitioner != "" || len(few) == 0 {
		return slices.Equal(few, many)
	}
	return !slices.ContainsFunc(few, func(key field.Col) bool { return !slices.Contains(many, key) })
}

func redirect(edge *dag.Edge, to *dag.Node) {
	edge.From.Readers--
	to.Readers++
	edge.From = to
}

// share lets edge read through the same helper as first does, which it makes if there is none.
func share(g *dag.Graph, reader *dag.Node, first, edge *dag.Edge) {
	if fork := first.From; fork.Helper != dag.Share {
		shared := helper(g, fork, dag.Share, dag.Pass)
		shared.Tasks = reader.Tasks
		g.Connect(shared, fork)
		redirect(first, shared)
	}
	redirect(edge, first.From)
}

func copyable(n *dag.Node) bool {
	budget := maxCopiedSteps
	return n.Role == dag.Unite && withinSteps(n, &budget)
}

func withinSteps(step *dag.Node, budget *int) bool {
	*budget--
	for _, edge := range step.Inputs {
		if *budget < 0 || edge.From.Helper == dag.Inner && !withinSteps(edge.From, budget) {
			return false
		}
	}
	return true
}

// copyUnion copies a cascade, which copyable has found to be short.
func copyUnion(g *dag.Graph, step *dag.Node) *dag.Node {
	var inputs [2]*dag.Node
	for side, edge := range step.Inputs {
		if inputs[side] = edge.From; edge.From.Helper == dag.Inner {
			inputs[side] = copyUnion(g, edge.From)
		}
	}
	twin := g.NewNode()
	*twin = *step
	twin.Readers = 0
	g.Connect(twin, inputs[:]...)
	for side, edge := range step.Inputs {
		twin.Inputs[side].Hint = edge.Hint
	}
	return twin
}
