package postpass

import "github.com/dagc/dagc/plan/physical"

// leastMemory is what any table or sort gets to start with, in bytes.
const leastMemory = 1 << 20

// ShareMemory divides a slot, which holds one task of every node, among the nodes that hold rows,
// by how much each would hold. It returns their number.
func ShareMemory(p *physical.OptimizedPlan) (consumers int) {
	total, slot := 0.0, p.Cluster.SlotMemory()
	for _, n := range p.Nodes {
		if held, holds := n.Holds(); holds {
			// More than a slot spills anyway.
			n.Memory = min(held.Bytes, slot) + leastMemory
			total += n.Memory
			consumers++
		}
	}
	for _, n := range p.Nodes {
		if n.Memory > 0 {
			n.Memory /= total
		}
	}
	return consumers
}
