package visitor

import (
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

const (
	// maxWants bounds a node's interesting properties. Those of nearer readers come first.
	maxWants = 14
	// maxSplitKeys is the longest key whose columns are also wanted one by one.
	maxSplitKeys = 4
	// maxLaps bounds how often wants are carried around loops.
	maxLaps = 4
)

// FindInterestingProperties tells each node which partitionings of its output would spare a reader a shuffle.
func FindInterestingProperties(g *dag.Graph) {
	v := interests{g: g, again: true}
	for lap := 0; v.again && lap < maxLaps; lap++ {
		v.again = false
		Sweep(g.Nodes, &v)
	}
}

// interests takes a node's Mark to mean that its inputs have yet to hear of all it wants.
// At first every node has one, from the Walk that numbered it.
type interests struct {
	g     *dag.Graph
	again bool
}

func (*interests) PostVisit(*dag.Node) {}

func (v *interests) PreVisit(n *dag.Node) bool {
	if !n.Mark {
		return false
	}
	for side := range n.Inputs {
		if from := n.Inputs[side].From; from.Role == dag.Unite && from.Tasks != n.Tasks {
			v.ask(from, dag.Want{Partitioning: props.Anyhow(n.Tasks)})
		}
	}
	switch n.Role {
	case dag.Produce:
	case dag.Pass:
		v.relay(n, 0, n.Wants)
	case dag.Group:
		v.group(n)
	case dag.Place:
		if n.Exact.Keyed() {
			v.relay(n, 0, []dag.Want{{Partitioning: n.Exact}})
		}
	case dag.Pair:
		v.pair(n)
	case dag.Unite:
		v.adoptGiven(n)
		for side := range n.Inputs {
			if from := n.Inputs[side].From; from.Helper == dag.Inner {
				from.Finisher = n.Finisher
			}
			v.relay(n, side, n.Wants)
		}
	case dag.Begin:
		v.adoptGiven(n)
		v.relay(n, 0, n.Wants)
		if len(n.Wants) > 0 {
			n.Within.Mark, v.again = true, true
		}
	case dag.Close:
		v.close(n)
	}
	v.feeds(n)
	n.Mark = false
	return true
}

// listens reports whether a node has any choice that its readers' wants could steer.
func listens(n *dag.Node) bool {
	return n.Role != dag.Produce && n.Role != dag.Place && (!n.Raw || n.Rigid)
}

func couldProvide(n *dag.Node, p *props.Partitioning) bool {
	switch {
	case !listens(n):
		return false
	case n.Role != dag.Unite:
		return p.Keyed() && !p.Partial && p.Tasks == n.Tasks
	case p.Scheme == props.Ranged:
		return false
	case n.Readers > 1 && (p.Partial || p.Scheme == props.Replicated):
		return false // such rows are of use to one reader only
	default:
		return p.Tasks == n.Tasks || !n.Written.OwnParallelism
	}
}

// ask adds to what is wanted of a node, if it could ever provide it.
func (v *interests) ask(n *dag.Node, want dag.Want) {
	want.Normalize()
	if !couldProvide(n, &want.Partitioning) {
		return
	}
	for i := range n.Wants {
		if known := &n.Wants[i]; known.Partitioning == want.Partitioning {
			known.Few = known.Few || want.Few
			return
		}
	}
	if len(n.Wants) < maxWants {
		v.g.AddWant(n, want)
		n.Mark = true
	}
}

// relay passes wants on to an input, as far as their keys come from there.
func (v *interests) relay(n *dag.Node, side int, wants []dag.Want) {
	from := n.Inputs[side].From
	if !listens(from) {
		return
	}
	for _, want := range wants {
		// Only within one cascade can rows stay partial or replicated.
		if from.Helper != dag.Inner {
			if want.Partial = false; want.Scheme == props.Replicated {
				continue
			}
		}
		if up, usable := v.g.Table.UpUsable(&n.Flow, side, want.Partitioning); usable {
			works := n.Role == dag.Pass && n.Helper != dag.Share || n.Role == dag.Pair || n.Role == dag.Group
			v.ask(from, dag.Want{Partitioning: up, Few: want.Few || works && from.Idles(&v.g.Table, up)})
		}
	}
}

// askKeys asks an input for a partitioning on the keys, or on any that groups them and may serve others too.
func (v *interests) askKeys(n *dag.Node, side int, keys []field.Col, few bool) {
	from, table := n.Inputs[side].From, &v.g.Table
	if !listens(from) || len(keys) == 0 {
		return
	}
	v.ask(from, dag.Want{Partitioning: table.Shuffle(&from.Out, keys, n.Op.Partitioner, n.Tasks), Few: few})
	if len(keys) == 1 || n.Op.Partitioner != "" {
		return
	}
	for _, want := range n.Wants {
		if up, usable := table.UpAmong(&n.Flow, side, want.Partitioning); usable {
			v.ask(from, dag.Want{Partitioning: up, Few: few || want.Few || from.Idles(table, up)})
		}
	}
	if len(keys) > maxSplitKeys {
		return
	}
	for i := range keys {
		single := table.Shuffle(&from.Out, keys[i:i+1], "", n.Tasks)
		v.ask(from, dag.Want{Partitioning: single, Few: few || from.Idles(table, single)})
	}
}

func (v *interests) group(n *dag.Node) {
	edge, keys := &n.Inputs[0], n.Op.Keys[0]
	// Where each group gives one row, the rows tell how many keys there are.
	few := n.Op.Combinable && n.Estimate.Known() && n.Estimate.Rows < float64(n.Tasks)
	v.askKeys(n, 0, keys, few)
	if n.In[0].UniqueOn(keys) {
		v.relay(n, 0, n.Wants)
	}
	// Each input of a union may get a combiner of its own.
	combinesFreely := n.MayCombine && n.Op.Hints == nil && len(n.Needs) == 0
	if union := edge.From; combinesFreely && union.Aligned && union.Readers == 1 {
		partial := v.g.Table.Shuffle(&union.Out, keys, n.Op.Partitioner, n.Tasks)
		partial.Partial, union.Finisher = true, n
		v.ask(union, dag.Want{Partitioning: partial})
	}
}

func (v *interests) pair(n *dag.Node) {
	for side := range n.Inputs {
		if given := n.Inputs[side].From.Given; given.Keyed() && given.Tasks == n.Tasks {
			if match, ok := v.g.Table.Across(&n.Flow, side, given); ok {
				v.ask(n.Inputs[1-side].From, dag.Want{Partitioning: match})
			}
		}
	}
	if _, probes := n.SolutionSide(); probes {
		return
	}
	for side := range n.Inputs {
		v.askKeys(n, side, n.Op.Keys[side], false)
	}
	for side := range n.Inputs {
		if n.Op.Kind != plan.CoGroup && !n.Op.JoinType.Preserves(side) {
			v.broadcast(n, side)
		}
	}
}

// broadcast asks for what would serve a node that gets one side in every task.
func (v *interests) broadcast(n *dag.Node, side int) {
	small, other := n.Inputs[side].From, n.Inputs[1-side].From
	// Without an upper bound on what a broadcast may save, only the limits rule one out.
	fits := v.g.Model.Fits(small.Estimate.Estimate)
	mayBeForced := n.Op.Kind == plan.Cross || n.Op.Hints != nil || small.Replicated
	if !fits && !mayBeForced {
		return
	}
	v.relay(n, 1-side, n.Wants)
	free := n.Op.Hints == nil && n.Op.Partitioner == "" && !other.Replicated
	if fits && free && v.g.ShuffleCost(small) < v.g.ShuffleCost(other) {
		v.ask(small, dag.Want{Partitioning: props.Everywhere(n.Tasks)})
	}
}

// adoptGiven wants of all that flows into a union or a head what a part has already, if that serves a reader.
func (v *interests) adoptGiven(n *dag.Node) {
	if n.Given.Repeatable() && n.Serves(&v.g.Table, n.Given) {
		v.ask(n, dag.Want{Partitioning: n.Given})
	}
}

// close carries what the head wants back over the feedback channel.
func (v *interests) close(n *dag.Node) {
	v.relay(n, 1, n.Inputs[0].From.Wants)
	if n.Op.Kind == plan.BulkIteration {
		v.relay(n, 1, n.Wants)
	}
}

// feeds says what each of a node's feeds must deliver.
func (v *interests) feeds(n *dag.Node) {
	for i, feed := range n.Needs {
		switch {
		case feed.Helper != dag.Feed:
		case n.Op.Kind == plan.DeltaIteration && i == dag.DeltaNeed:
			feed.Exact = n.Exact
		case n.Role == dag.Close:
			feed.Exact = props.Anyhow(n.Tasks)
		default:
			feed.Exact = props.Everywhere(n.Tasks)
			// Replicated rows cannot be shipped on, so the reader's tasks must be certain.
			if !n.MayStay && !n.MayCombine {
				v.ask(feed.Inputs[0].From, dag.Want{Partitioning: feed.Exact})
			}
		}
	}
}
