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
	pairs := func(items, left, right string) string {
		return fmt.Sprintf("SELECT %s%s\nFROM %s AS l\n%s JOIN %s AS r ON %s", hint, items, left, strings.ToUpper(joinedAs(n).String()), right, on)
	}
	keys := func(side int, r relation) []string {
		return pick(names(r.fields), slices.Compact(slices.Sorted(slices.Values(n.Keys[side]))))
	}
	switch {
	case !n.JoinType.Filters():
		return pairs(items, left.name, right.name)
	case t.unhinted || t.sharing.writesExists(n):
		exists := map[plan.JoinType]string{plan.Semi: "EXISTS", plan.Anti: "NOT EXISTS"}[n.JoinType]
		return fmt.Sprintf("SELECT %s\nFROM %s AS l\nWHERE %s (SELECT 1 FROM %s AS r WHERE %s)", items, left.name, exists, right.name, on)
	}
	unmatched := ""
	if n.JoinType == plan.Anti {
		unmatched = "\nWHERE r." + keys(plan.Right, right)[0] + " IS NULL"
	}
	if !n.Where.Reads(plan.Right) {
		return pairs(items, left.name, "(SELECT DISTINCT "+list(keys(plan.Right, right))+" FROM "+right.name+")") + unmatched
	}
	if n.JoinType == plan.Anti {
		return pairs(items, left.name, right.name) + unmatched
	}
	// A row may have several partners. Its number among those with its keys tells it from its equals.
	rank := ownName("", "rank")
	numbered := fmt.Sprintf("(SELECT *, ROW_NUMBER() OVER (PARTITION BY %s ORDER BY %[1]s) AS %s FROM %s)", list(keys(plan.Left, left)), rank, left.name)
	return pairs(items, numbered, right.name) + "\nGROUP BY l." + strings.Join(append(names(left.fields), rank), ", l.")
}

// writesExists reports whether a semi or anti join is written as a subquery. Flink takes no hint on one, and shares
// nothing that it reads. But it stops at a row's first partner, where a plain join makes every pair.
func (s sharing) writesExists(n *physical.Node) bool {
	return n.JoinType.Filters() &&
		(len(n.Keys[plan.Right]) == 0 || (n.Where.Reads(plan.Right) && !s.afterFork[n.Inputs[plan.Right].From.Index]))
}

// joinedAs is the type of the plain join that stands for n.
func joinedAs(n *physical.Node) plan.JoinType {
	switch n.JoinType {
	case plan.Semi:
		return plan.Inner
	case plan.Anti:
		return plan.LeftOuter
	default:
		return n.JoinType
	}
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
