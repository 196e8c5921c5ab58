package dag

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/plan/props"
)

// Edge is a node's connection to an input.
type Edge struct {
	From *Node
	// Hint is the only ship strategy allowed, if any.
	Hint plan.Ship

	// What the search chose.
	Ship    plan.Ship
	Combine bool
	Local   physical.Local
	// To is the partitioning that shipping gives, over From's classes.
	To    props.Partitioning
	Order field.Order
}

// MayForward reports whether the hint lets the rows stay where they are.
func (e *Edge) MayForward() bool { return e.Hint == 0 || e.Hint == plan.Forward }
