package plan

import (
	"math"
	"slices"

	"github.com/dagc/dagc/plan/access"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Descriptor answers the questions that the optimizer asks of every kind of operator. Whatever a
// descriptor leaves out has the safe answer: the operator keeps no property, reads every column and
// lets no filter pass. One without a distribution or strategies cannot be planned at all.
type Descriptor struct {
	Name                 string
	MinInputs, MaxInputs int
	// Internal marks a kind that no program names: the head of an iteration, or a node that the optimizer adds.
	Internal bool

	// NeedsSortedInput says that the input must arrive in the order SortBy, where the strategy asks for no other.
	NeedsSortedInput bool
	// Grouping says that the operator reduces all rows with equal keys, from whichever task they come.
	Grouping bool
	// RecordWise says that the operator looks at one row at a time.
	RecordWise bool

	// KeepsOrder says that rows leave in the order in which they came, as far as their fields are forwarded.
	KeepsOrder bool
	// KeepsReplicas says that where every task gets all rows, every task yields all rows.
	KeepsReplicas bool
	// Uniqueness says where the output's unique keys come from.
	Uniqueness Uniqueness

	// construct checks an operator's parts, and derives its output.
	construct    func(*construction)
	distribution func(*Operator) Distribution
	strategies   func(*Operator) []Strategy
	// blocks reports whether a task takes all of its input before it emits anything.
	blocks func(Strategy) bool
	// reads names the input columns that one output column is computed from.
	reads func(op *Operator, out int, read ColumnVisitor)
	// passesFilter reports whether a filter on a forwarded column of an input may run before the operator.
	passesFilter func(op *Operator, side int, col field.Col) bool
}

// Takes reports whether an operator of the kind can have so many inputs.
func (d *Descriptor) Takes(inputs int) bool { return d.MinInputs <= inputs && inputs <= d.MaxInputs }

// anyNumber is the MaxInputs of a kind that has no limit.
const anyNumber = math.MaxInt

var descriptors = [...]Descriptor{
	Source: {Name: "source", construct: constructSource, distribution: needs(Anywhere), strategies: streams},
	Sink: {
		Name: "sink", MinInputs: 1, MaxInputs: 1, construct: constructSink, distribution: needs(Anywhere), strategies: streams,
		NeedsSortedInput: true, KeepsOrder: true, Uniqueness: InputUnique,
	},
	Map: {
		Name: "map", MinInputs: 1, MaxInputs: 1, construct: constructMap, distribution: needs(Anywhere), strategies: streams,
		RecordWise: true, KeepsOrder: true, KeepsReplicas: true, Uniqueness: InputUnique, reads: readsSelected, passesFilter: always,
	},
	Filter: {
		Name: "filter", MinInputs: 1, MaxInputs: 1, construct: constructFilter, distribution: needs(Anywhere), strategies: streams,
		RecordWise: true, KeepsOrder: true, KeepsReplicas: true, Uniqueness: InputUnique, reads: readsForwarded, passesFilter: always,
	},
	FlatMap: {
		Name: "flat_map", MinInputs: 1, MaxInputs: 1, distribution: needs(Anywhere), strategies: streams,
		RecordWise: true, KeepsOrder: true, KeepsReplicas: true, passesFilter: always,
	},
	MapPartition: {
		Name: "map_partition", MinInputs: 1, MaxInputs: 1, distribution: needs(Anywhere), strategies: streams, KeepsReplicas: true,
	},
	Reduce: {
		Name: "reduce", MinInputs: 1, MaxInputs: 1, construct: constructReduce, distribution: needsGroups, strategies: foldsGroups,
		Grouping: true, Uniqueness: KeysUnique, blocks: unlessSorted, passesFilter: onKeys,
	},
	GroupReduce: {
		Name: "group_reduce", MinInputs: 1, MaxInputs: 1, construct: constructGrouped, distribution: needsGroups, strategies: holdsGroups,
		Grouping: true, NeedsSortedInput: true, passesFilter: onKeys,
	},
	GroupCombine: {
		Name: "group_combine", MinInputs: 1, MaxInputs: 1, construct: constructGrouped, distribution: needs(Anywhere), strategies: holdsGroups, NeedsSortedInput: true,
	},
	Aggregate: {
		Name: "aggregate", MinInputs: 1, MaxInputs: 1, construct: constructAggregate, distribution: needsGroups, strategies: foldsGroups,
		Grouping: true, Uniqueness: KeysUnique, blocks: unlessSorted, reads: readsAggregated, passesFilter: onKeys,
	},
	Distinct: {
		Name: "distinct", MinInputs: 1, MaxInputs: 1, construct: constructDistinct, distribution: needsGroups, strategies: foldsGroups,
		Grouping: true, Uniqueness: KeysUnique, blocks: unlessSorted, reads: readsForwarded, passesFilter: onKeys,
	},
	Join: {
		Name: "join", MinInputs: 2, MaxInputs: 2, construct: constructPair, distribution: needsPartners, strategies: joins,
		Uniqueness: PairsUnique, reads: readsSelected, passesFilter: unlessPadded,
	},
	CoGroup: {
		Name: "co_group", MinInputs: 2, MaxInputs: 2, construct: constructPair, distribution: needs(CoPartitioned), strategies: runs(Merge),
	},
	Cross: {
		Name: "cross", MinInputs: 2, MaxInputs: 2, construct: constructPair, distribution: needs(OneSideEverywhere), strategies: joins,
		Uniqueness: PairsUnique, reads: readsSelected, passesFilter: always,
	},
	Union: {
		Name: "union", MinInputs: 2, MaxInputs: anyNumber, construct: constructUnion, distribution: needs(Anywhere), strategies: streams,
		reads: readsForwarded, passesFilter: always,
	},
	Partition: {
		Name: "partition", MinInputs: 1, MaxInputs: 1, construct: constructPartition, distribution: needsItsMethod, strategies: streams,
		KeepsOrder: true, Uniqueness: InputUnique, reads: readsForwarded, passesFilter: always,
	},
	SortPartition: {
		Name: "sort_partition", MinInputs: 1, MaxInputs: 1, construct: constructSort, distribution: needs(Anywhere), strategies: streams,
		NeedsSortedInput: true, KeepsOrder: true, KeepsReplicas: true, Uniqueness: InputUnique, reads: readsForwarded, passesFilter: always,
	},
	Sort: {
		Name: "sort", MinInputs: 1, MaxInputs: 1, construct: constructSort, distribution: needsTotalOrder, strategies: streams,
		NeedsSortedInput: true, KeepsOrder: true, Uniqueness: InputUnique, reads: readsForwarded, passesFilter: unlessCut,
	},
	Limit: {
		Name: "limit", MinInputs: 1, MaxInputs: 1, construct: constructLimit, distribution: needs(OneTask), strategies: streams,
		Uniqueness: InputUnique, reads: readsForwarded,
	},
	Values: {Name: "values", construct: constructRows, distribution: needs(OneTask), strategies: streams, reads: readsRows},
	Expand: {
		Name: "expand", MinInputs: 1, MaxInputs: 1, construct: constructRows, distribution: needs(Anywhere), strategies: streams,
		RecordWise: true, KeepsOrder: true, KeepsReplicas: true, reads: readsRows, passesFilter: always,
	},
	Window: {
		Name: "window", MinInputs: 1, MaxInputs: 1, construct: constructWindow, distribution: needsGroups, strategies: sortsGroups,
		NeedsSortedInput: true, KeepsOrder: true, Uniqueness: InputUnique, reads: readsWindowed, passesFilter: onKeys,
	},
	BulkIteration: {
		Name: "bulk_iteration", MinInputs: 1, MaxInputs: 1, construct: constructIteration, distribution: needs(AsItsHeads), strategies: streams,
		blocks: underAny,
	},
	DeltaIteration: {
		Name: "delta_iteration", MinInputs: 2, MaxInputs: 2, construct: constructIteration, distribution: needs(AsItsHeads), strategies: streams,
		blocks: underAny,
	},

	PartialSolution: {Name: "partial_solution", Internal: true, distribution: needs(AsItsFeedback), strategies: streams},
	SolutionSet:     {Name: "solution_set", Internal: true, distribution: needsIndex, strategies: streams},
	Workset:         {Name: "workset", Internal: true, distribution: needs(AsItsFeedback), strategies: streams},

	Combine: {
		Name: "combine", Internal: true, MinInputs: 1, MaxInputs: 1, distribution: needs(Anywhere), strategies: foldsGroups, Uniqueness: InputUnique,
	},
	Sample: {Name: "sample", Internal: true, MinInputs: 1, MaxInputs: 1, distribution: needs(Anywhere), strategies: streams, blocks: underAny},
	Boundaries: {
		Name: "boundaries", Internal: true, MinInputs: 1, MaxInputs: 2, distribution: needs(Anywhere), strategies: runs(All), blocks: underAny,
	},

	SQL: {Name: "sql"},
}

// Descriptor describes the kind, and must not be changed. For an unknown kind it is empty.
func (k Kind) Descriptor() *Descriptor {
	if int(k) >= len(descriptors) {
		k = 0
	}
	return &descriptors[k]
}

// Distribution is how an operator needs the rows of its inputs spread over its tasks.
type Distribution uint8

// The distributions.
const (
	// Undescribed is that of an unknown kind, and nothing satisfies it.
	Undescribed Distribution = iota
	// Anywhere takes rows in whichever task they are.
	Anywhere
	// OneTask needs all rows in a single task.
	OneTask
	// KeysTogether needs rows with equal keys in one task, by any means.
	KeysTogether
	// ExactlyOnKeys needs rows placed by a hash of exactly the keys, or by the operator's partitioner.
	ExactlyOnKeys
	// InRanges needs each task to have one range of the order SortBy.
	InRanges
	// Rebalanced needs rows dealt out evenly.
	Rebalanced
	// CoPartitioned needs the rows of both sides with equal keys in one task.
	CoPartitioned
	// OneSideEverywhere needs every task to have all of one side, which the operator must not preserve.
	OneSideEverywhere
	// PartnersTogether is satisfied by either CoPartitioned or OneSideEverywhere.
	PartnersTogether
	// AsItsFeedback is that of a loop's head, which has what both its initial input and its feedback have.
	AsItsFeedback
	// AsItsHeads is that of an iteration, whose feedback must give what its heads are taken to have.
	AsItsHeads
)

// Distribution returns what the operator needs of its inputs' partitioning.
func (op *Operator) Distribution() Distribution {
	if distribution := op.Kind.Descriptor().distribution; distribution != nil {
		return distribution(op)
	}
	return Undescribed
}

// Gathers reports whether the operator runs in one task.
func (op *Operator) Gathers() bool { return op.Distribution() == OneTask }

func needs(d Distribution) func(*Operator) Distribution {
	return func(*Operator) Distribution { return d }
}

func needsGroups(op *Operator) Distribution {
	switch {
	case len(op.Keys[0]) == 0:
		return OneTask
	case op.Partitioner != "":
		return ExactlyOnKeys
	default:
		return KeysTogether
	}
}

func needsPartners(op *Operator) Distribution {
	switch {
	case len(op.Keys[Left]) > 0:
		return PartnersTogether
	case op.JoinType == FullOuter:
		return OneTask
	default:
		return OneSideEverywhere
	}
}

func needsItsMethod(op *Operator) Distribution {
	switch op.Method {
	case Hash, Custom:
		return ExactlyOnKeys
	case Range:
		return InRanges
	case Rebalance:
		return Rebalanced
	default:
		return Anywhere
	}
}

func needsTotalOrder(op *Operator) Distribution {
	if op.Cuts() {
		return OneTask
	}
	return InRanges
}

func needsIndex(op *Operator) Distribution {
	if len(op.Keys[0]) == 0 {
		return Anywhere
	}
	return ExactlyOnKeys
}

// Uniqueness says which sets of an operator's output columns no two rows agree on.
type Uniqueness uint8

// The sources of unique keys.
const (
	// NoneUnique knows of none.
	NoneUnique Uniqueness = iota
	// InputUnique keeps the input's, since each of its rows gives at most one.
	InputUnique
	// KeysUnique yields one row for each value of the keys.
	KeysUnique
	// PairsUnique keeps those of a side whose rows each find at most one partner.
	PairsUnique
)

// Strategies lists the algorithms that can run the operator, the usual one first. The list must not be changed.
func (op *Operator) Strategies(probesSolutionSet bool) []Strategy {
	switch strategies := op.Kind.Descriptor().strategies; {
	case strategies == nil:
		return nil
	case probesSolutionSet:
		return onlyProbe
	default:
		return strategies(op)
	}
}

var (
	onlyProbe   = []Strategy{ProbeSolutionSet}
	onlyStream  = []Strategy{Stream}
	onlyAll     = []Strategy{All}
	onlySorted  = []Strategy{SortedGroup}
	sortedFirst = []Strategy{SortedGroup, HashGroup}
	hashedFirst = []Strategy{HashGroup, SortedGroup}
	keyedJoins  = []Strategy{HashBuildRight, HashBuildLeft, Merge, NestedLoopBuildRight, NestedLoopBuildLeft}
	indexJoins  = []Strategy{IndexBuildRight, IndexBuildLeft, NestedLoopBuildRight, NestedLoopBuildLeft}
	nestedLoops = []Strategy{NestedLoopBuildRight, NestedLoopBuildLeft}
)

func runs(strategies ...Strategy) func(*Operator) []Strategy {
	return func(*Operator) []Strategy { return strategies }
}

func streams(*Operator) []Strategy { return onlyStream }

// foldsGroups is for an operator that keeps one row for each group.
func foldsGroups(op *Operator) []Strategy {
	if len(op.Keys[0]) == 0 {
		return onlyAll
	}
	return hashedFirst
}

// holdsGroups is for an operator that sees all rows of a group at once.
func holdsGroups(op *Operator) []Strategy {
	switch {
	case len(op.Keys[0]) == 0:
		return onlyAll
	case len(op.SortBy[0]) > 0:
		return onlySorted
	default:
		return sortedFirst
	}
}

func joins(op *Operator) []Strategy {
	switch {
	case len(op.Keys[Left]) > 0:
		return keyedJoins
	case access.Selective(op.Where):
		return indexJoins
	default:
		return nestedLoops
	}
}

// Blocks reports whether, under a strategy, each task takes all of its input before it emits anything.
func (op *Operator) Blocks(strategy Strategy) bool {
	blocks := op.Kind.Descriptor().blocks
	return blocks != nil && blocks(strategy)
}

func underAny(Strategy) bool { return true }

func unlessSorted(strategy Strategy) bool { return strategy != SortedGroup }

// A ColumnVisitor is told of a column of one input.
type ColumnVisitor func(side int, col field.Col)

func (visit ColumnVisitor) columnsOf(e *expr.Expr) {
	for c := range e.Columns() {
		visit(int(c.Side), c.Col)
	}
}

// ReadsAll reports whether the operator must get every column of its inputs, whichever of its own are wanted.
func (op *Operator) ReadsAll() bool {
	if op.Opaque() {
		return op.ReadFields == nil
	}
	return op.Kind.Descriptor().reads == nil
}

// Reads names the input columns that the operator needs in order to yield the wanted ones of its
// own, some perhaps twice. It reports false, and names none, where the operator ReadsAll.
func (op *Operator) Reads(wanted []bool, read ColumnVisitor) bool {
	if op.ReadsAll() {
		return false
	}
	for side := range op.Keys {
		for _, key := range op.Keys[side] {
			read(side, key)
		}
		for _, key := range op.SortBy[side] {
			read(side, key.Col)
		}
	}
	read.columnsOf(op.Where)
	for side, cols := range op.ReadFields {
		for _, col := range cols {
			read(side, col)
		}
	}
	reads := op.Kind.Descriptor().reads
	if op.Opaque() {
		reads = readsForwarded
	}
	for out := range op.Fields {
		if wanted[out] {
			reads(op, out, read)
		}
	}
	return true
}

func readsForwarded(op *Operator, out int, read ColumnVisitor) {
	for side, forwards := range op.Forwards {
		if forwards[out] != field.None {
			read(side, forwards[out])
		}
	}
}

func readsSelected(op *Operator, out int, read ColumnVisitor) { read.columnsOf(op.Select[out]) }

func readsRows(op *Operator, out int, read ColumnVisitor) {
	for _, row := range op.Rows {
		read.columnsOf(row[out])
	}
}

func readsAggregated(op *Operator, out int, read ColumnVisitor) {
	if i := out - len(op.Keys[0]); i >= 0 {
		for e := range op.Aggregates[i].Exprs() {
			read.columnsOf(e)
		}
	}
}

// PassesFilter reports whether a filter on an output column may instead drop the rows of one input,
// by the column that is forwarded to it.
func (op *Operator) PassesFilter(side int, out field.Col) bool {
	passes := op.Kind.Descriptor().passesFilter
	return passes != nil && op.Forwards[side][out] != field.None && passes(op, side, op.Forwards[side][out])
}

func always(*Operator, int, field.Col) bool { return true }

func onKeys(op *Operator, _ int, col field.Col) bool { return slices.Contains(op.Keys[0], col) }

func unlessPadded(op *Operator, side int, _ field.Col) bool { return !op.JoinType.Pads(side) }

func unlessCut(op *Operator, _ int, _ field.Col) bool { return !op.Cuts() }
