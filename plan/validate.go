package plan

import (
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/field"
)

// checkLoops checks what feeds each iteration back, and who reads each solution set.
func (b *builder) checkLoops(order []Ref) {
	// Bit d of a node's entry says that it depends on the head of the iteration around it at depth d.
	follows := make([]uint64, len(b.nodes))
	wired := b.report.Len() == 0 || b.wired()
	for _, ref := range order {
		n := &b.nodes[ref]
		if b.report.Full() {
			return
		}
		for slot, read := range n.reads() {
			follows[ref] |= follows[*read]
			if b.nodes[*read].kind == SolutionSet {
				b.checkProbe(n, slot)
			}
		}
		if n.kind.Head() {
			for _, input := range b.nodes[n.Within].Inputs {
				if input != NoRef {
					follows[ref] |= follows[input]
				}
			}
			if n.kind != SolutionSet {
				follows[ref] |= 1 << (n.depth - 1)
			}
		}
		if n.Loop != nil {
			b.checkFeedback(n, !wired || follows[n.Loop.Next]&(1<<n.depth) != 0)
			follows[ref] &^= 1 << n.depth
		}
	}
}

// wired reports whether every node reads all that it was meant to.
func (b *builder) wired() bool {
	for i := range b.nodes {
		n := &b.nodes[i]
		lacksSideInput := slices.ContainsFunc(n.Broadcast, func(s SideInput) bool { return s.From == NoRef })
		if n.def.misread || slices.Contains(n.Inputs, NoRef) || lacksSideInput || (n.Loop != nil && n.Loop.Next == NoRef) {
			return false
		}
	}
	return true
}

func (b *builder) checkFeedback(n *draft, nextFollowsHead bool) {
	if !nextFollowsHead {
		b.fail(n.def.src.Get("next"), "every round would give the same rows",
			"%s %q has a next, %q, that does not depend on %q", n.kind, n.id, n.def.Next, b.nodes[n.Loop.Head].id)
	}
	matches := func(key string, fed, head Ref) {
		if fault := b.difference(b.fieldsOf(head), b.fieldsOf(fed)); fault != "" {
			b.fail(n.def.src.Get(key), "", "%s %q needs the fields of %q in its %s, but %q %s",
				n.kind, n.id, b.nodes[head].id, key, b.nodes[fed].id, fault)
		}
	}
	matches("next", n.Loop.Next, n.Loop.Head)
	matches("delta", n.Loop.Delta, n.Loop.Solution)
}

// checkProbe checks a reader of a solution set, which is an index: it can be asked for keys, and not scanned.
func (b *builder) checkProbe(n *draft, slot int) {
	set := &b.nodes[*n.slot(slot)]
	if !n.OwnParallelism {
		n.Parallelism = set.Parallelism // a probe runs where the index is
	}
	refuse := func(fix, how string) {
		b.fail(n.written(slot), fix, "%s %q reads the solution set %q%s", n.kind, n.id, set.id, how)
	}
	switch {
	case !keyedPairs.has(n.kind) || slot > Right:
		refuse("only a join or co_group on its keys may", "")
	case n.Inputs[1-slot] != NoRef && b.nodes[n.Inputs[1-slot]].kind == SolutionSet:
		if slot == Right {
			refuse("one side must bring the keys to look up", ", and a solution set on its other side too")
		}
	case n.kind == Join && n.def.Type.Preserves(slot):
		refuse("the solution set is only probed, so its unmatched rows are never seen", " on a side that a "+n.def.Type.String()+" join preserves")
	case n.Parallelism != set.Parallelism:
		refuse("give it the iteration's parallelism", " at another parallelism")
	case n.Operator != nil && n.Fields != nil && set.Fields != nil && !field.SameCols(n.Keys[slot], set.Keys[0]):
		if !slices.Contains(set.Keys[0], field.None) && !slices.Contains(n.Keys[slot], field.None) {
			refuse("its keys are "+strings.Join(set.def.Solution.Keys, ", "), " by other keys than its own")
		}
	}
}

// checkReplication follows the copies of each replicated source to a join or cross that uses each row once.
func (b *builder) checkReplication(order []Ref) {
	origins := make([]*draft, len(b.nodes))
	for _, ref := range order {
		n := &b.nodes[ref]
		if !n.reached || b.report.Full() {
			return
		}
		if n.kind == Source && n.def.Replicated {
			origins[ref] = n
		}
		paired := (n.kind == Join || n.kind == Cross) && !slices.Contains(n.Inputs, NoRef)
		both := paired && origins[n.Inputs[Left]] != nil && origins[n.Inputs[Right]] != nil
		for slot, read := range n.reads() {
			origin := origins[*read]
			if origin == nil {
				continue
			}
			refuse := func(fix, how string) {
				b.fail(n.written(slot), fix, "%s %q reads the replicated source %q%s", n.kind, n.id, origin.id, how)
			}
			switch {
			case slot >= len(n.Inputs) || !n.kind.Descriptor().KeepsReplicas && n.kind != Join && n.kind != Cross:
				refuse("it must reach a join or cross through record-wise operators", ", and would see each row once for each task")
			case n.Parallelism != origin.Parallelism:
				refuse("give both one parallelism", " at another parallelism")
			case both || n.kind.Descriptor().KeepsReplicas:
				origins[ref] = origin
			case n.def.Type.Preserves(slot):
				refuse("each task would judge its rows anew", " on a side that a "+n.def.Type.String()+" join preserves")
			}
		}
	}
}
