package postpass

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// samplesPerRange is how many keys are drawn for each task that is to get a range.
const samplesPerRange = 1000

// PartitionRanges adds the nodes that find the split points of each range channel, and returns the number of samples.
func PartitionRanges(p *physical.OptimizedPlan) (added int) {
	if !slices.ContainsFunc(p.Nodes, func(n *physical.Node) bool { return toSample(n) != nil }) {
		return 0
	}
	var nodes []*physical.Node
	for _, n := range p.Nodes {
		if c := toSample(n); c != nil {
			sample := sampleOf(n, c)
			boundaries := boundariesOf(n, sample)
			// The sides of a join meet only under the same split points.
			for i := range n.Inputs {
				if n.Inputs[i].Ship == plan.Range {
					n.Inputs[i].Boundaries = boundaries
				}
			}
			nodes, added = append(nodes, sample, boundaries), added+1
		}
		nodes = append(nodes, n)
	}
	for i, n := range nodes {
		n.Index = i
	}
	p.Nodes = nodes
	return added
}

// toSample picks among a node's range channels: a static one, since its rows are cut only once, else the largest.
func toSample(n *physical.Node) (sampled *physical.Channel) {
	for i := range n.Inputs {
		c := &n.Inputs[i]
		if c.Ship != plan.Range {
			continue
		}
		if sampled == nil || depth(c.From) < depth(sampled.From) ||
			depth(c.From) == depth(sampled.From) && c.From.Estimate.Bytes > sampled.From.Estimate.Bytes {
			sampled = c
		}
	}
	return sampled
}

// depth counts the loops whose rounds a node follows.
func depth(n *physical.Node) (loops int) {
	for ; n.Dynamic; n = n.Iteration {
		loops++
	}
	return loops
}

func sampleOf(reader *physical.Node, c *physical.Channel) *physical.Node {
	from := c.From
	op := &plan.Operator{ID: reader.ID + ".sample", Kind: plan.Sample, Keys: [2][]field.Col{c.Keys.Cols()}, At: reader.At}
	for _, key := range c.Keys {
		op.Fields = append(op.Fields, from.Fields[key.Col])
	}
	rows := min(from.Estimate.Rows, float64(samplesPerRange*reader.Parallelism))
	return &physical.Node{
		Operator: op, Parallelism: from.Parallelism, Strategy: plan.Stream, Dynamic: from.Dynamic, Iteration: from.Iteration,
		Estimate: physical.Estimate{Rows: rows, Bytes: rows * op.Fields.Width(), Basis: physical.Derived},
		Inputs:   []physical.Channel{{From: from, Ship: plan.Forward}},
	}
}

func boundariesOf(reader, sample *physical.Node) *physical.Node {
	rows := float64(reader.Parallelism - 1)
	return &physical.Node{
		Operator:    &plan.Operator{ID: reader.ID + ".boundaries", Kind: plan.Boundaries, Fields: sample.Fields, At: reader.At},
		Parallelism: 1, Strategy: plan.All, Dynamic: sample.Dynamic, Iteration: sample.Iteration,
		Estimate: physical.Estimate{Rows: rows, Bytes: rows * sample.Fields.Width(), Basis: physical.Derived},
		Inputs:   []physical.Channel{{From: sample, Ship: plan.Rebalance}},
	}
}
