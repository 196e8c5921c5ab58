package engine

import (
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"
)

// MachineMemory is the memory that this process may have: the machine's, or less if its container, any control
// group around it or its limit on address space says so.
func MachineMemory() int64 {
	total := min(int64(memory.TotalMemory()), addressSpace())
	limits := []string{"/sys/fs/cgroup/memory/memory.limit_in_bytes"}
	groups, _ := os.ReadFile("/proc/self/cgroup")
	_, group, _ := strings.Cut(string(groups), "0::")
	for group = path.Join("/", strings.TrimSpace(group)); ; group = path.Dir(group) {
		limits = append(limits, path.Join("/sys/fs/cgroup", group, "memory.max"))
		if group == "/" {
			break
		}
	}
	for _, file := range limits {
		text, _ := os.ReadFile(file)
		if limit, err := strconv.ParseInt(strings.TrimSpace(string(text)), 10, 64); err == nil {
			total = min(total, limit)
		}
	}
	return total
}

// Budget divides the memory that a user grants a run. The collector should keep the heap within process, and the run
// keep at most rows, as Options.Memory. The difference is for batches on their way and for garbage. With the program's
// code, the process then stays within 200 MiB of the grant.
func Budget(granted int64) (rows, process int64) {
	process = granted + 150<<20
	return min(granted, process/3*2), process
}
