package plan

import (
	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan/field"
)

// Definition is a program as written. New turns it into a Program. Its fields and those of Def are
// the keys of the YAML format, and a zero value is a key left out.
type Definition struct {
	Name        string
	Parallelism int
	Mode        ExecutionMode
	Cluster     Cluster
	PostPass    string
	Operators   []Def

	src document.Value
}

// Def is an operator as written: it names its inputs and fields, and may use shorthands.
type Def struct {
	ID   string
	Kind Kind

	Input, Left, Right string
	Inputs             []string
	// Broadcast gives each side input's name and the id that it comes from.
	Broadcast   []Item
	Parallelism int

	Fn     string
	Fields field.Schema
	// Forwards gives input fields such as "x" or "left.x", each with its output's name where that differs.
	Forwards    []Item
	ForwardsAll bool

	Where string
	// Select gives expressions. One without a name is an entry of SQL's select list, such as "*" or "a + 1 AS b".
	Select     []Item
	Aggregates []Item

	Keys, LeftKeys, RightKeys       []string
	SortBy, LeftSortBy, RightSortBy []string
	Type                            JoinType
	Method                          Ship
	Partitioner                     string
	Combinable                      bool
	Limit                           *int64

	File
	PartitionedBy, SortedBy, GroupedBy []string
	Replicated                         bool

	As                      string
	Solution, Workset       *HeadDef
	MaxIterations           int
	Body                    []Def
	Next, Delta, UntilEmpty string

	Stats *StatsDef
	Hints HintsDef

	src document.Value
	// misread marks a definition whose errors are already reported, and which may lack keys because of them.
	misread bool
}

// Item is text under a name.
type Item struct {
	Name, Text string
}

// HeadDef is the solution or the workset of a delta iteration. Only the solution has keys.
type HeadDef struct {
	Input, As string
	Keys      []string
}

// StatsDef is an operator's statistics as written, or the path of the YAML file that holds them.
type StatsDef struct {
	Path string

	Rows, Size, RowSize, Selectivity Amount

	Unique  [][]string
	Columns []ColumnDef
	Sampled bool

	src document.Value
}

// ColumnDef is the statistics of one column as written. Min and Max are as in a CSV file, and nil where unknown.
type ColumnDef struct {
	Name                   string
	Distinct, Nulls, Width Amount
	Min, Max               *string

	// numeric has Min and Max saved as numbers.
	numeric bool
}

// HintsDef is an operator's hints as written.
type HintsDef struct {
	Ship, LeftShip, RightShip Ship
	Strategy                  Strategy
	Combine                   CombineHint
}
