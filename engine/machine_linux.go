package engine

import (
	"fmt"
	"math"
	"os"

	"golang.org/x/sys/unix"
)

// addressSpace is what `ulimit -v` leaves of it. Go's runtime has taken much of it before the program starts.
func addressSpace() int64 {
	var limit unix.Rlimit
	if unix.Getrlimit(unix.RLIMIT_AS, &limit) != nil || limit.Cur > math.MaxInt64 {
		return math.MaxInt64
	}
	var pages int64
	sizes, _ := os.ReadFile("/proc/self/statm")
	_, _ = fmt.Sscan(string(sizes), &pages) // Unknown counts as none.
	return max(int64(limit.Cur)-pages*int64(os.Getpagesize()), 0)
}
