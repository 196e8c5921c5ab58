package aggregate

import (
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// moment describes some pairs of numbers. A single row is one with a count of 1 and no co-moment.
type moment struct{ count, meanY, meanX, coMoment float64 }

// merge adds more pairs, by the formula of Chan, Golub and LeVeque. For one more it is Welford's.
func (m *moment) merge(more moment) {
	m.count += more.count
	stepY, stepX, share := more.meanY-m.meanY, more.meanX-m.meanX, m.count/more.count
	m.meanY += stepY / share
	m.meanX += stepX / share
	m.coMoment += more.coMoment + more.count*stepX*(more.meanY-m.meanY)
}

// moments keeps a mean or a co-moment, of rows or of partial results.
type moments struct {
	function expr.AggregateFunc
	groups   []moment
}

func newMoments(call expr.Aggregate) accumulator { return &moments{function: call.Func} }

func (m *moments) accumulate(ids []int32, groups int, args []column.Vector) {
	m.groups = grown(m.groups, groups)
	first, last := &args[0], &args[len(args)-1]
	for row, id := range ids {
		if first.IsNull(row) || last.IsNull(row) {
			continue
		}
		switch m.function {
		case expr.MergeMeans:
			m.groups[id].merge(moment{count: float64(args[1].Ints[row]), meanY: first.Doubles[row]})
		case expr.MergeCoMoments:
			m.groups[id].merge(moment{float64(args[1].Ints[row]), args[2].Doubles[row], last.Doubles[row], first.Doubles[row]})
		default:
			m.groups[id].merge(moment{1, first.Doubles[row], last.Doubles[row], 0})
		}
	}
}

func (m *moments) result(groups int) (column.Vector, error) {
	v := column.Make(field.Double, groups)
	for id, group := range grown(m.groups, groups) {
		switch {
		case group.count == 0:
			v.SetNull(id)
		case m.function == expr.RunningMean || m.function == expr.MergeMeans:
			v.Doubles[id] = group.meanY
		default:
			v.Doubles[id] = group.coMoment
		}
	}
	return v, nil
}

func (m *moments) memory() int64 { return int64(32 * cap(m.groups)) }
