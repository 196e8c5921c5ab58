package rewrite

import "github.com/dagc/dagc/plan"

// assemble lists the nodes depth first from the sinks.
func (r *rewriter) assemble() *plan.Program {
	p := *r.program
	p.Nodes = make([]plan.Node, 0, r.made)
	list := func(n *node) {
		n.ref, n.listed = plan.Ref(len(p.Nodes)), true
		p.Nodes = append(p.Nodes, n.placed(r))
	}
	var stack []channel
	for i := range r.units {
		if r.units[i].Kind == plan.Sink {
			stack = append(stack, channel{r.units[i].out.node, 0})
		}
		for len(stack) > 0 {
			top := &stack[len(stack)-1]
			n := top.reader
			if n.Kind.Iterates() && top.side == len(n.kept.Inputs) {
				if n.kept.Loop.Solution != plan.NoRef {
					list(r.units[n.kept.Loop.Solution].out.node)
				}
				list(r.units[n.kept.Loop.Head].out.node)
			}
			if top.side == len(n.inputs) {
				list(n)
				stack = stack[:len(stack)-1]
				continue
			}
			next := top.from()
			if top.side++; !next.listed {
				stack = append(stack, channel{next, 0})
			}
		}
	}
	for i := range p.Nodes {
		if n := &p.Nodes[i]; n.Within != plan.NoRef {
			n.Within = r.units[n.Within].out.ref
		}
	}
	return &p
}

// placed wires a node to what it reads, all of which is listed. Its Within is still that of the old program.
func (n *node) placed(r *rewriter) plan.Node {
	refs := make([]plan.Ref, len(n.inputs))
	for i, in := range n.inputs {
		refs[i] = in.ref
	}
	placed := plan.Node{Operator: n.Operator, Inputs: refs, Parallelism: n.parallelism, Within: n.within}
	u := n.kept
	if u == nil {
		return placed
	}
	count := len(u.Inputs)
	placed.Inputs, refs, placed.OwnParallelism = refs[:count:count], refs[count:], u.OwnParallelism
	for i, side := range u.Broadcast {
		placed.Broadcast = append(placed.Broadcast, plan.SideInput{Name: side.Name, From: refs[i]})
	}
	if u.Loop != nil {
		loop := *u.Loop
		for _, ref := range []*plan.Ref{&loop.Head, &loop.Solution, &loop.Delta, &loop.Next, &loop.UntilEmpty} {
			if *ref != plan.NoRef {
				*ref = r.unit(*ref).out.ref
			}
		}
		placed.Loop = &loop
	}
	return placed
}
