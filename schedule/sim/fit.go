package sim

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
)

// Misfit is a phase that a cluster cannot run under any policy.
type Misfit struct {
	Phase   *schedule.Phase
	Cluster plan.Cluster
	// Slots, where it is not 0, is how many the phase needs for the tasks of Stage, which cannot run in waves.
	Slots int
	Stage *schedule.Stage
	// SlotMemory, where it is not 0, is how many bytes it needs in a slot. They are for the rows that
	// Broadcast yields or, where that is nil, for one task of each of its stages.
	SlotMemory float64
	Broadcast  *physical.Node
}

// Misfits is the error of a schedule that does not fit its cluster.
type Misfits []Misfit

// Fit returns the phases that a cluster cannot run, or nil. Tables and sorts can spill, and so always fit.
func Fit(s *schedule.Schedule, cluster plan.Cluster) Misfits {
	var misfits Misfits
	model, slots := cost.ModelFor(cluster), cluster.Workers*cluster.Slots
	for _, phase := range s.Phases {
		widest := Misfit{Phase: phase, Cluster: cluster}
		largest := Misfit{Phase: phase, Cluster: cluster, SlotMemory: float64(len(phase.Stages)) * taskMemory}
		for _, stage := range phase.Stages {
			if stage.Tasks > max(slots, widest.Slots) && !s.CanRunInWaves(stage) {
				widest.Slots, widest.Stage = stage.Tasks, stage
			}
			for _, n := range stage.Nodes {
				for c := range n.Channels() {
					if size := c.From.Estimate; c.Ship == plan.Broadcast && model.Overflows(size) && size.Bytes > largest.SlotMemory {
						largest.SlotMemory, largest.Broadcast = size.Bytes, c.From
					}
				}
			}
		}
		if widest.Slots > 0 {
			misfits = append(misfits, widest)
		}
		if largest.SlotMemory > model.SlotMemory() {
			misfits = append(misfits, largest)
		}
	}
	return misfits
}

// Worst returns the misfit that needs most slots, and the one that needs most memory, where there are such.
// A cluster that meets those meets all.
func (misfits Misfits) Worst() Misfits {
	worst := make(Misfits, 2)
	for _, m := range misfits {
		if m.Slots > worst[0].Slots {
			worst[0] = m
		} else if m.SlotMemory > worst[1].SlotMemory {
			worst[1] = m
		}
	}
	return slices.DeleteFunc(worst, func(m Misfit) bool { return m.Phase == nil })
}

// Need says what the phase needs, and what the cluster has.
func (m Misfit) Need() string {
	c, phase := m.Cluster, m.Phase.Index+1
	if m.Slots > 0 {
		why := "rows stream to all of them"
		if loop := m.Stage.Loop(); loop != nil {
			why = fmt.Sprintf("each round of %q needs them all", loop.ID)
		}
		return fmt.Sprintf("phase %d needs %d slots for the tasks of stage %q, and the cluster has %d; they cannot run in waves, since %s",
			phase, m.Slots, m.Stage.ID, c.Workers*c.Slots, why)
	}
	purpose := "the tasks of its " + display.Plural(len(m.Phase.Stages), "stage")
	if m.Broadcast != nil {
		purpose = fmt.Sprintf("the broadcast of %q", m.Broadcast.ID)
	}
	return fmt.Sprintf("phase %d needs %s in a slot for %s, and a slot has %s", phase, display.Bytes(m.SlotMemory), purpose, display.Bytes(c.SlotMemory()))
}

// Remedy says what would make the phase fit.
func (m Misfit) Remedy() string {
	c := m.Cluster
	if m.Slots > 0 {
		return fmt.Sprintf("use %d workers, or %d slots on each, or a parallelism of at most %d",
			(m.Slots-1)/c.Slots+1, (m.Slots-1)/c.Workers+1, c.Workers*c.Slots)
	}
	remedy := "give each worker " + roundedUp(m.SlotMemory*float64(c.Slots)) + " of memory"
	if m.Broadcast != nil {
		remedy += ", or broadcast less: the optimizer avoids a broadcast that the program's `cluster` cannot hold, where it has the choice"
	}
	return remedy
}

// roundedUp spells a size that is enough: with two digits, it is printed exactly.
func roundedUp(bytes float64) string {
	unit := math.Pow(10, math.Floor(math.Log10(bytes))-1)
	return display.Bytes(math.Ceil(bytes/unit) * unit)
}

func (misfits Misfits) Error() string {
	var needs []string
	for _, m := range misfits.Worst() {
		needs = append(needs, m.Need())
	}
	return "the cluster is too small: " + strings.Join(needs, "; ")
}
