package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
)

// builder turns a Definition into a Program. Until the end, nodes stand in the order written.
type builder struct {
	binder
	nodes []draft
	ids   map[string]Ref
}

// draft is a node in the making. An input that names nothing is NoRef, and Operator is nil until bound.
type draft struct {
	Node
	// def is the iteration's for a head.
	def  *Def
	id   string
	kind Kind
	// depth is the number of iterations around the node.
	depth   int
	reached bool
}

func newBuilder(dir string, options []Option) *builder {
	b := &builder{binder: binder{report: &document.Report{}, dir: dir}}
	for _, option := range options {
		option(&b.settings)
	}
	return b
}

func (b *builder) build(d *Definition) (*Program, error) {
	b.parallelism = cmp.Or(b.parallelism, d.Parallelism, defaultParallelism)
	p := &Program{
		Name: d.Name, Parallelism: b.parallelism, Mode: d.Mode,
		PostPass: cmp.Or(d.PostPass, defaultPostPass), PostPassAt: d.src.Get("post_pass").Span(), File: d.src.File(), Dir: b.dir,
	}
	if err := ParallelismCodec().Check(&p.Parallelism); err != nil {
		b.fail(document.Value{}, "", "the parallelism %v", err)
	}
	if !b.declareAll(d) {
		return nil, b.report.Err()
	}
	for i := range b.nodes {
		b.connect(Ref(i))
	}
	order := b.order(b.sinks(d))
	for _, ref := range order {
		if !b.report.Full() {
			b.bindNode(ref)
		}
	}
	b.checkLoops(order)
	b.checkReplication(order)
	if err := b.report.Err(); err != nil {
		return nil, err
	}
	b.warnUnreached()
	b.warnings.Sort()
	p.Nodes, p.Warnings = b.finish(order), b.warnings
	p.StatsFiles = slices.Sorted(maps.Keys(b.statsFiles))
	p.Cluster = d.Cluster.orDefault(p.Nodes)
	return p, nil
}

func (b *builder) bindNode(ref Ref) {
	n := &b.nodes[ref]
	if n.kind.Head() {
		n.Operator = b.bindHead(n)
		return
	}
	inputs := make([]field.Schema, len(n.Inputs))
	for i, input := range n.Inputs {
		if inputs[i] = b.fieldsOf(input); n.kind == Join && inputs[i] != nil && b.nodes[input].kind == SolutionSet {
			b.probed[i] = b.nodes[input].Keys[0]
		}
	}
	n.Operator = b.bind(n.def, inputs, n.reached)
	b.probed = [2][]field.Col{}
}

// fieldsOf is nil where an error has left them unknown.
func (b *builder) fieldsOf(ref Ref) field.Schema {
	if ref == NoRef || b.nodes[ref].Operator == nil {
		return nil
	}
	return b.nodes[ref].Fields
}

func (b *builder) bindHead(n *draft) *Operator {
	inputs := b.nodes[n.Within].Inputs
	head := &Operator{ID: n.id, Kind: n.kind, At: n.name().Span(), Fields: b.fieldsOf(inputs[len(inputs)-1])}
	if n.kind == SolutionSet {
		head.Fields = b.fieldsOf(inputs[0])
		// The iteration reports the keys that do not exist.
		for _, name := range n.def.Solution.Keys {
			head.Keys[0] = append(head.Keys[0], b.find(head.Fields, name))
		}
	}
	return head
}

// name is where the node's id is written.
func (n *draft) name() document.Value {
	switch src := n.def.src; n.kind {
	case PartialSolution:
		return src.Get("as").Or(src.Key())
	case SolutionSet:
		return src.Get("solution").Get("as").Or(src.Key())
	case Workset:
		return src.Get("workset").Get("as").Or(src.Key())
	default:
		return src.Key()
	}
}

func (b *builder) warnUnreached() {
	for i := range b.nodes {
		n := &b.nodes[i]
		if !n.reached && (n.Within == NoRef || b.nodes[n.Within].reached) {
			b.warn(n.name().Message("", "%s %q reaches no sink, and is left out", n.kind, n.id))
		}
	}
}

// finish returns the nodes that reach a sink, in their final order.
func (b *builder) finish(order []Ref) []Node {
	order = slices.DeleteFunc(order, func(ref Ref) bool { return !b.nodes[ref].reached })
	final := make([]Ref, len(b.nodes))
	for i, ref := range order {
		final[ref] = Ref(i)
	}
	move := func(ref *Ref) {
		if *ref != NoRef {
			*ref = final[*ref]
		}
	}
	nodes := make([]Node, len(order))
	for i, ref := range order {
		n := &nodes[i]
		*n = b.nodes[ref].Node
		move(&n.Within)
		if n.Loop != nil {
			move(&n.Loop.Head)
			move(&n.Loop.Solution)
		}
		for _, read := range n.reads() {
			move(read)
		}
	}
	return nodes
}

// orDefault fills in what the cluster leaves out, so that it has a slot for each task of any operator.
func (c Cluster) orDefault(nodes []Node) Cluster {
	tasks := 1
	for i := range nodes {
		tasks = max(tasks, nodes[i].Parallelism)
	}
	if c.Slots == 0 {
		c.Workers = max(c.Workers, 1)
		c.Slots = (tasks + c.Workers - 1) / c.Workers
	}
	c.Workers = cmp.Or(c.Workers, (tasks+c.Slots-1)/c.Slots)
	c.Memory = cmp.Or(c.Memory, float64(c.Slots)*defaultSlotMemory)
	return c
}

func (b *binder) warn(m diag.Message) {
	m.Warning = true
	b.warnings = append(b.warnings, m)
}
