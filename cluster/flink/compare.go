package flink

import (
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// jobPlan is Flink's plan for a script.
type jobPlan struct {
	Nodes []struct {
		// Description spells the vertex's operators, in HTML.
		Description string
		Inputs      []struct {
			Ship string `json:"ship_strategy"`
		}
	}
}

// theirJoin is a join in Flink's plan.
type theirJoin struct {
	method
	kind, condition string
}

// differences says where Flink's plan is not ours. Flink drops a hint that it cannot follow, in silence.
func (j jobPlan) differences(p *physical.OptimizedPlan) []string {
	var ours []*physical.Node
	var found []string
	shuffles, tasks := 0, parallelism(p)
	for _, n := range p.Nodes {
		if n.Kind == plan.Join || n.Kind == plan.Cross {
			ours = append(ours, n)
		}
		if n.Parallelism != tasks && n.Parallelism > 1 && n.Kind != plan.Combine && n.Kind != plan.Sample {
			found = append(found, fmt.Sprintf("%s %q runs in %d tasks, not %d", n.Kind, n.ID, tasks, n.Parallelism))
		}
		for _, c := range n.Inputs {
			switch {
			case c.Ship == plan.Range && n.Kind == plan.Sort:
				found = append(found, fmt.Sprintf("sort %q runs in one task, not in ranges", n.ID))
			case c.Ship == plan.Range || c.Ship == plan.Custom || (c.Ship == plan.Rebalance && n.Parallelism > 1):
				found = append(found, fmt.Sprintf("%s %q does not get its rows by %s, which SQL cannot ask for", n.Kind, n.ID, c.Ship))
			case c.Ship == plan.Hash:
				shuffles++
			}
		}
	}
	if theirs := j.shuffles(); theirs > shuffles {
		found = append(found, fmt.Sprintf("the number of hash shuffles is %d, not %d", theirs, shuffles))
	}
	return append(sharingOf(p).joinDifferences(ours, j.joins()), found...)
}

func (j jobPlan) shuffles() (count int) {
	for _, vertex := range j.Nodes {
		for _, input := range vertex.Inputs {
			if strings.HasPrefix(input.Ship, "HASH") {
				count++
			}
		}
	}
	return count
}

func (j jobPlan) joins() (joins []theirJoin) {
	pattern := regexp.MustCompile(`(\w+)Join\((.*?)joinType=\[(\w+)Join\], where=\[(.*?)\], select=(.*)`)
	lines := strings.NewReplacer("<br/>", "\n", "&#92;n", "\n")
	for _, vertex := range j.Nodes {
		for _, match := range pattern.FindAllStringSubmatch(html.UnescapeString(lines.Replace(vertex.Description)), -1) {
			algorithm, rest := match[1]+match[2], match[5]
			m := method{merge: strings.Contains(algorithm, "SortMerge"), loop: strings.Contains(algorithm, "NestedLoop")}
			m.broadcast = m.loop || strings.Contains(rest, "isBroadcast=[true]")
			if !m.merge && strings.Contains(rest, "build=[right]") {
				m.side = plan.Right
			}
			joins = append(joins, theirJoin{m, match[3], match[4]})
		}
	}
	return joins
}

// joinDifferences pairs joins off, the surest pairs first. Flink's have no ids, and their keys may have lost their names.
func (s sharing) joinDifferences(ours []*physical.Node, theirs []theirJoin) (found []string) {
	for _, need := range [...]struct{ keys, kind, method bool }{
		{true, true, true}, {false, true, true}, {true, true, false}, {true, false, false}, {false, true, false},
	} {
		ours = slices.DeleteFunc(ours, func(n *physical.Node) bool {
			want := methodOf(n)
			i := slices.IndexFunc(theirs, func(j theirJoin) bool {
				return (!need.keys || j.hasKeysOf(n)) && (!need.kind || j.kind == s.kindOnFlink(n)) && (!need.method || j.method == want)
			})
			if i < 0 {
				return false
			}
			if theirs[i].method != want {
				found = append(found, fmt.Sprintf("%s %q is %s, not %s", n.Kind, n.ID, theirs[i].method, want))
			}
			theirs = slices.Delete(theirs, i, i+1)
			return true
		})
	}
	for _, n := range ours {
		found = append(found, fmt.Sprintf("%s %q has no counterpart", n.Kind, n.ID))
	}
	for _, j := range theirs {
		found = append(found, fmt.Sprintf("it has one more join, on %.200s, which is %s", j.condition, j.method))
	}
	return found
}

func (j theirJoin) hasKeysOf(n *physical.Node) bool {
	for side, keys := range n.Keys {
		for _, name := range pick(names(n.Inputs[side].From.Fields), keys) {
			if !strings.Contains(j.condition, strings.Trim(name, "`")) {
				return false
			}
		}
	}
	return true
}

func (s sharing) kindOnFlink(n *physical.Node) string {
	kind := joinedAs(n)
	if s.writesExists(n) {
		kind = n.JoinType
	}
	return [...]string{
		plan.Inner: "Inner", plan.LeftOuter: "LeftOuter", plan.RightOuter: "RightOuter", plan.FullOuter: "FullOuter",
		plan.Semi: "LeftSemi", plan.Anti: "LeftAnti",
	}[kind]
}

func (m method) String() string {
	side := [...]string{"left", "right"}[m.side]
	switch {
	case m.loop:
		return "a nested loop that broadcasts its " + side + " side"
	case m.broadcast:
		return "a hash join that broadcasts its " + side + " side"
	case m.merge:
		return "a merge of shuffled sides"
	default:
		return "a hash join of shuffled sides that stores the " + side
	}
}
