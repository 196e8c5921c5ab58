package executor

import (
	"cmp"
	"iter"

	"github.com/dagc/dagc/engine/internal/aggregate"
	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

// combinerBatches bounds a combiner's table, in batches of groups. When it is full, it is emitted and begun anew.
const combinerBatches = 32

// futileTables is for how many tables' worth of rows a combiner rests once it has found nothing to combine.
const futileTables = 8

// Combine does the part of another node's work that needs no shuffle.
func Combine(t Task, n *physical.Node) error {
	switch {
	case n.Top != nil:
		return keepPartitionTops(t, n)
	case n.Limited && len(n.SortBy[0]) > 0:
		return keepTop(t, n)
	case n.Limited:
		return Limit(t, n)
	default:
		return Group(t, n)
	}
}

// groups holds the open groups of an aggregate, a distinct or a combiner of either.
type groups struct {
	Task
	node *physical.Node
	keys []field.Col
	// shown are the input columns that a group takes from its first row: the keys, or for a distinct all.
	shown []field.Col
	step  aggregate.Step

	first   *column.Batch
	texts   int64 // bytes in first
	results *aggregate.Set
	held    *spill.Reservation
}

// Group yields a row for each group of an aggregate or a distinct.
func Group(t Task, n *physical.Node) error {
	g := &groups{Task: t, node: n, keys: n.InputKeys(0), held: t.Memory().NewReservation()}
	g.shown = g.keys
	target := n
	if n.Kind == plan.Combine {
		target, g.step = n.Of, aggregate.Partial
	} else if n.Inputs[0].From.Partial() {
		g.step = aggregate.Final
	}
	if target.Kind == plan.Distinct {
		g.shown = n.Fields.In(n.Inputs[0].From.Fields)
	}
	g.reset()
	switch {
	case n.Strategy == plan.HashGroup && n.Kind == plan.Combine:
		return g.combineByHash()
	case n.Strategy == plan.HashGroup:
		return g.byHash(t.Input(0), 0)
	case n.Strategy == plan.SortedGroup:
		return g.byRuns()
	default:
		return g.asOneGroup()
	}
}

func (g *groups) reset() {
	g.first, g.texts = column.NewBatch(g.node.Fields[:len(g.shown)]), 0
	g.results = aggregate.New(g.node.Aggregates, g.step, field.Col(len(g.keys)), g.Memory())
}

// add folds rows into the groups with their ids. opening lists the rows that begin a group.
func (g *groups) add(batch *column.Batch, ids, opening []int32) error {
	g.first.AppendRows(batch.Pick(g.shown), opening)
	g.texts += keyed.TextBytes(g.first.Slice(g.first.Rows-len(opening), g.first.Rows))
	return g.results.Add(batch, ids, g.first.Rows)
}

func (g *groups) bytes() int64 { return keyed.Capacity(g.first) + g.texts + g.results.Memory() }

// mayGrow asks for room for more groups.
func (g *groups) mayGrow(table *keyed.Table) bool {
	return g.held.Resize(keyed.Growth * (table.Memory() + g.bytes()))
}

// holdOpen holds the groups that are open. They cannot spill, but only a string_agg makes them grow.
func (g *groups) holdOpen(tableBytes int64) error {
	return g.held.Insist(tableBytes+g.bytes(), "the results of its open groups")
}

// close emits the open groups.
func (g *groups) close() error {
	columns, err := g.results.Results(g.first.Rows)
	if err != nil {
		return err
	}
	g.first.Columns = append(g.first.Columns, columns...)
	g.Emit(g.first)
	g.reset()
	g.held.Release()
	return nil
}

func (g *groups) asOneGroup() error {
	g.first.Rows = 1
	for batch := range g.Input(0) {
		if err := cmp.Or(g.add(batch, make([]int32, batch.Rows), nil), g.holdOpen(0)); err != nil {
			return err
		}
	}
	return g.close()
}

// byHash opens groups for as long as it is granted memory. From then on it only adds to those that are open, and puts
// the other rows into partitions, each of which it then groups in the same way.
func (g *groups) byHash(input iter.Seq[*column.Batch], level int) error {
	var table keyed.Table
	var putOff *spill.Partitions
	for batch := range input {
		if putOff == nil && table.Len() > 0 && !g.mayGrow(&table) {
			putOff = g.Memory().NewPartitions(g.keys, level)
		}
		var err error
		if putOff == nil {
			ids, opening := table.Insert(batch.Pick(g.keys))
			err = g.add(batch, ids, opening)
		} else {
			err = g.addToOpen(batch, &table, putOff)
		}
		if err != nil {
			return err
		}
	}
	table = keyed.Table{}
	if err := g.close(); err != nil || putOff == nil {
		return err
	}
	for _, part := range putOff.Finish(nil) {
		if err := g.byHash(batches.Coalesced(part.Drain(), g.BatchRows()), level+1); err != nil {
			return err
		}
	}
	return nil
}

func (g *groups) addToOpen(batch *column.Batch, table *keyed.Table, putOff *spill.Partitions) error {
	var ids, known, unknown []int32
	for row, id := range table.Find(batch.Pick(g.keys)) {
		if id < 0 {
			unknown = append(unknown, int32(row))
		} else {
			ids, known = append(ids, id), append(known, int32(row))
		}
	}
	putOff.Add(batch.Gather(unknown))
	return cmp.Or(g.add(batch.Gather(known), ids, nil), g.holdOpen(table.Memory()))
}

// combineByHash never spills: when its table is full, it emits it and begins anew.
func (g *groups) combineByHash() error {
	var table keyed.Table
	rows, futile := 0, false
	for batch := range g.Input(0) {
		var ids, opening []int32
		if futile {
			ids = batches.AllRows(batch.Rows)
			opening = ids
		} else {
			ids, opening = table.Insert(batch.Pick(g.keys))
		}
		if err := g.add(batch, ids, opening); err != nil {
			return err
		}
		rows += batch.Rows
		if full := !futile && (table.Len() >= combinerBatches*g.BatchRows() || !g.mayGrow(&table)); full || futile {
			if err := g.close(); err != nil {
				return err
			}
			// A combiner that has saved next to nothing makes each row a group for a while, and then tries again.
			if full {
				futile, rows, table = table.Len() > rows-rows/10, 0, keyed.Table{}
			} else if rows >= futileTables*combinerBatches*g.BatchRows() {
				futile, rows = false, 0
			}
		}
	}
	return g.close()
}

// byRuns trusts that rows with equal keys stand together.
func (g *groups) byRuns() error {
	var before *column.Batch
	for batch := range g.Input(0) {
		keys := batch.Pick(g.keys)
		opening := batches.RunStarts(keys, before)
		before = keys
		if last := len(opening) - 1; last >= 0 {
			// All groups but the last are complete.
			cut := int(opening[last])
			if err := g.addRuns(batch.Slice(0, cut), opening[:last]); err != nil {
				return err
			}
			if err := g.close(); err != nil {
				return err
			}
			batch, opening = batch.Slice(cut, batch.Rows), []int32{0}
		}
		if err := g.addRuns(batch, opening); err != nil {
			return err
		}
	}
	return g.close()
}

func (g *groups) addRuns(batch *column.Batch, opening []int32) error {
	ids, id, ahead := make([]int32, batch.Rows), int32(g.first.Rows-1), opening
	for row := range ids {
		if len(ahead) > 0 && int(ahead[0]) == row {
			id, ahead = id+1, ahead[1:]
		}
		ids[row] = id
	}
	return cmp.Or(g.add(batch, ids, opening), g.holdOpen(0))
}
