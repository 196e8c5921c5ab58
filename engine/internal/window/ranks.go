package window

import (
	"errors"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// A ranking needs only the places of the rows.
type ranking func(at *places, c expr.WindowCall) (column.Vector, error)

var rankings = map[expr.WindowFunc]ranking{
	expr.RowNumber: numbering(func(at *places, row int) int { return at.first + row - at.partitions.from[row] + 1 }),
	expr.Rank:      numbering(func(at *places, row int) int { return at.peers.from[row] - at.partitions.from[row] + 1 }),
	expr.DenseRank: numbering(func(at *places, row int) int { return int(at.denseRanks[row]) }),
	expr.PercentRank: share(func(at *places, row int) (int, int) {
		return at.peers.from[row] - at.partitions.from[row], max(at.size(row)-1, 1)
	}),
	expr.CumeDist: share(func(at *places, row int) (int, int) { return at.peers.to[row] - at.partitions.from[row], at.size(row) }),
	expr.Ntile:    ntile,
}

// size is the number of rows in a row's partition.
func (at *places) size(row int) int { return at.partitions.to[row] - at.partitions.from[row] }

func numbering(number func(at *places, row int) int) ranking {
	return func(at *places, _ expr.WindowCall) (column.Vector, error) {
		out := column.Make(field.Long, at.rows.Rows)
		for row := range out.Ints {
			out.Ints[row] = int64(number(at, row))
		}
		return out, nil
	}
}

func share(fraction func(at *places, row int) (part, whole int)) ranking {
	return func(at *places, _ expr.WindowCall) (column.Vector, error) {
		out := column.Make(field.Double, at.rows.Rows)
		for row := range out.Doubles {
			part, whole := fraction(at, row)
			out.Doubles[row] = float64(part) / float64(whole)
		}
		return out, nil
	}
}

// ntile deals the rows into buckets, of which the first few have one row more than the others.
func ntile(at *places, c expr.WindowCall) (column.Vector, error) {
	counts, err := c.Args[0].Eval(at.rows)
	out := column.Make(field.Long, at.rows.Rows)
	for row, count := range counts.Ints {
		if counts.IsNull(row) {
			out.SetNull(row)
			continue
		}
		if count < 1 {
			return out, errors.New("ntile needs at least 1 bucket")
		}
		buckets := int(min(count, int64(at.size(row))))
		before, small, large := at.first+row-at.partitions.from[row], at.size(row)/buckets, at.size(row)%buckets
		if before < large*(small+1) {
			out.Ints[row] = int64(before/(small+1) + 1)
		} else {
			out.Ints[row] = int64((before-large)/small + 1)
		}
	}
	return out, err
}
