// Package dag holds the optimizer's graph: what the visitors learn of each operator, and what the search chooses.
package dag

import (
	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

// Role is what a node asks of its inputs' partitioning. Operators with one role are planned alike.
type Role uint8

// The roles.
const (
	Produce Role = iota // a source
	Pass                // takes rows wherever they are
	Group               // needs equal keys in one task
	Place               // needs exactly the partitioning Exact
	Pair                // needs its sides co-partitioned, or one of them everywhere
	Unite               // has a partitioning where both inputs have it
	Begin               // a loop's head, which has a partitioning where the initial input has it …
	Close               // … and the iteration's feedback has it too
)

// Helper marks a node that stands for no operator of the program.
type Helper uint8

// The helpers.
const (
	NoHelper Helper = iota
	// Inner is a step in a cascade of unions. It ends up inside the union that reads it.
	Inner
	// Share may shuffle once for several readers. It vanishes where it does not.
	Share
	// Feed is a channel that leaves its reader no choice: a side input, a delta or a stop test.
	Feed
)

// Node is one operator, or a helper. Until unions are replaced it has at most two inputs.
type Node struct {
	props.Flow
	// Written is the program's node. A helper has that of the operator which it serves.
	Written *plan.Node
	// ID is the node's place in Graph.Nodes.
	ID      int32
	Tasks   int32
	Readers int32
	Role    Role
	Helper  Helper
	Mark    bool // set by a Walk, and then used by the search for interesting properties
	// Inputs are an operator's own, with two exceptions: a head has its iteration's initial input,
	// and an iteration has its head and its `next`.
	Inputs []Edge
	// Needs holds the other nodes that it depends on: the Feed of each side input, or an iteration's
	// solution set, then the Feeds of its delta and of its stop test, where it has them.
	Needs []*Node

	// Within is the iteration whose body holds the node, and Loop the innermost one whose rounds it follows.
	Within, Loop *Node
	// Depends has a bit for the depth of each loop whose rounds the node follows.
	Depends uint64
	Depth   uint8 // the number of iterations around the node
	Rounds  float64

	// MayStay lets the node run in the one task where its input was gathered.
	MayStay bool
	// Pinned forbids shuffling an input that the user has arranged for a reader to whom it matters.
	Pinned bool
	// Rigid marks an output that some reader cannot shuffle.
	Rigid bool
	// Replicated marks the rows of a replicated source, which every task has and none may ship.
	Replicated bool
	// Raw marks an output that its reader does best to ship itself.
	Raw bool
	// Aligned marks a union whose inputs all have its fields in its order.
	Aligned bool
	// Unfinished marks a step of a union's cascade that lacks some of the operator's inputs.
	Unfinished bool
	// Sorted is set where the input is in a total order that a sink must get.
	Sorted *TotalOrder

	Estimate cost.Estimate
	// Exact is the partitioning of a Place or of a delta iteration, over its output.
	Exact props.Partitioning
	// Given is a partitioning that the program brings about, which GivenBytes of the output would keep unless shipped.
	Given      props.Partitioning
	GivenBytes float64
	// Wants are the interesting properties: partitionings of the output that would serve a reader.
	Wants []Want
	// WantsGrouped holds the keys that a reader would sort the output on.
	WantsGrouped props.Keys
	// Finisher is the grouping that may take partial rows from this union.
	Finisher *Node

	// What the search chose.
	Partitioning props.Partitioning
	Strategy     plan.Strategy
	Ordering     props.Ordering
	// SameAs is an earlier copy of this union that came out the same.
	SameAs *Node
	// Copy counts the earlier ones that did not.
	Copy int32
	// Made is the node in the plan.
	Made *physical.Node
}

// The places in a delta iteration's Needs.
const (
	SolutionNeed = iota
	DeltaNeed
)

// TotalOrder is what is left of a sort's order on the way to a sink.
type TotalOrder struct {
	Sort *Node
	// Order is over the classes of the node's input, or nil where a key is gone.
	Order field.Order
}

// Want is a partitioning that some reader could use.
type Want struct {
	props.Partitioning
	// Few marks keys with so few values that they would idle the tasks of nodes before the reader.
	Few bool
}

// Edge is a node's connection to an input.
type Edge struct {
	From *Node
	// Hint is the only ship strategy allowed, if any.
	Hint plan.Ship

	// What the search chose.
	Ship    plan.Ship
	Combine bool
	Local   physical.Local
	// To is the partitioning that shipping gives, over From's classes.
	To    props.Partitioning
	Order field.Order
}

// MayForward reports whether the hint lets the rows stay where they are.
func (e *Edge) MayForward() bool { return e.Hint == 0 || e.Hint == plan.Forward }

// Fields is the node's output.
func (n *Node) Fields() field.Schema {
	if n.Helper == Share || n.Helper == Feed {
		return n.Inputs[0].From.Fields()
	}
	return n.Op.Fields
}

// Hints returns the operator's hints, which may be empty.
func (n *Node) Hints() *plan.Hints {
	if n.Op.Hints == nil {
		return &noHints
	}
	return n.Op.Hints
}

var noHints plan.Hints

// Serves reports whether a partitioning of the output groups the keys that some reader wants.
func (n *Node) Serves(table *props.Table, p props.Partitioning) bool {
	for i := 0; p.Keyed() && i < len(n.Wants); i++ {
		if want := &n.Wants[i]; want.Keyed() && table.Subset(p.Keys, want.Keys) {
			return true
		}
	}
	return false
}

// Idles reports whether a partitioning of the output is known to have fewer keys than tasks.
func (n *Node) Idles(table *props.Table, p props.Partitioning) bool {
	tasks := float64(p.Tasks)
	return p.Keyed() && n.Estimate.Described() && n.Estimate.Distinct(table.Cols(p.Keys)).Or(tasks) < tasks
}

// SolutionSide returns the input that is a solution set, where the node probes one.
func (n *Node) SolutionSide() (side int, probes bool) {
	for side := range n.Inputs {
		if n.Role == Pair && n.Inputs[side].From.Op.Kind == plan.SolutionSet {
			return side, true
		}
	}
	return 0, false
}

// Shipped is the size of the node's output over all rounds.
func (n *Node) Shipped() float64 { return n.Estimate.Bytes * n.Rounds }
