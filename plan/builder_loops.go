package plan

import (
	"cmp"

	"github.com/dagc/dagc/plan/field"
)

// IterationSpec is how a delta iteration begins.
type IterationSpec struct {
	// Solution and Workset give the rows of the first round.
	Solution, Workset Ref
	// Keys identify a row of the solution. Without any, each round's delta is appended, and the body cannot read the solution set.
	Keys []field.Col
	// MaxIterations is zero for Unlimited.
	MaxIterations int
}

// Iteration is a delta iteration whose body is being built over its two heads.
type Iteration struct {
	SolutionSet, Workset Ref

	label Label
	ref   Ref
}

// BeginIteration opens a delta iteration, which is SQL's WITH RECURSIVE. Until EndIteration, the operators
// that depend on its heads make up its body. All others stay outside, where anything may read them.
func (b *Builder) BeginIteration(l Label, spec IterationSpec) (Iteration, error) {
	op := &Operator{Kind: DeltaIteration, Keys: [2][]field.Col{spec.Keys}, MaxIterations: cmp.Or(spec.MaxIterations, Unlimited)}
	if b.open != NoRef && b.nodes[b.open].depth+1 == MaxNesting {
		return Iteration{}, l.refuse("", "iterations nest more than %d deep", MaxNesting)
	}
	ref, err := b.add(l, op, nil, spec.Solution, spec.Workset)
	if err != nil {
		return Iteration{}, err
	}
	b.open = ref
	head := func(kind Kind, initial Ref, keys []field.Col) (Ref, error) {
		label := Label{ID: b.FreshID(l.ID + "_" + kind.String()), At: l.At}
		return b.place(label, &Operator{ID: label.ID, Kind: kind, At: l.At, Fields: b.Fields(initial), Keys: [2][]field.Col{keys}}, nil)
	}
	loop := Iteration{label: l, ref: ref}
	if loop.SolutionSet, err = head(SolutionSet, spec.Solution, spec.Keys); err == nil {
		loop.Workset, err = head(Workset, spec.Workset, nil)
	}
	return loop, err
}

// EndIteration closes the innermost open iteration, and returns its result. In each round delta updates
// the solution, and next is the following workset. Their columns go by position, and are cast to the heads' types.
func (b *Builder) EndIteration(loop Iteration, delta, next Ref) (Ref, error) {
	if loop.ref != b.open || !b.encloses(b.nodes[delta].Within, b.open) || !b.encloses(b.nodes[next].Within, b.open) {
		return NoRef, loop.label.refuse("", "the iteration %q overlaps another", loop.label.ID)
	}
	fed, err := b.convert(loop.label, delta, b.Fields(loop.SolutionSet))
	if err != nil {
		return NoRef, err
	}
	if next == delta && b.Fields(fed).Equal(b.Fields(loop.Workset)) {
		next = fed
	}
	if next, err = b.convert(loop.label, next, b.Fields(loop.Workset)); err != nil {
		return NoRef, err
	}
	n := &b.nodes[loop.ref]
	n.Loop = &Loop{Head: loop.Workset, Solution: loop.SolutionSet, Next: next, Delta: fed, UntilEmpty: NoRef}
	b.open = n.Within
	return loop.ref, nil
}
