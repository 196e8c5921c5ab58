package flink

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/physical"
)

func (t *translator) join(n *physical.Node, left, right relation, e *expressions) string {
	var conditions []string
	for i, key := range n.Keys[plan.Left] {
		conditions = append(conditions, e.sql(expr.New(expr.Equal, e.column(plan.Left, key), e.column(plan.Right, n.Keys[plan.Right][i]))))
	}
	if n.Where != nil {
		conditions = append(conditions, e.sql(n.Where))
	}
	on := cmp.Or(strings.Join(conditions, " AND "), "TRUE")
	items := list(named(e.all(n.Select), n.Fields))
	hint := "/*+ " + methodOf(n).hint() + " */ "
	if t.unhinted {
		hint = ""
	}
	hinted := func(kind, right string) string {
		return fmt.Sprintf("SELECT %s%s\nFROM %s AS l\n%s %s AS r ON %s", hint, items, left.name, kind, right, on)
	}
	if !n.JoinType.Filters() {
		return hinted(strings.ToUpper(n.JoinType.String())+" JOIN", right.name)
	}
	if t.unhinted || !joinsDistinctKeys(n) {
		exists := map[plan.JoinType]string{plan.Semi: "EXISTS", plan.Anti: "NOT EXISTS"}[n.JoinType]
		return fmt.Sprintf("SELECT %s\nFROM %s AS l\nWHERE %s (SELECT 1 FROM %s AS r WHERE %s)", items, left.name, exists, right.name, on)
	}
	keys := pick(names(right.fields), slices.Compact(slices.Sorted(slices.Values(n.Keys[plan.Right]))))
	partners := "(SELECT DISTINCT " + list(keys) + " FROM " + right.name + ")"
	if n.JoinType == plan.Semi {
		return hinted("INNER JOIN", partners)
	}
	return hinted("LEFT JOIN", partners) + "\nWHERE r." + keys[0] + " IS NULL"
}

// joinsDistinctKeys reports whether a semi or anti join is written as a plain join with its right side's keys.
// Flink takes no hint on EXISTS, and shares nothing that a subquery reads.
func joinsDistinctKeys(n *physical.Node) bool {
	return n.JoinType.Filters() && !n.Where.Reads(plan.Right) && len(n.Keys[plan.Right]) > 0
}

// method is how a join is done.
type method struct {
	broadcast, merge, loop bool
	// side is the one that is broadcast or stored.
	side int
}

func methodOf(n *physical.Node) method {
	m := method{merge: n.Strategy == plan.Merge, loop: len(n.Keys[plan.Left]) == 0}
	m.side, _ = n.Strategy.BuildSide()
	for side, c := range n.Inputs {
		if c.Ship == plan.Broadcast {
			m.side, m.broadcast, m.merge = side, true, false
		}
	}
	m.broadcast = m.broadcast || m.loop
	return m
}

func (m method) hint() string {
	alias := [...]string{"(l)", "(r)"}[m.side]
	switch {
	case m.loop:
		return "NEST_LOOP" + alias
	case m.broadcast:
		return "BROADCAST" + alias
	case m.merge:
		return "SHUFFLE_MERGE" + alias
	default:
		return "SHUFFLE_HASH" + alias
	}
}
