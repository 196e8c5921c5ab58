package engine

import (
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/pbnjay/memory"
)

// MachineMemory is the memory that this process may have: the machine's, or its container's if that is less.
func MachineMemory() int64 {
	total := int64(memory.TotalMemory())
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

// ProcessMemory is what the collector should keep the process within, when the rows that are kept take at
// most some bytes. The rest is for batches on their way, and for garbage.
func ProcessMemory(rows int64) int64 { return rows + rows/4 + 256<<20 }
