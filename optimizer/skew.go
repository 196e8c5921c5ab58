package optimizer

import (
	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/optimizer/internal/rewrite"
	"github.com/dagc/dagc/plan"
)

const (
	// leastNullShare is the share of null keys from which their bytes alone are worth a filter.
	leastNullShare = 0.1
	// leastSplitBytes is how much must pile up for a second join to be worth its work.
	leastSplitBytes = 1e6
	// maxSkewCost is how many times more a plan may ship for spreading its rows evenly.
	maxSkewCost = 1.25
)

// avoidSkew looks at the joins that the search chose to shuffle. If heavy keys would swamp one of their
// tasks, or be shipped in vain, it rewrites those joins and searches again.
func avoidSkew(c *compilation) error {
	c.count = 0
	if c.noRewrites {
		return nil
	}
	keys := heavyKeys(&c.graph)
	if keys == nil {
		return nil
	}
	before, shipped := c.program, c.search.Cost()
	after, rewrites := rewrite.AvoidHeavyKeys(before, keys)
	if after == before {
		return nil
	}
	if c.searchAgain(after) != nil || c.search.Cost() > shipped*maxSkewCost {
		return c.searchAgain(before)
	}
	c.rewrites, c.count = append(c.rewrites, rewrites...), len(rewrites)
	return nil
}

func (c *compilation) searchAgain(program *plan.Program) error {
	c.program = program
	for _, run := range [...]func(*compilation) error{createGraph, estimate, findBranches, findInterests, chooseShipping} {
		if err := run(c); err != nil {
			return err
		}
	}
	return nil
}

func heavyKeys(g *dag.Graph) (keys []rewrite.HeavyKey) {
	for _, n := range g.Nodes {
		if n.Op.Kind != plan.Join || n.Op.Opaque() {
			continue
		}
		for side := range n.Inputs {
			if edge := &n.Inputs[side]; edge.Ship != plan.Forward && edge.From.Estimate.Described() && edge.From.Estimate.Known() {
				keys = appendHeavyKeys(keys, g, n, side)
			}
		}
	}
	return keys
}

// appendHeavyKeys appends those of a side that is shipped.
func appendHeavyKeys(keys []rewrite.HeavyKey, g *dag.Graph, join *dag.Node, side int) []rewrite.HeavyKey {
	edge := &join.Inputs[side]
	size, tasks := &edge.From.Estimate, int(join.Tasks)
	bytes := g.Model.Ship(edge.Ship, size.Estimate, tasks) * edge.From.Rounds
	alone := edge.Ship == plan.Hash && len(g.Table.Cols(edge.To.Keys)) == 1 && len(join.Op.Keys[side]) == 1
	for i, col := range join.Op.Keys[side] {
		nulls := size.Columns()[col].Nulls
		matters := nulls >= leastNullShare || alone && cost.Swamps(nulls, tasks)
		if matters && nulls*bytes > g.Model.StageCost() && !join.Op.NullsMatch(i) {
			keys = append(keys, rewrite.HeavyKey{Join: join.Op, Side: side, Key: i, Share: nulls})
		}
	}
	if !alone || join.Op.JoinType.Preserves(1-side) || join.Op.NullsMatch(0) {
		return keys
	}
	frequent := rewrite.HeavyKey{Join: join.Op, Side: side}
	for _, f := range size.SwampingValues(join.Op.Keys[side][0], tasks) {
		frequent.Values, frequent.Share = append(frequent.Values, f.Value), frequent.Share+f.Share
	}
	if frequent.Share*bytes > leastSplitBytes {
		keys = append(keys, frequent)
	}
	return keys
}
