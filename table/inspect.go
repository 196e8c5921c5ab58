package table

import (
	"cmp"
	"math"
	"os"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/parquet"
)

// A sample is at most so many short stretches, of at most so many files.
const (
	sampleStretches = 32
	sampleFiles     = 8
)

// Inspector reads a source's fields and statistics off a bounded sample, or off a Parquet footer.
// Pass it to plan.WithInspector.
type Inspector struct{}

// Inspect describes the given fields of a source, or where they are nil all that its first file has.
func (Inspector) Inspect(dir string, file *plan.File, fields field.Schema) (field.Schema, *plan.Stats, error) {
	paths, err := Paths(dir, file)
	if err != nil {
		return nil, nil, err
	}
	sampled := spread(paths)
	if fields == nil {
		if fields, err = inferFields(sampled, file); err != nil {
			return nil, nil, err
		}
	}
	samples := make([]sample, len(sampled))
	err = eachFile(sampled, file, func(i int, f reader) (err error) {
		s := &samples[i]
		s.blocks, s.rows, err = f.Sample(fields, sampleStretches/len(sampled))
		if footer, ok := f.(*parquet.File); ok && err == nil {
			s.footer, err = footer.Bounds(fields)
		}
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	return fields, estimate(fields, samples, totalSize(paths)/max(totalSize(sampled), 1)), nil
}

// spread picks the files to sample, from the first to the last.
func spread(paths []string) []string {
	picked := make([]string, min(len(paths), sampleFiles))
	for i := range picked {
		picked[i] = paths[i*(len(paths)-1)/max(len(picked)-1, 1)]
	}
	return picked
}

func totalSize(paths []string) (size float64) {
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			size += float64(info.Size())
		}
	}
	return size
}

// inferFields returns the first file's columns, with types that hold the others' values too.
func inferFields(paths []string, file *plan.File) (field.Schema, error) {
	schemas := make([]field.Schema, len(paths))
	err := eachFile(paths, file, func(i int, f reader) (err error) {
		schemas[i], err = f.Fields(sampleStretches / len(paths))
		return err
	})
	if err != nil {
		return nil, err
	}
	fields := schemas[0]
	for _, other := range schemas[1:] {
		for c, place := range fields.In(other) {
			if place != field.None {
				fields[c].Type = commonType(fields[c].Type, other[place].Type)
			}
		}
	}
	for c := range fields {
		fields[c].Type = cmp.Or(fields[c].Type, field.String)
	}
	return fields, nil
}

func commonType(a, b field.Type) field.Type {
	if common, ok := field.Common(a, b); ok {
		return common
	}
	return field.String
}

// sample is what was seen of one file.
type sample struct {
	// blocks each hold rows that are neighbours.
	blocks []*column.Batch
	rows   float64
	footer []plan.ColumnStats
}

// estimate scales samples up to their files, and those by a factor to all of the source's.
func estimate(fields field.Schema, samples []sample, factor float64) *plan.Stats {
	var blocks []*column.Batch
	rows := 0.0
	for _, s := range samples {
		blocks, rows = append(blocks, s.blocks...), rows+s.rows*factor
	}
	rows = math.Round(rows)
	columns := make([]plan.ColumnStats, len(fields))
	for c, f := range fields {
		var seen tally
		var counts frequencies
		for _, block := range blocks {
			seen.add(&block.Columns[c])
			counts.add(&block.Columns[c])
		}
		stats := seen.stats(f.Type, rows)
		nulls := 0.0
		for _, s := range samples {
			if s.footer != nil {
				seen.include(s.footer[c].Min, s.footer[c].Max)
				nulls += s.footer[c].Nulls.Value * factor
			}
		}
		if stats.Min, stats.Max = seen.least, seen.greatest; nulls > 0 {
			stats.Nulls = plan.Known(min(math.Round(nulls), rows))
		}
		stats.Distinct = plausible(counts.distinct(float64(seen.rows)/max(rows, 1)), &stats, rows)
		columns[c] = stats
	}
	return summary(rows, columns)
}

// frequencies counts in how many blocks each value occurs. Neighbouring rows are often alike, so that a
// second row in the same block says nothing about the rest of the file.
type frequencies struct {
	blocks map[uint64]int32 // by the value's hash
	total  float64
}

func (f *frequencies) add(v *column.Vector) {
	if f.blocks == nil {
		f.blocks = make(map[uint64]int32, v.Len())
	}
	values := hashes(v, nil)
	slices.Sort(values)
	for start, end := 0, 0; start < len(values); start = end {
		for end < len(values) && values[end] == values[start] {
			end++
		}
		f.blocks[values[start]]++
		f.total++
		if 2*(end-start) >= v.Len() { // it fills a block, so it surely reaches beyond
			f.blocks[values[start]]++
		}
	}
}

// distinct is the first-order jackknife estimate of Haas and Stokes, from a sample of a share of all rows.
func (f *frequencies) distinct(share float64) float64 {
	once := 0.0
	for _, blocks := range f.blocks {
		if blocks == 1 {
			once++
		}
	}
	return float64(len(f.blocks)) / (1 - (1-min(share, 1))*once/max(f.total, 1))
}
