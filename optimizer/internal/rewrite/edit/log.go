// Package edit holds what all rewrite passes share: the rules and the log of their use, an editor of
// programs, and constructors of operators.
package edit

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// A Log is all that passes hand on beside the program. The zero Log is ready to use.
type Log struct {
	Rewrites []physical.Rewrite
	// Bounded reports that some joins were too many to try every order.
	Bounded bool
	// Estimates spares later passes the work of estimating what the planner of join blocks has made.
	Estimates cost.Memo

	// suffixes counts the ids that were made of each id and suffix.
	suffixes map[[2]string]int
	// trusted holds the ids of the operators whose stated unique keys a rule relied on.
	trusted map[string]bool
}

// Clone returns a log that can go on without changing this one, for a pass that tries two things.
func (l *Log) Clone() *Log {
	return &Log{slices.Clone(l.Rewrites), l.Bounded, l.Estimates, maps.Clone(l.suffixes), maps.Clone(l.trusted)}
}

// Record notes a use of a rule on some operators. The words fill the gaps in the rule's note.
func (l *Log) Record(rule Rule, ids []string, words ...string) {
	size := len(rule.note)
	for _, word := range words {
		size += len(word)
	}
	var note strings.Builder
	note.Grow(size)
	rest := rule.note
	for _, word := range words {
		before, after, _ := strings.Cut(rest, "%s")
		note.WriteString(before)
		note.WriteString(word)
		rest = after
	}
	note.WriteString(rest)
	l.Rewrites = append(l.Rewrites, physical.Rewrite{Rule: rule.name, Nodes: ids, Note: note.String()})
}

// NewID names an operator that is added to serve another: "orders.filter", then "orders.filter2".
func (l *Log) NewID(served *plan.Operator, suffix string) string {
	if l.suffixes == nil {
		l.suffixes = map[[2]string]int{}
	}
	key := [2]string{served.ID, suffix}
	l.suffixes[key]++
	if count := l.suffixes[key]; count > 1 {
		return served.ID + "." + suffix + strconv.Itoa(count)
	}
	return served.ID + "." + suffix
}

// TrustKeys notes that a rule relied on an operator's stated unique keys. Later passes then keep their
// columns, so that a run can check the promise.
func (l *Log) TrustKeys(op *plan.Operator) {
	if l.trusted == nil {
		l.trusted = map[string]bool{}
	}
	l.trusted[op.ID] = true
}

// TrustsKeys reports whether TrustKeys was called for the operator.
func (l *Log) TrustsKeys(op *plan.Operator) bool { return l.trusted[op.ID] }
