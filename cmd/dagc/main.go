// Command dagc optimizes, explains, schedules and runs batch dataflow programs.
package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

func main() {
	deferCollection()
	os.Exit(execute())
}

const (
	// firstCollectionAt is the heap up to which a one-shot process is better off not collecting.
	firstCollectionAt = 64 << 20
	// softMemoryLimit keeps the largest programs within 4 GiB, at the price of more collections.
	softMemoryLimit = 3 << 30
	// growthPercent lets the heap triple between collections: most of a load stays live until its end.
	growthPercent = 200
)

// deferCollection tunes the collector for a short process, unless the user has.
func deferCollection() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	// The first collection comes at 4 MiB times this factor.
	debug.SetGCPercent(firstCollectionAt / (4 << 20) * 100)
	debug.SetMemoryLimit(softMemoryLimit)
	runtime.AddCleanup(new(*int), func(struct{}) {
		if current := debug.SetGCPercent(growthPercent); current != firstCollectionAt/(4<<20)*100 {
			debug.SetGCPercent(current) // a command has made its own choice since
		}
	}, struct{}{})
}

// collectAfterLoading frees the syntax tree of a large program, which is most of the heap. Little is live at
// that point, and planning then uses the same memory again, which is faster than getting more.
func collectAfterLoading(programBytes int) {
	const large = 4 << 20
	if programBytes > large {
		runtime.GC()
	}
}
