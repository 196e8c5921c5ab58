package main

import (
	"cmp"
	"os"
	"runtime/debug"
	"sync"

	"github.com/dagc/dagc/engine"
)

// ballast is never touched, and so takes no memory. But the collector counts it, and leaves a small heap alone for longer.
var ballast []byte

// prepareHeap readies the heap for a run that is granted some bytes, or 0 for the default, unless the user has tuned
// the collector. It is cheapest while the heap is small, and planning gains from it too.
func prepareHeap(granted float64) {
	const ballastBytes = 16 << 20
	_, process := budget(granted)
	if os.Getenv("GOGC") == "" {
		ballast = make([]byte, ballastBytes)
		preferHugePages(process / 2)
		debug.SetGCPercent(growthPercent) // A run is no short process: its heap must follow what it keeps.
	}
}

// limitHeap holds the process to the grant, and returns how much of that the run may fill with rows.
func limitHeap(granted float64) int64 {
	rows, process := budget(granted)
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(process + int64(len(ballast)))
	}
	return rows
}

func budget(granted float64) (rows, process int64) {
	return engine.Budget(cmp.Or(int64(min(granted, 1<<60)), defaultMemory()))
}

// defaultMemory is half of what there is, or less where that would leave no room for the rest of the process.
var defaultMemory = sync.OnceValue(func() int64 {
	const rest, least = 250 << 20, 16 << 20
	total := engine.MachineMemory()
	return max(min(total/2, total-rest), least)
})
