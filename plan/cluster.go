package plan

import (
	"cmp"

	"github.com/dagc/dagc/internal/enum"
)

// Cluster is what a program runs on. Slots and Memory, in bytes, are per worker.
type Cluster struct {
	Workers, Slots int
	Memory         float64
	// Engine says whose costs to plan for.
	Engine Engine
}

// Engine is a system that runs plans.
type Engine uint8

// The engines.
const (
	Embedded Engine = iota
	Spark
	Flink
)

// Engines names the engines.
var Engines = enum.Names[Engine]{"embedded", "spark", "flink"}

func (e Engine) String() string { return Engines[e] }

// SlotMemory is the memory of one slot in bytes.
func (c Cluster) SlotMemory() float64 { return c.Memory / float64(c.Slots) }

// ForEngine returns the program as if its cluster named an engine.
func (p *Program) ForEngine(engine Engine) *Program {
	if p.Cluster.Engine == engine {
		return p
	}
	other := *p
	other.statedCluster.Engine = engine
	other.Cluster = other.statedCluster.orDefault(p.Nodes)
	return &other
}

// orDefault fills in what the cluster leaves out, so that it has a slot for each task of any operator.
func (c Cluster) orDefault(nodes []Node) Cluster {
	tasks := 1
	for i := range nodes {
		tasks = max(tasks, nodes[i].Parallelism)
	}
	switch {
	case c.Slots > 0:
	case c.Workers == 0 && c.Engine != Embedded:
		c.Slots = 1 // then no plan counts on tasks that share a broadcast
	default:
		c.Workers = max(c.Workers, 1)
		c.Slots = (tasks + c.Workers - 1) / c.Workers
	}
	c.Workers = cmp.Or(c.Workers, (tasks+c.Slots-1)/c.Slots)
	c.Memory = cmp.Or(c.Memory, float64(c.Slots)*defaultSlotMemory)
	return c
}
