package physical

import "time"

// Actuals is what happened in a run of a plan. All figures are sums over the rounds of loops.
type Actuals struct {
	// Elapsed is the job's wall time.
	Elapsed time.Duration
	// Memory is the most bytes of rows that were held at once.
	Memory float64
	// Nodes has an entry for each of the plan's, by Index.
	Nodes []NodeActuals
	// Channels holds what each channel carried. It may leave out those that do not ship.
	Channels map[*Channel]Flow
}

// Flow is an amount of data. On a channel, each copy of a broadcast row counts.
type Flow struct {
	Rows  float64 `json:"rows"`
	Bytes float64 `json:"bytes"`
}

// NodeActuals is what one node did.
type NodeActuals struct {
	// Flow is the node's output, and for a sink what it wrote.
	Flow
	// TaskRows holds the rows that each task yielded.
	TaskRows []float64
	// TaskWork holds the rows that each task took in and yielded, and the pairs that it tested. Unlike its time, that
	// does not depend on what else the machine does. If it is nil, TaskRows stands for it.
	TaskWork []float64
	// Busy is the time that its tasks worked, added up.
	Busy time.Duration
	// Began and Ended are how long after the start of the run it first and last worked.
	Began, Ended time.Duration
	// Memory is the most bytes that its tasks held together.
	Memory float64
	// Spilled is the bytes that they wrote to disk for want of memory.
	Spilled float64
	// Rounds is how often it ran. 0 counts as 1.
	Rounds int
	// Unsettled marks an iteration that reached MaxIterations while it still had work left.
	Unsettled bool
}

// PerRound is the output of an average round, which is what an estimate is for.
func (a NodeActuals) PerRound() Flow {
	rounds := float64(max(a.Rounds, 1))
	return Flow{a.Rows / rounds, a.Bytes / rounds}
}

// Skew is the work of the busiest task over the mean.
func (a NodeActuals) Skew() float64 {
	work := a.TaskWork
	if work == nil {
		work = a.TaskRows
	}
	total, most := 0.0, 0.0
	for _, rows := range work {
		total, most = total+rows, max(most, rows)
	}
	if total == 0 {
		return 1
	}
	return most * float64(len(work)) / total
}
