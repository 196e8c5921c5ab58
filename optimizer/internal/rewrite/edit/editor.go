package edit

import (
	"slices"

	"github.com/dagc/dagc/plan"
)

// An Editor makes a changed copy of a program. The program's refs stay valid while it is edited, and
// added nodes get further ones. Nothing is copied until the first change.
type Editor struct {
	original *plan.Program
	// Nodes must be changed only through the editor.
	Nodes   []plan.Node
	changed bool
	// redirects holds, for each node whose readers were given another one, that other node.
	redirects map[plan.Ref]plan.Ref
}

// NewEditor begins to edit a program.
func NewEditor(p *plan.Program) *Editor { return &Editor{original: p, Nodes: p.Nodes} }

func (e *Editor) change() {
	if !e.changed {
		e.Nodes, e.changed = slices.Clone(e.Nodes), true
	}
}

// Add adds an operator that runs where the node beside does, and points at the same place in the program's text.
func (e *Editor) Add(op *plan.Operator, beside plan.Ref, inputs ...plan.Ref) plan.Ref {
	e.change()
	other := e.Nodes[beside]
	op.At = other.At
	e.Nodes = append(e.Nodes, plan.Node{Operator: op, Inputs: inputs, Parallelism: other.Parallelism, Within: other.Within})
	return plan.Ref(len(e.Nodes) - 1)
}

// Set gives a node another operator and other inputs. It keeps its readers.
func (e *Editor) Set(ref plan.Ref, op *plan.Operator, inputs ...plan.Ref) {
	e.change()
	e.Nodes[ref].Operator, e.Nodes[ref].Inputs = op, inputs
}

// Redirect has all readers of a node read another, which must not read the first.
func (e *Editor) Redirect(from, to plan.Ref) {
	e.change()
	if e.redirects == nil {
		e.redirects = map[plan.Ref]plan.Ref{}
	}
	e.redirects[from] = to
}

// Resolve returns the node that the readers of a node now read.
func (e *Editor) Resolve(ref plan.Ref) plan.Ref {
	for to, ok := e.redirects[ref]; ok; to, ok = e.redirects[ref] {
		ref = to
	}
	return ref
}

// Program returns the edited program, or the original where nothing was changed.
func (e *Editor) Program() *plan.Program {
	if !e.changed {
		return e.original
	}
	return Assemble(e.original, e.Nodes, e.Resolve)
}

// Assemble returns a program like p with other nodes. They may stand in any order, but for the sinks. It drops
// those that reach no sink, and lists the rest as plan.Program asks. Every ref is first put through resolve.
func Assemble(p *plan.Program, nodes []plan.Node, resolve func(plan.Ref) plan.Ref) *plan.Program {
	order, positions := depthFirst(nodes, resolve)
	move := func(ref plan.Ref) plan.Ref {
		if ref == plan.NoRef {
			return ref
		}
		return positions[resolve(ref)]
	}
	assembled := *p
	assembled.Nodes = make([]plan.Node, len(order))
	inputs := make([]plan.Ref, 0, 2*len(order)) // one allocation for most programs
	for i, ref := range order {
		n := nodes[ref]
		first := len(inputs)
		for _, in := range n.Inputs {
			inputs = append(inputs, move(in))
		}
		n.Inputs, n.Within, n.Broadcast = slices.Clip(inputs[first:]), move(n.Within), slices.Clone(n.Broadcast)
		for k, side := range n.Broadcast {
			n.Broadcast[k].From = move(side.From)
		}
		if l := n.Loop; l != nil {
			n.Loop = &plan.Loop{
				Head: move(l.Head), Solution: move(l.Solution), Next: move(l.Next), Delta: move(l.Delta), UntilEmpty: move(l.UntilEmpty),
			}
		}
		assembled.Nodes[i] = n
	}
	return &assembled
}

// depthFirst lists the nodes that the sinks reach, each after all that it reads, and returns each one's position.
func depthFirst(nodes []plan.Node, resolve func(plan.Ref) plan.Ref) (order, positions []plan.Ref) {
	order, positions = make([]plan.Ref, 0, len(nodes)), slices.Repeat([]plan.Ref{plan.NoRef}, len(nodes))
	// An entry of the stack is visited twice: first to push what it reads, and then to be listed.
	type entry struct {
		ref    plan.Ref
		opened bool
	}
	var stack []entry
	var reads []plan.Ref
	for sink := range nodes {
		if nodes[sink].Operator != nil && nodes[sink].Kind == plan.Sink {
			stack = append(stack, entry{ref: plan.Ref(sink)})
		}
		for len(stack) > 0 {
			top := stack[len(stack)-1]
			stack = stack[:len(stack)-1]
			switch n := &nodes[top.ref]; {
			case positions[top.ref] != plan.NoRef:
			case top.opened:
				positions[top.ref], order = plan.Ref(len(order)), append(order, top.ref)
			default:
				reads = AppendReads(reads[:0], n)
				if n.Loop != nil { // its heads come after its initial inputs, and before its body
					reads = slices.Insert(reads, len(n.Inputs), n.Loop.Solution, n.Loop.Head)
				}
				stack = append(stack, entry{top.ref, true})
				for _, ref := range slices.Backward(reads) {
					if ref != plan.NoRef {
						stack = append(stack, entry{ref: resolve(ref)})
					}
				}
			}
		}
	}
	return order, positions
}
