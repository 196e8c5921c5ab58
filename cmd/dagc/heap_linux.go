package main

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// preferHugePages asks for huge pages under the first bytes of the heap. A run touches most of its memory only a few
// times, so faults on small pages can take a third of its time, and many systems give huge ones only on request.
//
// The runtime has no such request. But a block that is never touched takes no memory, and once it is collected the
// heap grows into its addresses, which keep the advice.
func preferHugePages(bytes int64) {
	const most = 1 << 30
	_ = unix.Madvise(make([]byte, min(bytes, most)), unix.MADV_HUGEPAGE) // without them the run is only slower
	runtime.GC()
}
