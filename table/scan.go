package table

import (
	"context"
	"errors"
	"math/bits"
	"runtime"
	"slices"

	"github.com/axiomhq/hyperloglog"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// WithFields has Scan describe the given fields, and not infer them.
func WithFields(fields field.Schema) Option { return func(s *settings) { s.fields = fields } }

// KeysAreFlags has Scan's errors name the flags of dagc stats in place of a source's keys.
func KeysAreFlags() Option { return func(s *settings) { s.keysAreFlags = true } }

// Scan reads all of a source on all cores, and returns its fields and statistics. Distinct counts are
// estimates, and all else is exact. Like Inspect, it sets the keys that the files call for.
func Scan(ctx context.Context, dir string, file *plan.File, options ...Option) (field.Schema, *plan.Stats, error) {
	d, err := newDataset(dir, file)
	if err != nil {
		return nil, nil, err
	}
	s := settingsOf(options)
	d.options.KeysAreFlags = s.keysAreFlags
	fields, sampled, err := d.inspect(s.fields, noColumn)
	if err != nil {
		return nil, nil, err
	}
	var unreadable []string
	for c, f := range fields {
		if !sampled.Columns[c].Width.Known {
			unreadable = append(unreadable, f.Name)
		}
	}
	for {
		readable := slices.DeleteFunc(slices.Clone(fields), func(f field.Field) bool { return slices.Contains(unreadable, f.Name) })
		stats, err := d.scan(ctx, readable)
		if err == nil {
			*file = d.options.File
			return fields, spreadOver(fields, readable, stats), nil
		}
		if s.fields != nil || !widen(fields, err) { // the sample may have missed a value
			return nil, nil, err
		}
	}
}

// spreadOver gives the statistics of some fields an empty entry for each of the others.
func spreadOver(all, some field.Schema, stats *plan.Stats) *plan.Stats {
	columns := make([]plan.ColumnStats, len(all))
	for c, place := range some.In(all) {
		columns[place] = stats.Columns[c]
	}
	stats.Columns = columns
	return stats
}

func (d *dataset) scan(ctx context.Context, fields field.Schema) (*plan.Stats, error) {
	source, err := d.source(fields, nil)
	if err != nil {
		return nil, err
	}
	// A split borrows a core's census.
	idle := make(chan *census, runtime.GOMAXPROCS(0))
	for range cap(idle) {
		idle <- newCensus(len(fields))
	}
	err = inParallel(len(source.Splits), func(i int) error {
		c := <-idle
		defer func() { idle <- c }()
		for batch, err := range source.Splits[i].Batches() {
			if err = errors.Join(err, ctx.Err()); err != nil {
				return err
			}
			c.add(batch)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	all := <-idle
	for len(idle) > 0 {
		if err := all.merge(<-idle); err != nil {
			return nil, err
		}
	}
	return all.stats(fields), nil
}

// census counts every row that it is shown.
type census struct {
	rows     int
	tallies  []tally
	sketches []*hyperloglog.Sketch
	scratch  []uint64
}

func newCensus(columns int) *census {
	c := &census{tallies: make([]tally, columns)}
	// A sketch takes 2^precision bytes, so a very wide file gets coarser ones.
	precision := uint8(min(max(24-bits.Len(uint(columns)), 10), 16))
	for range columns {
		sketch, _ := hyperloglog.NewSketch(precision, false) // it takes 4 to 18
		c.sketches = append(c.sketches, sketch)
	}
	return c
}

func (c *census) add(batch *column.Batch) {
	c.rows += batch.Rows
	for i, sketch := range c.sketches {
		c.tallies[i].add(&batch.Columns[i])
		c.scratch = hashes(&batch.Columns[i], c.scratch[:0])
		for _, hash := range c.scratch {
			sketch.InsertHash(hash)
		}
	}
}

func (c *census) merge(other *census) error {
	c.rows += other.rows
	for i, sketch := range c.sketches {
		c.tallies[i].merge(&other.tallies[i])
		if err := sketch.Merge(other.sketches[i]); err != nil {
			return err
		}
	}
	return nil
}

func (c *census) stats(fields field.Schema) *plan.Stats {
	rows := float64(c.rows)
	columns := make([]plan.ColumnStats, len(fields))
	for i, f := range fields {
		columns[i] = c.tallies[i].stats(f.Type, rows)
		columns[i].Distinct = plausible(float64(c.sketches[i].Estimate()), &columns[i], rows)
	}
	return summary(rows, columns)
}
