package plan

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan/diag"
)

// declareAll gives each operator and head a node, and reports whether it is worth going on.
func (b *builder) declareAll(d *Definition) bool {
	count := countDefs(d.Operators, 0)
	b.nodes, b.ids = make([]draft, 0, count), make(map[string]Ref, count)
	return (count > 0 || b.report.Len() == 0) && b.declare(d.Operators, NoRef, b.parallelism, 0)
}

func (b *builder) declare(defs []Def, within Ref, parallelism, depth int) bool {
	for i := range defs {
		d := &defs[i]
		if !d.src.Exists() && !b.checkGoDef(d) {
			return false
		}
		n := draft{def: d, id: d.ID, kind: d.Kind, depth: depth}
		n.Within, n.Parallelism, n.OwnParallelism = within, cmp.Or(d.Parallelism, parallelism), d.Parallelism != 0
		ref := b.add(n)
		if d.Kind == Sink && within != NoRef {
			b.fail(n.name(), "move it out of the body, and let it read the iteration", "sink %q is inside an iteration", d.ID)
		}
		if !d.Kind.Iterates() {
			continue
		}
		if depth == MaxNesting {
			b.fail(n.name(), "", "iterations nest more than %d deep", MaxNesting)
			return false
		}
		b.declareHeads(ref)
		if !b.declare(d.Body, ref, cmp.Or(d.Parallelism, b.parallelism), depth+1) {
			return false
		}
	}
	return true
}

func (b *builder) checkGoDef(d *Def) bool {
	if err := programSyntax().kind.Check(&d.Kind); err != nil {
		b.fail(d.src, "", "the kind of operator %q %v", d.ID, err)
		return false
	}
	_, fault := checkKeys(d, programSyntax().keys)
	if fault != "" {
		b.fail(d.src, "", "%s %q %s", d.Kind, d.ID, fault)
	}
	return fault == ""
}

func (b *builder) declareHeads(iteration Ref) {
	outer := b.nodes[iteration]
	head := func(kind Kind, id string) Ref {
		return b.add(draft{Node: Node{Within: iteration, Parallelism: outer.Parallelism}, def: outer.def, id: id, kind: kind, depth: outer.depth + 1})
	}
	loop := &Loop{Solution: NoRef, Next: NoRef, Delta: NoRef, UntilEmpty: NoRef}
	if d := outer.def; d.Kind == BulkIteration {
		loop.Head = head(PartialSolution, d.As)
	} else {
		if d.misread {
			d.Solution, d.Workset = cmp.Or(d.Solution, &HeadDef{}), cmp.Or(d.Workset, &HeadDef{})
		}
		loop.Solution = head(SolutionSet, d.Solution.As)
		loop.Head = head(Workset, d.Workset.As)
	}
	b.nodes[iteration].Loop = loop
}

func (b *builder) add(n draft) Ref {
	ref := Ref(len(b.nodes))
	b.nodes = append(b.nodes, n)
	first, taken := b.ids[n.id]
	switch {
	case n.id == "":
		if !n.def.misread {
			b.fail(n.name(), "", "an id cannot be empty")
		}
		return ref
	case taken:
		fix := "ids are unique over the whole program"
		if line := b.nodes[first].name().Span().Line; line > 0 {
			fix = fmt.Sprintf("first used on line %d; %s", line, fix)
		}
		b.fail(n.name(), fix, "the id %q is used twice", n.id)
		return ref
	case strings.Contains(n.id, "."):
		b.fail(n.name(), "those belong to nodes that the optimizer adds", "the id %q has a dot", n.id)
	}
	b.ids[n.id] = ref
	return ref
}

// reads yields each node that n reads, with the number of its slot: inputs, side inputs, then feedback.
func (n *Node) reads() iter.Seq2[int, *Ref] {
	return func(yield func(int, *Ref) bool) {
		for slot := range n.slots() {
			if ref := n.slot(slot); *ref != NoRef && !yield(slot, ref) {
				return
			}
		}
	}
}

var feedbackKeys = [...]string{"delta", "next", "until_empty"}

func (n *Node) slots() int {
	if n.Loop != nil {
		return len(n.Inputs) + len(feedbackKeys)
	}
	return len(n.Inputs) + len(n.Broadcast)
}

