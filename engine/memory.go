package engine

import (
	"fmt"
	"sync/atomic"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
)

// gauge is an amount of memory, and the most that it has been.
type gauge struct{ now, peak atomic.Int64 }

func (g *gauge) add(bytes int64) int64 {
	now := g.now.Add(bytes)
	for peak := g.peak.Load(); now > peak && !g.peak.CompareAndSwap(peak, now); {
		peak = g.peak.Load()
	}
	return now
}

// account is the memory that one holder of rows has taken on a node's behalf. Past the job's bound it stops the job.
type account struct {
	job   *job
	node  *node
	bytes atomic.Int64
}

func (a *account) add(bytes int64) {
	a.bytes.Add(bytes)
	a.charge(bytes)
}

func (a *account) set(bytes int64) { a.charge(bytes - a.bytes.Swap(bytes)) }

func (a *account) charge(bytes int64) {
	a.node.memory.add(bytes)
	if a.job.memory.add(bytes) > a.job.Memory && bytes > 0 && a.job.ctx.Err() == nil {
		a.job.stop(a.job.outOfMemory())
	}
}

// outOfMemory blames the node that holds the most.
func (j *job) outOfMemory() error {
	largest := &j.nodes[0]
	for i := range j.nodes {
		if n := &j.nodes[i]; n.memory.now.Load() > largest.memory.now.Load() {
			largest = n
		}
	}
	remedy := "filter rows or drop columns before it"
	if _, builds := largest.Strategy.BuildSide(); builds {
		remedy += ", or correct the stats of its inputs so that the smaller one is kept"
	} else if largest.Kind == plan.Source {
		remedy = "drop its promises, which take memory to establish and check"
	}
	return blame(largest.Node, fmt.Errorf("out of memory: it holds %s, and the run may hold %s; raise --memory, or %s",
		display.Bytes(float64(largest.memory.now.Load())), display.Bytes(float64(j.Memory)), remedy))
}
