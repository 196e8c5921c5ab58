package plan

import (
	"fmt"

	"github.com/dagc/dagc/internal/enum"
)

// Kind is the sort of an operator: its `op`.
type Kind uint8

// The kinds that programs name, then the heads of iterations, then the kinds that only the optimizer adds.
const (
	Source Kind = iota + 1
	Sink
	Map
	Filter
	FlatMap
	MapPartition
	Reduce
	GroupReduce
	GroupCombine
	Aggregate
	Distinct
	Join
	CoGroup
	Cross
	Union
	Partition
	SortPartition
	Sort
	Limit
	Values
	Expand
	Window
	BulkIteration
	DeltaIteration

	PartialSolution
	SolutionSet
	Workset

	Combine
	Sample
	Boundaries

	// SQL is the kind of a Def alone. Loading expands it, so no operator has it.
	SQL
)

// AllKinds lists every kind, so that a package with a table by kind can test that it is complete.
func AllKinds() []Kind {
	kinds := make([]Kind, SQL-1)
	for i := range kinds {
		kinds[i] = Kind(i + 1)
	}
	return kinds
}

// Kinds names the kinds.
var Kinds = func() enum.Names[Kind] {
	names := make(enum.Names[Kind], len(descriptors))
	for kind := range descriptors {
		names[kind] = descriptors[kind].Name
	}
	return names
}()

// Known reports whether an operator can have the kind.
func (k Kind) Known() bool { return k.Descriptor().distribution != nil }

func (k Kind) String() string {
	if k.Descriptor().Name == "" {
		return fmt.Sprintf("kind %d", uint8(k))
	}
	return k.Descriptor().Name
}

// RecordWise reports whether the operator looks at one row at a time.
func (k Kind) RecordWise() bool { return k.Descriptor().RecordWise }

// Groups reports whether the operator reduces all rows with equal keys, which it needs in one task.
func (k Kind) Groups() bool { return k.Descriptor().Grouping }

// Pairs reports whether the operator has a left and a right input.
func (k Kind) Pairs() bool { return k == Join || k == CoGroup || k == Cross }

// Iterates reports whether the operator is an iteration.
func (k Kind) Iterates() bool { return k == BulkIteration || k == DeltaIteration }

// Head reports whether the operator is where a round of an iteration begins.
func (k Kind) Head() bool { return k == PartialSolution || k == SolutionSet || k == Workset }

// JoinType says which unmatched rows a join keeps.
type JoinType uint8

// The join types.
const (
	Inner JoinType = iota
	LeftOuter
	RightOuter
	FullOuter
	Semi
	Anti
)

// JoinTypes names the join types.
var JoinTypes = enum.Names[JoinType]{"inner", "left", "right", "full", "semi", "anti"}

func (t JoinType) String() string { return JoinTypes[t] }

// The sides of an operator with two inputs.
const (
	Left  = 0
	Right = 1
)

// Pads reports whether the join fills a side's fields with nulls where the other side has no partner.
func (t JoinType) Pads(side int) bool {
	return t == FullOuter || (t == LeftOuter && side == Right) || (t == RightOuter && side == Left)
}

// Preserves reports whether the result depends on a side's row having no partner at all, so that
// the row must be seen by exactly one task.
func (t JoinType) Preserves(side int) bool {
	return t.Pads(1-side) || (t.Filters() && side == Left)
}

// Filters reports whether the join only picks among its left rows.
func (t JoinType) Filters() bool { return t == Semi || t == Anti }