func (n *Node) slot(slot int) *Ref {
	switch i := slot - len(n.Inputs); {
	case i < 0:
		return &n.Inputs[slot]
	case n.Loop != nil:
		return [...]*Ref{&n.Loop.Delta, &n.Loop.Next, &n.Loop.UntilEmpty}[i]
	default:
		return &n.Broadcast[i].From
	}
}

// written is where the id in a slot is written.
func (n *draft) written(slot int) document.Value {
	src := n.def.src
	switch i := slot - len(n.Inputs); {
	case i >= 0 && n.Loop != nil:
		return src.Get(feedbackKeys[i])
	case i >= 0:
		return src.Get("broadcast").Get(n.Broadcast[i].Name)
	case n.kind == Union:
		return src.Get("inputs").Index(slot)
	case n.kind == DeltaIteration:
		return src.Get([...]string{"solution", "workset"}[slot]).Get("input")
	case n.kind.Pairs():
		return src.Get(sideNames[slot])
	default:
		return src.Get("input")
	}
}

var sideNames = [...]string{"left", "right"}

func (d *Def) inputIDs() []string {
	switch {
	case oneInput.has(d.Kind):
		return []string{d.Input}
	case d.Kind.Pairs():
		return []string{d.Left, d.Right}
	case d.Kind == DeltaIteration:
		return []string{d.Solution.Input, d.Workset.Input}
	default:
		return slices.Clip(d.Inputs)
	}
}

// connect resolves the ids that a node reads.
func (b *builder) connect(ref Ref) {
	n := &b.nodes[ref]
	if n.kind.Head() {
		return
	}
	ids := n.def.inputIDs()
	n.Inputs = make([]Ref, len(ids))
	if n.Loop != nil {
		ids = append(ids, n.def.Delta, n.def.Next, n.def.UntilEmpty)
	}
	if len(n.def.Broadcast) > 0 {
		byName := func(a, b Item) int { return cmp.Compare(a.Name, b.Name) }
		for i, side := range slices.SortedFunc(slices.Values(n.def.Broadcast), byName) {
			if side.Name == "" || (i > 0 && side.Name == n.Broadcast[i-1].Name) {
				b.fail(n.def.src.Get("broadcast"), "", "each side input of %q needs a name of its own", n.id)
			}
			n.Broadcast, ids = append(n.Broadcast, SideInput{Name: side.Name}), append(ids, side.Text)
		}
	}
	for slot, id := range ids {
		*n.slot(slot) = b.resolve(ref, slot, id)
	}
}

func (b *builder) resolve(reader Ref, slot int, id string) Ref {
	n := &b.nodes[reader]
	feedback := n.Loop != nil && slot >= len(n.Inputs)
	if b.report.Full() || (id == "" && (feedback || n.def.misread)) {
		return NoRef
	}
	scope := n.Within
	if feedback {
		scope = reader
	}
	ref, found := b.ids[id]
	switch {
	case !found:
		b.fail(n.written(slot), diag.Suggest(id, b.otherIDs(n.id)), "%s %q reads %q, which is not an operator", n.kind, n.id, id)
	case b.nodes[ref].kind == Sink:
		b.fail(n.written(slot), "read the sink's input", "%s %q reads the sink %q, which has no output", n.kind, n.id, id)
	case !b.encloses(b.nodes[ref].Within, scope):
		b.fail(n.written(slot), "only the iteration's result can be read from outside",
			"%s %q reads %q, which is inside the iteration %q", n.kind, n.id, id, b.nodes[b.nodes[ref].Within].id)
	default:
		return ref
	}
	return NoRef
}

func (b *builder) otherIDs(own string) []string {
	ids := make([]string, 0, len(b.nodes))
	for i := range b.nodes {
		if id := b.nodes[i].id; id != own {
			ids = append(ids, id)
		}
	}
	return ids
}

// encloses reports whether an iteration is a scope or lies around it. NoRef is the whole program.
func (b *builder) encloses(iteration, scope Ref) bool {
	for scope != iteration && scope != NoRef {
		scope = b.nodes[scope].Within
	}
	return scope == iteration
}
