package rewrite

import (
	"hash/maphash"
	"reflect"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/props"
)

// mergeEqual sets up the units, makes one of operators that do the same, and drops each distinct that does nothing.
func (r *rewriter) mergeEqual() {
	for i := range r.units {
		u := &r.units[i]
		u.Node, u.ref, u.same = &r.program.Nodes[i], plan.Ref(i), u
	}
	r.fix()
	facts := r.uniqueness()
	seed := maphash.MakeSeed()
	seen := make(map[uint64]*unit, len(r.units))
	for i := range r.units {
		u := &r.units[i]
		if u.fixed || u.fedBack || u.Opaque() || u.Kind == plan.Sink || u.Kind.Iterates() || u.Kind.Head() {
			continue
		}
		if u.Kind == plan.Distinct && facts[u.Inputs[0]].UniqueOn(u.Keys[0]) && r.unit(u.Inputs[0]).Parallelism == u.Parallelism {
			u.same = r.unit(u.Inputs[0])
			u.same.vouches = true
			r.record(dropDistinct, []string{u.ID, u.same.ID}, u.ID, u.same.ID)
			continue
		}
		hash := r.hash(seed, u)
		if first := seen[hash]; first == nil {
			seen[hash] = u
		} else if r.equal(first, u) {
			u.same = first
			r.record(mergeEqual, []string{u.ID, first.ID}, u.ID, first.ID)
		}
	}
	var refs []plan.Ref
	for i := range slices.Backward(r.units) {
		if u := &r.units[i]; u.same == u {
			refs = reads(refs[:0], u.Node)
			for _, ref := range refs {
				in := r.unit(ref)
				in.readers, in.vouches = in.readers+1, in.vouches || u.vouches
			}
		}
	}
}

// fix marks the operators that stay where they are.
func (r *rewriter) fix() {
	// A hint that forbids shipping may count on how anything before it has left the rows.
	counted := make([]bool, len(r.units))
	for i, n := range slices.Backward(r.program.Nodes) {
		r.units[i].fixed = counted[i] || n.Hints != nil || n.OwnParallelism
		for side, in := range n.Inputs {
			keyed := side < 2 && (n.Keys[side] != nil || n.SortBy[side] != nil)
			counted[in] = counted[in] || counted[i] || (keyed && n.Hints != nil && n.Hints.Ship[side] == plan.Forward)
		}
		if n.Loop != nil {
			for _, ref := range reads(nil, &n)[len(n.Inputs):] {
				r.units[ref].fedBack = true
				counted[ref] = counted[ref] || counted[i]
			}
		}
	}
	// The join that meets a replicated source or the solution set is the one place where they may be read.
	special := make([]bool, len(r.units))
	for i := range r.units {
		u := &r.units[i]
		meets := slices.ContainsFunc(u.Inputs, func(in plan.Ref) bool { return special[in] })
		special[i] = u.Kind == plan.SolutionSet || (u.Layout != nil && u.Layout.Replicated) || (meets && u.Kind.RecordWise())
		u.fixed = u.fixed || special[i] || meets
	}
}

// uniqueness derives what is known of each operator's rows, if any distinct can profit by it.
func (r *rewriter) uniqueness() []props.Facts {
	if !slices.ContainsFunc(r.program.Nodes, func(n plan.Node) bool { return n.Kind == plan.Distinct }) {
		return nil
	}
	facts := make([]props.Facts, len(r.units))
	var inputs []*props.Facts
	for i, n := range r.program.Nodes {
		inputs = inputs[:0]
		for _, in := range n.Inputs {
			inputs = append(inputs, &facts[in])
		}
		facts[i] = props.Derive(n.Operator, inputs)
	}
	return facts
}

// hash covers what commonly tells two operators apart.
func (r *rewriter) hash(seed maphash.Seed, u *unit) uint64 {
	h := hasher{seed: seed}
	h.add(uint64(u.Kind), uint64(u.JoinType), uint64(u.Within), uint64(u.Limit), uint64(u.Method))
	for _, in := range u.Inputs {
		h.add(uint64(r.unit(in).ref))
	}
	for side := range 2 {
		for _, col := range u.Keys[side] {
			h.add(uint64(col))
		}
		for _, key := range u.SortBy[side] {
			h.add(maphash.Comparable(seed, key))
		}
	}
	for _, f := range u.Fields {
		h.add(maphash.String(seed, f.Name))
	}
	if u.File != nil {
		h.add(maphash.String(seed, u.File.Path))
	}
	h.expr(u.Where)
	for _, e := range u.Select {
		h.expr(e)
	}
	for _, aggregate := range u.Aggregates {
		h.add(uint64(aggregate.Reducer))
		h.expr(aggregate.Arg)
	}
	return h.sum
}

type hasher struct {
	seed maphash.Seed
	sum  uint64
}

func (h *hasher) add(words ...uint64) {
	for _, word := range words {
		h.sum = maphash.Comparable(h.seed, [2]uint64{h.sum, word})
	}
}

func (h *hasher) expr(e *expr.Expr) {
	if e == nil {
		return
	}
	h.add(uint64(e.Op) | uint64(e.Func)<<8 | uint64(e.Side)<<16 | uint64(e.Type)<<24 | uint64(e.Col)<<32)
	if e.Op == expr.Literal {
		h.add(maphash.Comparable(h.seed, e.Value))
	}
	for _, arg := range e.Args {
		h.expr(arg)
	}
}

func (r *rewriter) equal(a, b *unit) bool {
	renamed := *b.Operator
	renamed.ID, renamed.At = a.ID, a.At
	return a.Within == b.Within && reflect.DeepEqual(a.Operator, &renamed) &&
		slices.EqualFunc(a.Inputs, b.Inputs, func(x, y plan.Ref) bool { return r.unit(x) == r.unit(y) })
}
