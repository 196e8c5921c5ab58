package physical

import (
	"github.com/dagc/dagc/internal/enum"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// Channel carries a node's rows to one reader. Its columns are those of From.
type Channel struct {
	From     *Node
	Ship     plan.Ship
	Local    Local
	Exchange Exchange
	Temp     Temp
	// Keys decide the task under Hash, Range and Custom. Only Range has directions.
	Keys field.Order
	// Order is what Local sorts by.
	Order       field.Order
	Partitioner string
	// Boundaries computes the split points of a Range channel. Its inputs are samples, one for each
	// channel that names it, and each sample yields that channel's key columns in their order.
	Boundaries *Node
	// Name is what a side input is called.
	Name string
	// Skew is set where a Hash channel is likely to give some tasks far more rows than others.
	Skew *Skew
}

// Skew names a key that a large share of a channel's rows hold. The zero Skew says that the channel hashes
// only some of its reader's keys, and that nothing is known of how those spread.
type Skew struct {
	// Key is a literal as in SQL.
	Key   string
	Share float64
}

// Absorbs reports whether the channel takes all that it is sent, and so never stalls its producer.
func (c *Channel) Absorbs() bool { return c.Materialized() || c.Local != NoLocal }

// Materialized reports whether the channel stores its rows as they leave the producer.
func (c *Channel) Materialized() bool { return c.Exchange == Batch || c.Temp != NoTemp }

// Ships reports whether the channel's bytes count as crossing the network. Those of samples do not.
func (c *Channel) Ships() bool { return c.Ship != plan.Forward && !c.From.FindsRanges() }

// Local is what a channel does to its rows in the reader's task.
type Local uint8

// The local steps. A CombiningSort may apply its reader's combine function while it sorts.
const (
	NoLocal Local = iota
	Sort
	CombiningSort
)

// localNames names the local steps.
var localNames = enum.Names[Local]{"", "sort", "combining_sort"}

func (l Local) String() string { return localNames[l] }

// Exchange says whether a reader starts before its producer has ended.
type Exchange uint8

// The exchange modes.
const (
	Pipelined Exchange = iota
	Batch
)

// exchangeNames names the exchange modes.
var exchangeNames = enum.Names[Exchange]{"pipelined", "batch"}

func (e Exchange) String() string { return exchangeNames[e] }

// Temp says why a channel's rows are stored.
type Temp uint8

// A Breaker cuts a cycle of waits. A Cache keeps rows across the rounds of its reader's iteration.
const (
	NoTemp Temp = iota
	Breaker
	Cache
)

// tempNames names the reasons to store rows.
var tempNames = enum.Names[Temp]{"", "breaker", "cache"}

func (t Temp) String() string { return tempNames[t] }
