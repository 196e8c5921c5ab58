package sim

import "github.com/dagc/dagc/plan"

// The rates. docs/scheduling.md lists them.
const (
	storageRate = 100e6 // bytes a second that a task reads from a source or writes to a sink
	rowRate     = 20e6  // rows a second that a slot passes through one node
	sortEffort  = 5     // times the work of a row, for one that is sorted
	networkRate = 125e6 // bytes a second that a slot sends
	diskRate    = 50e6  // bytes a second that a slot writes to disk or reads from it

	splitBytes    = 32 << 20
	defaultBuffer = 1 << 20
	// taskMemory is the least that a task needs, however much it spills.
	taskMemory = 32 << 10
)

// work is what one step asks of the cluster.
type work struct {
	rows, network, disk float64
	// storage is in seconds, since tasks do not compete for it.
	storage float64
}

// resource is a number of like units that all tasks share, first come first served.
type resource struct {
	units, rate float64
	free        float64
}

// use books an amount for so many tasks, and returns when it is done. No task can use more than one unit.
func (r *resource) use(now, amount, tasks float64) float64 {
	if amount == 0 {
		return now
	}
	r.free = max(r.free, now) + amount/(r.rate*r.units)
	return max(r.free, now+amount/(r.rate*tasks))
}

// hardware is the cluster's shared resources.
type hardware struct {
	cores, network, disks resource
	memory, used          float64
}

func hardwareOf(c plan.Cluster) hardware {
	slots := float64(c.Workers) * float64(c.Slots)
	return hardware{
		cores:   resource{units: slots, rate: rowRate},
		network: resource{units: slots, rate: networkRate},
		disks:   resource{units: slots, rate: diskRate},
		memory:  float64(c.Workers) * c.Memory,
	}
}

// do returns when a step ends that begins now. Its parts overlap.
func (h *hardware) do(now float64, w work, tasks float64) float64 {
	return max(
		now+w.storage, h.cores.use(now, w.rows, tasks),
		h.network.use(now, w.network, tasks), h.disks.use(now, w.disk, tasks),
	)
}

// finite keeps products of estimates and rounds far from overflow.
func finite(amount float64) float64 { return min(amount, 1e50) }
