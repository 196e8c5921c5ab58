package cost

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Model prices plans for one cluster. Rewrites, the search, advice and the simulator all ask it, so
// that they agree on what is cheap and on what fits.
type Model struct {
	cluster plan.Cluster
	profile
}

// profile holds what engines differ in.
type profile struct {
	// rowHeader is what the engine adds to each row that it ships, in bytes.
	rowHeader float64
	// sharesBroadcasts says that the tasks of a worker share one copy of a broadcast.
	sharesBroadcasts bool
}

// embedded is the profile of dagc's own engine: rows travel bare, and each task gets its own copy of a broadcast.
var embedded = profile{}

// ModelFor returns the model of a cluster.
func ModelFor(cluster plan.Cluster) Model { return Model{cluster, embedded} }

// Shuffle is the network bytes of sending each row to one task: by hash, by range or in turn.
func (m Model) Shuffle(size physical.Estimate) float64 { return size.Bytes + size.Rows*m.rowHeader }

// Broadcast is the network bytes of sending every row to each of a reader's tasks.
func (m Model) Broadcast(size physical.Estimate, tasks int) float64 {
	if m.sharesBroadcasts {
		tasks = min(tasks, m.cluster.Workers)
	}
	return m.Shuffle(size) * float64(tasks)
}

// Ship is the network bytes of a ship strategy, in one round.
func (m Model) Ship(how plan.Ship, size physical.Estimate, tasks int) float64 {
	switch how {
	case plan.Forward:
		return 0
	case plan.Broadcast:
		return m.Broadcast(size, tasks)
	default:
		return m.Shuffle(size)
	}
}

// Channel is the network bytes of a channel into a reader, over all rounds.
func (m Model) Channel(c *physical.Channel, reader *physical.Node) float64 {
	if !c.Ships() {
		return 0
	}
	return m.Ship(c.Ship, c.From.Estimate, reader.Parallelism) * c.From.Rounds()
}

// SlotMemory is the bytes that one task of each operator must share.
func (m Model) SlotMemory() float64 { return m.cluster.SlotMemory() }

// Fits reports whether rows fit one slot even at the high end of their range, as they must to be broadcast by choice.
func (m Model) Fits(size physical.Estimate) bool { return size.Known() && !m.Overflows(size.High()) }

// Overflows reports whether rows are expected not to fit one slot. Rows of unknown size neither fit nor overflow.
func (m Model) Overflows(size physical.Estimate) bool {
	return size.Known() && size.Bytes > m.SlotMemory()
}

// Plan is the cost of a whole plan.
func (m Model) Plan(p *physical.OptimizedPlan) (total physical.Cost) {
	inputs := make([]Input, 0, 4)
	for _, n := range p.Nodes {
		work := m.Work(n.Parallelism, n.Rounds(), n.Estimate)
		inputs = inputs[:0]
		for c := range n.Channels() {
			in := work.Input(c.From.Estimate, c.From.Rounds(), c.Ship == plan.Broadcast)
			in.Sorted, in.Cached, in.stored = c.Local != physical.NoLocal, c.Temp == physical.Cache, c.Materialized()
			inputs = append(inputs, in)
			total.Network += m.Channel(c, n)
		}
		total = total.Plus(work.Of(n.Strategy, inputs))
	}
	return total
}
