package cost

import (
	"math"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// The CPU cost of a row, in units of passing it on.
const (
	buildCPU = 3
	probeCPU = 1.5
)

// Input is what the tasks of a node get from one channel, all together.
type Input struct {
	// Rows and Bytes are those of one of the producer's Rounds.
	Rows, Bytes, Rounds float64
	Sorted              bool
	// Cached rows are kept for the reader's further rounds. Stored rows are written and read once.
	Cached, Stored bool
}

// Work is what the local cost of a node depends on.
type Work struct {
	Tasks, Rounds, SlotMemory float64
	// OutBytes is the size of one round's output.
	OutBytes float64
}

// spills reports whether a task's part of some bytes exceeds its slot.
func (w Work) spills(bytes float64) bool { return bytes > w.SlotMemory*w.Tasks }

// Of is the disk and CPU cost of running a strategy. Data that does not fit is written and read once.
func (w Work) Of(strategy plan.Strategy, inputs []Input) (total physical.Cost) {
	built, builds := strategy.BuildSide()
	hashes := strategy.HashJoins()
	for side, in := range inputs {
		if in.Cached && hashes && side == built {
			in.Cached = false // the table is kept instead
		}
		total = total.Plus(w.receive(in))
	}
	switch {
	case hashes:
		build, probe := inputs[built], inputs[1-built]
		total.CPU += buildCPU*build.Rows*build.Rounds + probeCPU*probe.Rows*w.Rounds
		if w.spills(build.Bytes) {
			total.Disk += build.Bytes*(build.Rounds+w.Rounds) + 2*probe.Bytes*w.Rounds
		}
	case builds:
		build, probe := inputs[built], inputs[1-built]
		total.CPU += (buildCPU*build.Rows + build.Rows*probe.Rows/w.Tasks) * w.Rounds
		if w.spills(build.Bytes) {
			total.Disk += build.Bytes * (1 + math.Ceil(probe.Bytes/w.Tasks/w.SlotMemory)) * w.Rounds
		}
	case strategy == plan.HashGroup:
		total.CPU += buildCPU * inputs[0].Rows * w.Rounds
		if w.spills(min(w.OutBytes, inputs[0].Bytes)) {
			total.Disk += 2 * inputs[0].Bytes * w.Rounds
		}
	}
	return total
}

// receive is the cost of reading a channel, with its sort and its storage.
func (w Work) receive(in Input) physical.Cost {
	cost := physical.Cost{CPU: in.Rows * w.Rounds}
	if in.Sorted {
		cost = cost.Plus(w.Sort(in))
	}
	if in.Cached {
		cost.Disk += in.Bytes * (in.Rounds + w.Rounds)
	} else if in.Stored {
		cost.Disk += 2 * in.Bytes * in.Rounds
	}
	return cost
}

// Sort is the cost of sorting an input.
func (w Work) Sort(in Input) physical.Cost {
	_, depth := math.Frexp(in.Rows / w.Tasks)
	cost := physical.Cost{CPU: in.Rows * float64(max(depth, buildCPU+1)) * in.Rounds}
	if w.spills(in.Bytes) {
		cost.Disk = 2 * in.Bytes * in.Rounds
	}
	return cost
}

// InputOf returns what the given tasks get from a producer, with a copy each if it is replicated.
func InputOf(from physical.Estimate, rounds float64, replicated bool, tasks float64) Input {
	if !replicated {
		tasks = 1
	}
	return Input{Rows: from.Rows * tasks, Bytes: from.Bytes * tasks, Rounds: rounds}
}

// OfPlan is the cost of a whole plan.
func OfPlan(p *physical.OptimizedPlan) (total physical.Cost) {
	inputs := make([]Input, 0, 4)
	for _, n := range p.Nodes {
		work := Work{float64(n.Parallelism), n.Rounds(), p.Cluster.SlotMemory(), n.Estimate.Bytes}
		inputs = inputs[:0]
		for c := range n.Channels() {
			in := InputOf(c.From.Estimate, c.From.Rounds(), c.Ship == plan.Broadcast, work.Tasks)
			in.Sorted, in.Cached, in.Stored = c.Local != physical.NoLocal, c.Temp == physical.Cache, c.Materialized()
			inputs = append(inputs, in)
			total.Network += c.NetworkBytes(n)
		}
		total = total.Plus(work.Of(n.Strategy, inputs))
	}
	return total
}
