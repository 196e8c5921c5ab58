package rewrite

import (
	"math"
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

const (
	// maxFollowedRounds bounds the rounds that are estimated one by one. Later ones are taken to be like the last.
	maxFollowedRounds = 16
	// leastGrowth is the factor from which one round counts as larger than another.
	leastGrowth = 1.05
)

// SizeLoops states how large the heads of growing loops are in an average round, and their solutions in the end.
// It changes no operator's meaning, and so runs even where rewrites are off.
//
// An estimator sees only an operator's inputs, which for a head are those of the first round. A search that
// starts at one vertex would then seem to handle one row for ever. So the body is estimated round by round,
// each time with the head as large as the last round's output, until the sizes settle.
func SizeLoops(p *plan.Program) *plan.Program {
	if !has(p, plan.BulkIteration) && !has(p, plan.DeltaIteration) {
		return p
	}
	s := loopSizer{original: p}
	for i := range p.Nodes { // an outer loop's head comes before those within it
		if n := &p.Nodes[i]; n.Kind == plan.Workset || n.Kind == plan.PartialSolution {
			if n.Stats == nil && mayGrow(p, n.Within, plan.Ref(i)) {
				s.follow(n.Within)
			}
		}
	}
	if !s.changed {
		return p
	}
	return &s.sized
}

// mayGrow reports whether a loop appends, or has a declared operator that can yield more rows than it reads.
func mayGrow(p *plan.Program, loop, head plan.Ref) bool {
	return p.Nodes[loop].Appends() || slices.ContainsFunc(p.Nodes[head:loop], func(n plan.Node) bool {
		return n.Kind.Pairs() && !n.Opaque() || n.Kind == plan.Expand
	})
}

type loopSizer struct {
	original *plan.Program
	sized    plan.Program
	changed  bool
	// estimates is up to date for the nodes before done.
	estimates []cost.Estimate
	done      plan.Ref
}

// estimate brings the estimates up to date, as far as a node.
func (s *loopSizer) estimate(last plan.Ref) {
	if s.estimates == nil {
		s.sized, s.estimates = *s.original, make([]cost.Estimate, len(s.original.Nodes))
		s.sized.Nodes = slices.Clone(s.sized.Nodes)
	}
	var inputs []*cost.Estimate
	for ; s.done <= last; s.done++ {
		n := &s.sized.Nodes[s.done]
		inputs = inputs[:0]
		for _, in := range edit.SizedBy(&s.sized, n) {
			inputs = append(inputs, &s.estimates[in])
		}
		s.estimates[s.done] = cost.Of(n.Operator, inputs)
	}
}

// state gives a node stats, or with nil its own again.
func (s *loopSizer) state(ref plan.Ref, stats *plan.Stats) {
	op := s.original.Nodes[ref].Operator
	if stats != nil {
		op = new(*op)
		op.Stats = stats
	}
	s.sized.Nodes[ref].Operator, s.done = op, min(s.done, ref)
}

func (s *loopSizer) follow(ref plan.Ref) {
	s.estimate(ref)
	iteration := &s.original.Nodes[ref]
	loop, rounds := iteration.Loop, iteration.ExpectedRounds()
	first := s.estimates[loop.Head].Rows
	if !s.estimates[loop.Head].Known() || !s.estimates[loop.Next].Known() {
		return
	}
	var headRows, deltaRows float64 // over all rounds
	var largest *plan.Stats
	for round := 1; ; round++ {
		head, next := s.estimates[loop.Head], &s.estimates[loop.Next]
		// A rule of thumb is applied once, but not compounded.
		settled := next.Rows <= head.Rows*leastGrowth || round > 1 && next.Basis <= physical.Assumed
		repeats := 1.0
		if settled || round == maxFollowedRounds {
			repeats = float64(rounds - round + 1)
		}
		headRows += head.Rows * repeats
		if loop.Delta != plan.NoRef {
			deltaRows += s.estimates[loop.Delta].Rows * dwindling(next.Rows/max(head.Rows, 1), repeats)
		}
		if repeats > 1 || round == rounds {
			break
		}
		largest = s.statsLike(loop.Head, loop.Next, next.Rows)
		s.state(loop.Head, largest)
		s.estimate(ref)
	}
	if loop.Delta != plan.NoRef {
		s.growSolution(ref, deltaRows)
	}
	if mean := min(headRows/float64(rounds), cost.MaxRows); largest != nil && mean > first*leastGrowth {
		largest.Rows, s.changed = plan.Known(math.Ceil(mean)), true
	} else {
		largest = nil
	}
	s.state(loop.Head, largest)
}

// dwindling sums so many rounds, each a share of the one before, in units of the first.
func dwindling(share, rounds float64) float64 {
	if share >= 1 {
		return rounds
	}
	return (1 - math.Pow(share, rounds)) / (1 - share)
}

// growSolution adds the deltas of all rounds to a solution. With keys, it has at most one row for each that they can hold.
func (s *loopSizer) growSolution(ref plan.Ref, deltaRows float64) {
	iteration := &s.original.Nodes[ref]
	loop := iteration.Loop
	first := s.estimates[loop.Solution].Rows
	rows := min(first+deltaRows, cost.MaxRows)
	stats := s.statsLike(loop.Solution, loop.Delta, rows)
	delta, places := &s.estimates[loop.Delta], iteration.Fields.In(s.sized.Nodes[loop.Delta].Fields)
	if !iteration.Appends() {
		keys := 1.0
		for _, key := range iteration.Keys[0] {
			keys *= delta.Columns()[places[key]].Domain
		}
		rows = min(rows, keys)
	}
	if rows <= first*leastGrowth || !delta.Known() {
		return
	}
	stats.Rows = plan.Known(math.Ceil(rows))
	for c := range stats.Columns { // each round may have brought other values
		stats.Columns[c].Distinct.Value = min(delta.Columns()[places[c]].Domain, rows)
		stats.Columns[c].Distinct.Known = stats.Columns[c].Distinct.Value > 0 && !iteration.Appends()
	}
	s.state(loop.Solution, stats)
	if iteration.Stats == nil {
		s.state(ref, stats)
	}
	s.changed = true
}

// statsLike describes so many rows of a head, with the values of what is fed back to it.
func (s *loopSizer) statsLike(head, fedBack plan.Ref, rows float64) *plan.Stats {
	fields, columns := s.sized.Nodes[head].Fields, s.estimates[fedBack].Columns()
	stats := &plan.Stats{Rows: plan.Known(math.Ceil(rows)), Planned: true, Columns: make([]plan.ColumnStats, len(fields))}
	for c, from := range fields.In(s.sized.Nodes[fedBack].Fields) {
		stats.Columns[c].Distinct = plan.Amount{Value: columns[from].Distinct, Known: columns[from].Distinct > 0}
		if fields[c].Type == field.String {
			stats.Columns[c].Width = plan.Known(columns[from].Width)
		}
	}
	return stats
}
