package main

import (
	"cmp"
	"os"
	"runtime/debug"

	"github.com/dagc/dagc/engine"
)

// ballast is never touched, and so takes no memory. But the collector counts it, and leaves a small heap alone for longer.
var ballast []byte

// prepareHeap tunes the collector for a run that is granted some bytes, or 0 for the default, unless the user has.
// It returns how many of them the run may fill with rows.
func prepareHeap(granted float64) int64 {
	const ballastBytes = 16 << 20
	rows, process := engine.Budget(cmp.Or(int64(min(granted, 1<<60)), max(engine.MachineMemory()/2, 1)))
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, ballastBytes)
		preferHugePages(process / 2)
		debug.SetGCPercent(growthPercent) // A run is no short process: its heap must follow what it keeps.
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(process + int64(len(ballast)))
	}
	return rows
}
