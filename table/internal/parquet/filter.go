package parquet

import (
	"slices"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/table/internal/input"
)

// filter applies a condition to the rows of a scan, before their other columns are decoded.
type filter struct {
	input.Condition
	// verdicts is 1 for each entry of the column's dictionary that passes, after a first for null.
	verdicts []uint8
	// dropped reports that an optional filter lets most rows pass.
	dropped bool
}

// nextWindow returns which of up to so many rows may pass the filters, as distances from the start, and how many
// rows it has dealt with.
func (s *scan) nextWindow(start, most int64) (passed []int32, length int64, err error) {
	defer damaged(s.file.Path, &err)
	s.filters = slices.DeleteFunc(s.filters, func(f *filter) bool { return f.dropped })
	length = most
	for _, f := range s.filters {
		for _, col := range f.Cols { // a window stays within their pages, so that they can be read twice
			if err := s.cursors[col].seek(start); err != nil {
				return nil, 0, err
			}
			length = min(length, s.cursors[col].end-start)
		}
	}
	passed = allRows()[:length]
	for _, f := range s.filters {
		tested := len(passed)
		if passed, err = s.apply(f, start, passed); err != nil || len(passed) == 0 {
			return nil, length, err
		}
		f.dropped = f.Optional && tested >= column.BatchRows && len(passed) > tested*3/4
	}
	return passed, length, nil
}

// apply returns those of the rows that may pass a filter. It may overwrite what it returned before.
func (s *scan) apply(f *filter, start int64, rows []int32) ([]int32, error) {
	s.passed = slices.Grow(s.passed[:0], len(rows))
	passed, count := s.passed[:len(rows)], 0
	if c := &s.cursors[f.Cols[0]]; len(f.Cols) == 1 && c.from == c.dictionary && f.testDictionary(c.dictionary) {
		picks := c.picks[start-c.first:]
		for _, row := range rows {
			passed[count] = row
			count += int(f.verdicts[picks[row]+1])
		}
		return passed[:count], nil
	}
	for some := range slices.Chunk(rows, column.BatchRows) {
		batch := &column.Batch{Rows: len(some), Columns: make([]column.Vector, len(f.Cols))}
		var err error
		for i, col := range f.Cols {
			if batch.Columns[i], err = s.cursors[col].read(start, some); err != nil {
				return nil, err
			}
		}
		kept, err := f.Keep(batch)
		if err != nil {
			return nil, err
		}
		for _, i := range kept {
			passed[count] = some[i]
			count++
		}
	}
	return passed[:count], nil
}

// testDictionary tests each entry once, and reports whether that worked.
func (f *filter) testDictionary(dictionary *values) bool {
	if f.verdicts == nil {
		picks := make([]int32, dictionary.vector.Len()+1)
		for i := range picks {
			picks[i] = int32(i) - 1
		}
		kept, err := f.Keep(&column.Batch{Rows: len(picks), Columns: []column.Vector{dictionary.vector.Gather(picks)}})
		if err != nil {
			return false
		}
		f.verdicts = make([]uint8, len(picks))
		for _, i := range kept {
			f.verdicts[i] = 1
		}
	}
	return true
}
