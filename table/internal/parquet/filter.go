package parquet

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/input"
)

// filter applies a condition to the rows of a scan, before their other columns are decoded.
type filter struct {
	input.Condition
	// verdicts is 1 for each entry of the column's dictionary that passes, after a first for null.
	verdicts []uint8
	// cost is about the work of testing one row.
	cost           float64
	tested, passed int
}

func (s *scan) newFilter(condition input.Condition) *filter {
	f := &filter{Condition: condition}
	for _, col := range f.Cols {
		switch c := &s.cursors[col]; {
		case len(f.Cols) == 1 && hasDictionary(c.chunk.metadata):
			f.cost++
		case c.Type == field.String:
			f.cost += 16
		default:
			f.cost += 3
		}
	}
	return f
}

// rank is the work for each row that the filter rules out. The lowest goes first.
func (f *filter) rank() float64 { return f.cost * float64(f.tested+2) / float64(f.tested-f.passed+1) }

// useless reports an optional filter that lets most rows pass.
func (f *filter) useless() bool {
	return f.Optional && f.tested >= column.BatchRows && f.passed > f.tested*3/4
}

// nextWindow returns which of up to so many rows pass the filters, as distances from the start, and how many
// rows it has dealt with. It reads no page for a filter that no row gets to.
func (s *scan) nextWindow(start, most int64) (passed []int32, length int64, err error) {
	defer damaged(s.file.Path, &err)
	s.filters = slices.DeleteFunc(s.filters, (*filter).useless)
	slices.SortStableFunc(s.filters, func(a, b *filter) int { return cmp.Compare(a.rank(), b.rank()) })
	length = s.likelyWindow(start, most)
	passed = allRows()[:length]
	for _, f := range s.filters {
		for _, col := range f.Cols { // a window stays within their pages, so that they can be read twice
			c := &s.cursors[col]
			if err := c.seek(start + int64(passed[0])); err != nil {
				return nil, 0, err
			}
			length = min(length, c.end-start)
		}
		within, _ := slices.BinarySearch(passed, int32(length))
		if passed, err = s.apply(f, start, passed[:within]); err != nil {
			return nil, 0, err
		}
		f.tested, f.passed = f.tested+within, f.passed+len(passed)
		if len(passed) == 0 {
			break
		}
	}
	return passed, length, nil
}

// likelyWindow guesses how many rows the filters' pages have left, since rows beyond them would be tested twice.
func (s *scan) likelyWindow(start, most int64) int64 {
	for _, f := range s.filters {
		for _, col := range f.Cols {
			if c := &s.cursors[col]; c.end > start {
				most = min(most, c.end-start)
			} else if c.end > 0 {
				most = min(most, max(c.end-c.first, column.BatchRows))
			}
		}
	}
	return most
}

// apply returns those of the rows that pass a filter. It may overwrite what it returned before.
func (s *scan) apply(f *filter, start int64, rows []int32) (passed []int32, err error) {
	passed = s.passed[:0]
	first := &s.cursors[f.Cols[0]]
	byDictionary := len(f.Cols) == 1 && first.indexes != nil && f.testDictionary(first.dictionary, len(rows))
	for some := range slices.Chunk(rows, s.batchRows(f.Cols)) {
		if byDictionary {
			passed = appendPassing(passed, some, first.pick(start, some), f.verdicts)
			continue
		}
		batch := &column.Batch{Rows: len(some), Columns: make([]column.Vector, len(f.Cols))}
		for i, col := range f.Cols {
			if batch.Columns[i], err = s.cursors[col].peek(start, some); err != nil {
				return nil, err
			}
		}
		kept, err := f.Keep(batch)
		if err != nil {
			return nil, err
		}
		for _, i := range kept {
			passed = append(passed, some[i])
		}
	}
	return passed, nil
}

// appendPassing needs room for all rows. It writes each and then steps on or not, which needs no branch.
func appendPassing(passed, rows, picks []int32, verdicts []uint8) []int32 {
	count := len(passed)
	passed, picks = passed[:count+len(rows)], picks[:len(rows)]
	for i, row := range rows {
		passed[count] = row
		count += int(verdicts[picks[i]+1])
	}
	return passed[:count]
}

// testDictionary tests each entry once, and reports whether it has. It does not for far fewer rows than entries.
func (f *filter) testDictionary(d *dictionary, rows int) bool {
	entries := d.vector.Len()
	if f.verdicts != nil || !d.finished || entries > 4*(f.tested+rows) {
		return f.verdicts != nil
	}
	verdicts := make([]uint8, 1+entries)
	test := func(v column.Vector, verdicts []uint8) error {
		kept, err := f.Keep(&column.Batch{Rows: v.Len(), Columns: []column.Vector{v}})
		for _, i := range kept {
			verdicts[i] = 1
		}
		return err
	}
	if cmp.Or(test(column.Repeat(field.Value{Type: d.vector.Type}, 1), verdicts), test(d.vector, verdicts[1:])) == nil {
		f.verdicts = verdicts
	}
	return f.verdicts != nil
}
