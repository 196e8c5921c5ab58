package executor

import (
	"github.com/dagc/dagc/engine/internal/aggregate"
	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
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
}

// Group yields a row for each group of an aggregate or a distinct.
func Group(t Task, n *physical.Node) error {
	g := &groups{Task: t, node: n, keys: n.InputKeys(0)}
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
	read := g.asOneGroup
	switch n.Strategy {
	case plan.HashGroup:
		read = g.byHash
	case plan.SortedGroup:
		read = g.byRuns
	}
	if err := read(); err != nil {
		return err
	}
	return g.close()
}

func (g *groups) reset() {
	g.first, g.texts = column.NewBatch(g.node.Fields[:len(g.shown)]), 0
	g.results = aggregate.New(g.node.Aggregates, g.step, field.Col(len(g.keys)))
}

// add folds rows into the groups with their ids. opening lists the rows that begin a group.
func (g *groups) add(batch *column.Batch, ids, opening []int32, tableBytes int64) error {
	g.first.AppendRows(batch.Pick(g.shown), opening)
	g.texts += keyed.TextBytes(g.first.Slice(g.first.Rows-len(opening), g.first.Rows))
	err := g.results.Add(batch, ids, g.first.Rows)
	g.Hold(tableBytes + keyed.Capacity(g.first) + g.texts + g.results.Memory())
	return err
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
	return nil
}

func (g *groups) asOneGroup() error {
	g.first.Rows = 1
	for batch := range g.Input(0) {
		if err := g.add(batch, make([]int32, batch.Rows), nil, 0); err != nil {
			return err
		}
	}
	return nil
}

func (g *groups) byHash() error {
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
		if err := g.add(batch, ids, opening, table.Memory()); err != nil {
			return err
		}
		rows += batch.Rows
		if full := table.Len() >= combinerBatches*g.BatchRows(); g.node.Kind == plan.Combine && (full || futile) {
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
	return nil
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
	return nil
}

func (g *groups) addRuns(batch *column.Batch, opening []int32) error {
	ids, id, ahead := make([]int32, batch.Rows), int32(g.first.Rows-1), opening
	for row := range ids {
		if len(ahead) > 0 && int(ahead[0]) == row {
			id, ahead = id+1, ahead[1:]
		}
		ids[row] = id
	}
	return g.add(batch, ids, opening, 0)
}
