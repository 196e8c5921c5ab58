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

// Work prices what the tasks of one node do locally: their disk and CPU.
type Work struct {
	tasks, rounds, slotMemory float64
	// outBytes is the size of one round's output.
	outBytes float64
}

// Work returns the prices for a node with the given tasks, rounds and output.
func (m Model) Work(tasks int, rounds float64, output physical.Estimate) Work {
	return Work{float64(tasks), rounds, m.SlotMemory(), output.Bytes}
}

// Input is what the tasks of a node get from one channel, all together.
type Input struct {
	// rows and bytes are those of one of the producer's rounds.
	rows, bytes, rounds float64
	// Sorted rows are sorted on arrival, and Cached ones are kept for the reader's further rounds.
	Sorted, Cached bool
	// stored rows are written and read once.
	stored bool
}

// Input returns what the tasks get from a producer, with a copy each if it is replicated.
func (w Work) Input(from physical.Estimate, rounds float64, replicated bool) Input {
	copies := 1.0
	if replicated {
		copies = w.tasks
	}
	return Input{rows: from.Rows * copies, bytes: from.Bytes * copies, rounds: rounds}
}

// spills reports whether a task's part of some bytes exceeds its slot.
func (w Work) spills(bytes float64) bool { return bytes > w.slotMemory*w.tasks }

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
		total.CPU += buildCPU*build.rows*build.rounds + probeCPU*probe.rows*w.rounds
		if w.spills(build.bytes) {
			total.Disk += build.bytes*(build.rounds+w.rounds) + 2*probe.bytes*w.rounds
		}
	case builds:
		build, probe := inputs[built], inputs[1-built]
		tried := build.rows / w.tasks // for each probing row
		if strategy.Indexes() {
			tried = min(tried, probeCPU*math.Log2(tried+2))
		}
		total.CPU += (buildCPU*build.rows + tried*probe.rows) * w.rounds
		if w.spills(build.bytes) {
			total.Disk += build.bytes * (1 + math.Ceil(probe.bytes/w.tasks/w.slotMemory)) * w.rounds
		}
	case strategy == plan.HashGroup:
		total.CPU += buildCPU * inputs[0].rows * w.rounds
		if w.spills(min(w.outBytes, inputs[0].bytes)) {
			total.Disk += 2 * inputs[0].bytes * w.rounds
		}
	}
	return total
}

// receive is the cost of reading a channel, with its sort and its storage.
func (w Work) receive(in Input) physical.Cost {
	cost := physical.Cost{CPU: in.rows * w.rounds}
	if in.Sorted {
		cost = cost.Plus(w.Sort(in))
	}
	if in.Cached {
		cost.Disk += in.bytes * (in.rounds + w.rounds)
	} else if in.stored {
		cost.Disk += 2 * in.bytes * in.rounds
	}
	return cost
}

// Sort is the cost of sorting an input.
func (w Work) Sort(in Input) physical.Cost {
	_, depth := math.Frexp(in.rows / w.tasks)
	cost := physical.Cost{CPU: in.rows * float64(max(depth, buildCPU+1)) * in.rounds}
	if w.spills(in.bytes) {
		cost.Disk = 2 * in.bytes * in.rounds
	}
	return cost
}
