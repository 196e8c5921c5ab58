package aggregate

import (
	"errors"
	"math/bits"
	"slices"
	"strings"

	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// grown pads a slice with zeros to a length.
func grown[T any](s []T, length int) []T {
	if length > cap(s) {
		s = slices.Grow(s, max(length-len(s), len(s)))
	}
	return s[:length]
}

// nullsOf marks the groups that saw no value.
func nullsOf(seen []bool, groups int) []bool {
	if seen = grown(seen, groups); !slices.Contains(seen, false) {
		return nil
	}
	for i := range seen {
		seen[i] = !seen[i]
	}
	return seen
}

type count struct {
	counts []int64
	// merges makes it add up partial counts.
	merges bool
}

func (c *count) add(ids []int32, groups int, values *column.Vector) {
	c.counts = grown(c.counts, groups)
	for row, id := range ids {
		if c.merges {
			c.counts[id] += values.Ints[row]
		} else if !values.IsNull(row) {
			c.counts[id]++
		}
	}
}

func (c *count) result(groups int) (column.Vector, error) {
	return column.Vector{Type: field.Long, Ints: grown(c.counts, groups)}, nil
}

func (c *count) memory() int64 { return int64(8 * cap(c.counts)) }

type countDistinct struct {
	count
	seen keyed.Table
}

func (c *countDistinct) add(ids []int32, groups int, values *column.Vector) {
	c.counts = grown(c.counts, groups)
	group := column.Make(field.Long, len(ids))
	for row, id := range ids {
		group.Ints[row] = int64(id)
	}
	_, added := c.seen.Insert(&column.Batch{Rows: len(ids), Columns: []column.Vector{group, *values}})
	for _, row := range added {
		if !values.IsNull(int(row)) {
			c.counts[ids[row]]++
		}
	}
}

func (c *countDistinct) memory() int64 { return c.count.memory() + c.seen.Memory() }

type doubleSum struct {
	sums []float64
	seen []bool
}

func (s *doubleSum) add(ids []int32, groups int, values *column.Vector) {
	s.sums, s.seen = grown(s.sums, groups), grown(s.seen, groups)
	sums, seen := s.sums, s.seen
	for row, id := range ids {
		if !values.IsNull(row) {
			sums[id] += values.Doubles[row]
			seen[id] = true
		}
	}
}

func (s *doubleSum) result(groups int) (column.Vector, error) {
	return column.Vector{Type: field.Double, Doubles: grown(s.sums, groups), Nulls: nullsOf(s.seen, groups)}, nil
}

func (s *doubleSum) memory() int64 { return int64(9 * cap(s.sums)) }

// integerSum adds in 128 bits, so that the order of a task's rows cannot make it overflow.
type integerSum struct {
	low, high []int64
	seen      []bool
}

func (s *integerSum) add(ids []int32, groups int, values *column.Vector) {
	s.low, s.high, s.seen = grown(s.low, groups), grown(s.high, groups), grown(s.seen, groups)
	for row, id := range ids {
		if n := values.Ints[row]; !values.IsNull(row) {
			low, carry := bits.Add64(uint64(s.low[id]), uint64(n), 0)
			s.low[id], s.high[id], s.seen[id] = int64(low), s.high[id]+n>>63+int64(carry), true
		}
	}
}

func (s *integerSum) result(groups int) (column.Vector, error) {
	for id, low := range s.low {
		if s.high[id] != low>>63 {
			return column.Vector{}, errors.New("a sum does not fit in a long; CAST its argument to a double")
		}
	}
	return column.Vector{Type: field.Long, Ints: grown(s.low, groups), Nulls: nullsOf(s.seen, groups)}, nil
}

func (s *integerSum) memory() int64 { return int64(17 * cap(s.low)) }

// extreme keeps the least (sign -1) or the greatest (sign 1) value.
type extreme struct {
	best  column.Vector
	sign  int
	texts int // bytes
}

func (e *extreme) pad(groups int) {
	e.best.AppendRows(&column.Vector{}, slices.Repeat([]int32{-1}, groups-e.best.Len()))
}

func (e *extreme) add(ids []int32, groups int, values *column.Vector) {
	e.pad(groups)
	for row, id := range ids {
		if !values.IsNull(row) && (e.best.IsNull(int(id)) || values.CompareRows(row, &e.best, int(id)) == e.sign) {
			value := values.Value(row)
			if value.Type == field.String {
				value.Text, e.texts = strings.Clone(value.Text), e.texts+len(value.Text)-len(e.best.Texts[id])
			}
			e.best.Set(int(id), value)
		}
	}
}

func (e *extreme) result(groups int) (column.Vector, error) {
	e.pad(groups)
	return e.best, nil
}

func (e *extreme) memory() int64 { return int64(17*e.best.Len() + e.texts) }
