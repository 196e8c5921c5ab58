package table

import (
	"context"
	"errors"
	"math/bits"
	"runtime"

	"github.com/axiomhq/hyperloglog"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/csv"
)

// Scan reads all of a source on all cores, and returns its fields and statistics. Distinct counts are
// estimates, and all else is exact.
func Scan(ctx context.Context, dir string, file *plan.File) (field.Schema, *plan.Stats, error) {
	paths, err := Paths(dir, file)
	if err != nil {
		return nil, nil, err
	}
	fields, err := inferFields(spread(paths), file)
	if err != nil {
		return nil, nil, err
	}
	for {
		stats, err := scan(ctx, dir, file, fields)
		misfit, ok := errors.AsType[*csv.ValueError](err)
		if !ok || misfit.Wider() == misfit.Type {
			return fields, stats, err
		}
		fields[misfit.Col].Type = misfit.Wider() // the sample missed this value
	}
}

func scan(ctx context.Context, dir string, file *plan.File, fields field.Schema) (*plan.Stats, error) {
	source, err := Open(dir, file, fields)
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
