package engine

import (
	"github.com/dagc/dagc/engine/internal/aggregate"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// combinerBatches bounds a combiner's table, in batches of groups. When it is full, it is emitted and begun anew.
const combinerBatches = 32

// groups holds the open groups of an aggregate, a distinct or a combiner of either.
type groups struct {
	*task
	keys []field.Col
	// shown are the input columns that a group takes from its first row: the keys, or for a distinct all.
	shown []field.Col
	step  aggregate.Step

	first   *column.Batch
	texts   int64 // bytes in first
	results *aggregate.Set
}

func (t *task) group() {
	g := &groups{task: t, keys: t.InputKeys(0)}
	g.shown = g.keys
	target := t.Node
	if t.Kind == plan.Combine {
		target, g.step = t.Of, aggregate.Partial
	} else if t.Inputs[0].From.Partial() {
		g.step = aggregate.Final
	}
	if target.Kind == plan.Distinct {
		g.shown = t.Fields.In(t.Inputs[0].From.Fields)
	}
	g.reset()
	switch t.Strategy {
	case plan.HashGroup:
		g.byHash()
	case plan.SortedGroup:
		g.byRuns()
	default:
		g.first.Rows = 1
		for batch := range t.input(0) {
			g.add(batch, make([]int32, batch.Rows), nil, 0)
		}
	}
	g.close()
}

func (g *groups) reset() {
	g.first, g.texts = column.NewBatch(g.Fields[:len(g.shown)]), 0
	g.results = aggregate.New(g.Aggregates, g.step, field.Col(len(g.keys)))
}

// add folds rows into the groups with their ids. opening lists the rows that begin a group.
func (g *groups) add(batch *column.Batch, ids, opening []int32, tableBytes int64) {
	g.first.AppendRows(batch.Pick(g.shown), opening)
	g.texts += keyed.TextBytes(g.first.Slice(g.first.Rows-len(opening), g.first.Rows))
	err := g.results.Add(batch, ids, g.first.Rows)
	g.account.set(tableBytes + keyed.Capacity(g.first) + g.texts + g.results.Memory())
	g.check(err)
}

// close emits the open groups.
func (g *groups) close() {
	columns, err := g.results.Results(g.first.Rows)
	g.check(err)
	g.first.Columns = append(g.first.Columns, columns...)
	g.emit(g.first)
	g.reset()
}

func (g *groups) byHash() {
	var table keyed.Table
	for batch := range g.input(0) {
		ids, opening := table.Insert(batch.Pick(g.keys))
		g.add(batch, ids, opening, table.Memory())
		if g.Kind == plan.Combine && table.Len() >= combinerBatches*g.job.BatchRows {
			g.close()
			table = keyed.Table{}
		}
	}
}

// byRuns trusts that rows with equal keys stand together.
func (g *groups) byRuns() {
	var before *column.Batch
	for batch := range g.input(0) {
		keys := batch.Pick(g.keys)
		opening := runStarts(keys, before)
		before = keys
		if last := len(opening) - 1; last >= 0 {
			// All groups but the last are complete.
			cut := int(opening[last])
			g.addRuns(batch.Slice(0, cut), opening[:last])
			g.close()
			batch, opening = batch.Slice(cut, batch.Rows), []int32{0}
		}
		g.addRuns(batch, opening)
	}
}

// runStarts lists the rows whose keys differ from those before them. before is the previous batch, if any.
func runStarts(keys, before *column.Batch) (starts []int32) {
	if before == nil || !keyed.Equal(before, before.Rows-1, keys, 0) {
		starts = append(starts, 0)
	}
	for row := 1; row < keys.Rows; row++ {
		if !keyed.Equal(keys, row-1, keys, row) {
			starts = append(starts, int32(row))
		}
	}
	return starts
}

func (g *groups) addRuns(batch *column.Batch, opening []int32) {
	ids, id, ahead := make([]int32, batch.Rows), int32(g.first.Rows-1), opening
	for row := range ids {
		if len(ahead) > 0 && int(ahead[0]) == row {
			id, ahead = id+1, ahead[1:]
		}
		ids[row] = id
	}
	g.add(batch, ids, opening, 0)
}
