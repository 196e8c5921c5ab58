package aggregate

import (
	"errors"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

func newSum(call expr.Aggregate) accumulator {
	if call.Type() == field.Double {
		return &doubleSum{}
	}
	return &exactSum{typ: call.Type()}
}

type doubleSum struct {
	sums []float64
	seen []bool
}

func (s *doubleSum) accumulate(ids []int32, groups int, args []column.Vector) {
	s.sums, s.seen = grown(s.sums, groups), grown(s.seen, groups)
	sums, seen, values := s.sums, s.seen, &args[0]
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

// exactSum adds integers or decimals in 128 bits, so that the order of the rows cannot make it overflow.
type exactSum struct {
	typ  field.Type
	sums []decimal.Int128
	seen []bool
	// wraps counts how often a group's sum has passed the top of 128 bits, less how often the bottom.
	wraps map[int32]int
}

func (s *exactSum) accumulate(ids []int32, groups int, args []column.Vector) {
	s.sums, s.seen = grown(s.sums, groups), grown(s.seen, groups)
	sums, seen, values := s.sums, s.seen, &args[0]
	switch {
	case values.Nulls != nil:
		for row, n := range values.Ints {
			id := ids[row]
			if !values.Nulls[row] {
				sums[id], seen[id] = sums[id].Add(decimal.FromInt64(n)), true
			}
		}
	case groups == 1 && len(values.Ints) > 0:
		sum := sums[0]
		for _, n := range values.Ints {
			sum = sum.Add(decimal.FromInt64(n))
		}
		sums[0], seen[0] = sum, true
	default:
		for row, n := range values.Ints {
			id := ids[row]
			sums[id], seen[id] = sums[id].Add(decimal.FromInt64(n)), true
		}
	}
	for row, n := range values.Wides {
		id := ids[row]
		if !values.IsNull(row) {
			sum := sums[id].Add(n)
			if (sum.High^n.High)&(sum.High^sums[id].High) < 0 {
				s.noteWrap(id, n.Sign())
			}
			sums[id], seen[id] = sum, true
		}
	}
}

func (s *exactSum) noteWrap(id int32, direction int) {
	if s.wraps == nil {
		s.wraps = map[int32]int{}
	}
	s.wraps[id] += direction
}

func (s *exactSum) result(groups int) (column.Vector, error) {
	v := column.Vector{Type: s.typ, Nulls: nullsOf(s.seen, groups)}
	if s.typ == field.Long {
		v.Ints = make([]int64, groups)
		for id, sum := range s.sums {
			var fits bool
			if v.Ints[id], fits = sum.Int64(); !fits {
				return v, errSumOverflow
			}
		}
		return v, nil
	}
	v.Wides = grown(s.sums, groups)
	for id, sum := range v.Wides {
		if !sum.Fits(field.MaxPrecision) || s.wraps[int32(id)] != 0 {
			return v, errors.New("a sum has more than 38 digits; CAST its argument to a double")
		}
	}
	return v, nil
}

func (s *exactSum) memory() int64 { return int64(17 * cap(s.sums)) }
