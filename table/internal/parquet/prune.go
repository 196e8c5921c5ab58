package parquet

import (
	"slices"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/input"
)

// possibleRows leaves out the rows for which the statistics of the row group, or of its pages, rule a condition out.
func (s *scan) possibleRows(rows span, conditions []input.Condition) (possible []span) {
	defer func() {
		if recover() != nil { // the statistics are damaged, and the rows may not be
			possible = []span{rows}
		}
	}()
	conditions = slices.DeleteFunc(slices.Clone(conditions), func(c input.Condition) bool { return c.KeepRanges == nil })
	for _, condition := range conditions {
		ranges := &column.Batch{Rows: 1}
		for _, col := range condition.Cols {
			c := &s.cursors[col]
			least, greatest, _ := c.chunk.Bounds()
			ranges.Columns = append(ranges.Columns, c.bounds([]pq.Value{least}), c.bounds([]pq.Value{greatest}))
		}
		if kept, err := condition.KeepRanges(ranges); err == nil && len(kept) == 0 {
			return nil
		}
	}
	possible = []span{rows}
	for _, condition := range conditions {
		if len(condition.Cols) == 1 {
			if pages, known := s.cursors[condition.Cols[0]].possiblePages(condition); known {
				possible = intersect(possible, pages)
			}
		}
	}
	return possible
}

// bounds decodes least or greatest values. They are null where they are unknown or say nothing sure, as for
// doubles, whose statistics leave NaN out.
func (l *leaf) bounds(stored []pq.Value) column.Vector {
	if l.has.Floating() {
		return column.Repeat(field.Value{Type: l.Type}, len(stored))
	}
	return l.decodeBounds(stored)
}

// possiblePages returns the rows of the pages in which a condition may hold, if the file has statistics of its pages.
func (c *cursor) possiblePages(condition input.Condition) (pages []span, known bool) {
	index, err := c.chunk.ColumnIndexFrom(c.chunk.in)
	if err != nil || index.NumPages() < 2 || index.NumPages() != len(c.chunk.pageLocations()) {
		return nil, false
	}
	least, greatest := make([]pq.Value, index.NumPages()), make([]pq.Value, index.NumPages())
	for i := range least {
		if !index.NullPage(i) {
			least[i], greatest[i] = index.MinValue(i), index.MaxValue(i)
		}
	}
	kept, err := condition.KeepRanges(&column.Batch{Rows: len(least), Columns: []column.Vector{c.bounds(least), c.bounds(greatest)}})
	starts := append(slices.Clip(c.chunk.pageLocations()), location{firstRow: c.chunk.metadata.NumValues})
	for _, i := range kept {
		if last := len(pages) - 1; last >= 0 && pages[last].to == starts[i].firstRow {
			pages[last].to = starts[i+1].firstRow
		} else {
			pages = append(pages, span{starts[i].firstRow, starts[i+1].firstRow})
		}
	}
	return pages, err == nil
}

// intersect returns the rows that two ordered lists of spans both have.
func intersect(a, b []span) (both []span) {
	for len(a) > 0 && len(b) > 0 {
		if common := (span{max(a[0].from, b[0].from), min(a[0].to, b[0].to)}); common.from < common.to {
			both = append(both, common)
		}
		if a[0].to < b[0].to {
			a = a[1:]
		} else {
			b = b[1:]
		}
	}
	return both
}
