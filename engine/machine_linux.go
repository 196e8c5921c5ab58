package engine

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace is the memory that can be used under `ulimit -v`. Go's runtime has taken many addresses before the
// program starts, and of the rest a heap leaves some in gaps.
func addressSpace() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	var pages int64
	sizes, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(sizes), &pages) // Unknown counts as none.
	return max(int64(limit.Cur)-pages*int64(os.Getpagesize()), 0) / 3 * 2
}
