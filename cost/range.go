package cost

import (
	"math"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Every estimate has a range that should hold the true rows nine times in ten, also on skewed data. Each
// estimator says by what factors its own assumptions may be off. Errors are taken as independent, so their
// logarithms add up as variances do. Where logic sets a limit, such as that a filter adds no rows, it cuts the range.
// The factors are judgements, checked by TestRangesHoldOnSkewedData.

// doubt holds the logarithms of the factors by which the true rows may lie below an estimate, and above it.
type doubt struct{ below, above float64 }

func offBy(below, above float64) doubt { return doubt{math.Log(below), math.Log(above)} }

func doubtOf(e *physical.Estimate) doubt {
	if e.Most == 0 || e.Rows == 0 {
		return doubt{}
	}
	rows := max(e.Rows, 1)
	return offBy(max(rows/max(e.Least, 1), 1), max(e.Most/rows, 1))
}

func (d doubt) and(other doubt) doubt {
	return doubt{math.Sqrt(d.below*d.below + other.below*other.below), math.Sqrt(d.above*d.above + other.above*other.above)}
}

// or is the larger of two doubts that have the same cause.
func (d doubt) or(other doubt) doubt {
	return doubt{max(d.below, other.below), max(d.above, other.above)}
}

// setRange gives an estimate the range that follows from a doubt, within limits that are certain.
func setRange(e *physical.Estimate, d doubt, least, most float64) {
	e.Least, e.Most = 0, 0
	if d == (doubt{}) || !e.Known() {
		return
	}
	least, most = max(e.Rows*math.Exp(-d.below), least), min(e.Rows*math.Exp(d.above), most)
	if least < e.Rows || most > e.Rows {
		// Below one row, the estimate itself means "perhaps none".
		e.Least, e.Most = math.Floor(min(least, e.Rows)*(1-1e-9)+1e-3), math.Ceil(max(most, e.Rows, 1))
	}
}

// doubt is that of the share that a condition keeps. The rarer it takes a value to be, the more common the
// value may prove: of n values, the most frequent of a skewed column is in about 1/√n of the rows or more.
func (v verdict) doubt() doubt {
	const outOfBounds = 1e-12 // no row is expected, but the bounds may be stale
	if v.share >= v.counted && (v.share > 0 || v.chance != doubt{}) {
		return v.chance
	}
	assumedShare := max(v.share/max(v.counted, outOfBounds), outOfBounds)
	factor := 1.5 * math.Pow(assumedShare, -0.6)
	if !v.known {
		factor *= 3
	}
	return offBy(6*factor, factor).and(v.chance)
}

// joinDoubt is that of the pairs that equal keys give. repeats says that both sides repeat their keys.
func joinDoubt(m Match, repeats bool) doubt {
	// Rows that were filtered away may have had more partners than the rest, or fewer.
	filtered := math.Pow(max(min(m.Found[plan.Left], m.Found[plan.Right]), 1e-9), -0.25)
	switch {
	case m.Measured:
		return m.doubt
	case !m.Known:
		return offBy(10, 10)
	case !repeats:
		return offBy(2*filtered, 1.25*filtered)
	default:
		return offBy(5*filtered, 5*filtered)
	}
}

// groupRange gives a count of groups its range. Several keys may depend on each other, and leave far fewer groups.
func groupRange(groups *physical.Estimate, in *Estimate, keys []Column, known bool) {
	d, most := offBy(100, rowsPerGroup), in.High().Rows
	if known {
		d = offBy(math.Pow(3, float64(min(len(keys), 4))), 1.1)
		if !slices.ContainsFunc(keys, func(c Column) bool { return c.Domain == 0 }) {
			values := 1.1
			for i := range keys {
				values = min(values*(keys[i].Domain+math.Ceil(keys[i].Nulls)), MaxRows)
			}
			most = min(most, values)
		}
		if len(keys) == 1 && in.Most == 0 {
			d = offBy(1.1, 1.1)
		}
	}
	setRange(groups, d.and(doubtOf(&in.Estimate)), min(in.Low().Rows, 1), most)
}
