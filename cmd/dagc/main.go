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
	if userTunesCollector() {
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

func userTunesCollector() bool { return os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" }

// collectOnceLoaded puts off collection for a large program, until the result is called. The syntax tree is most of
// the heap, and is live until the load ends. Little is live then, and planning can use the same memory again.
func collectOnceLoaded(programBytes int) (loaded func()) {
	const large, heapPerByte = 4 << 20, 50
	if programBytes < large || userTunesCollector() {
		return func() {}
	}
	preferHugePages(int64(programBytes) * heapPerByte)
	debug.SetGCPercent(programBytes / (4 << 20) * heapPerByte * 100)
	return func() {
		debug.SetGCPercent(growthPercent)
		runtime.GC()
	}
}
