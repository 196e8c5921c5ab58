package aggregate

import (
	"math"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// ranked keeps all values, for a function of a group's sorted values: a quantile or the mode.
type ranked struct {
	heldRows
	call expr.Aggregate
}

func newRanked(call expr.Aggregate) accumulator { return &ranked{call: call} }

func (r *ranked) accumulate(ids []int32, _ int, args []column.Vector) {
	r.add(&column.Batch{Rows: len(ids), Columns: args[:1]}, ids)
}

func (r *ranked) result(groups int) (column.Vector, error) {
	out := column.Make(r.call.Type(), groups)
	rows, ends := r.byGroup(groups)
	start := int32(0)
	for id, end := range ends {
		switch group := rows[start:end]; {
		case len(group) == 0:
			out.SetNull(id)
		case r.call.Func == expr.Mode:
			out.Set(id, mostFrequent(&r.values.Columns[0], group))
		default:
			out.Set(id, Quantile(r.call, len(group), func(rank int) field.Value { return r.values.Columns[0].Value(int(group[rank])) }))
		}
		start = end
	}
	return out, nil
}

// byGroup returns the rows that are not null, by group and then by value, and where each group ends.
func (r *ranked) byGroup(groups int) (rows, ends []int32) {
	sorted := r.sorted(field.Order{{Col: 0}})
	for len(sorted) > 0 && r.values.Columns[0].IsNull(int(sorted[len(sorted)-1])) {
		sorted = sorted[:len(sorted)-1]
	}
	next := make([]int32, groups+1)
	for _, row := range sorted {
		next[r.ids[row]+1]++
	}
	for id := range groups {
		next[id+1] += next[id]
	}
	rows = make([]int32, len(sorted))
	for _, row := range sorted {
		rows[next[r.ids[row]]] = row
		next[r.ids[row]]++
	}
	return rows, next[:groups]
}

// mostFrequent returns the value of the longest run of sorted rows. Of several it takes the one that came first.
func mostFrequent(values *column.Vector, rows []int32) field.Value {
	best, longest := rows[0], 0
	for start, end := 0, 0; start < len(rows); start = end {
		for end < len(rows) && values.CompareRows(int(rows[end]), values, int(rows[start])) == 0 {
			end++
		}
		if length := end - start; length > longest || (length == longest && rows[start] < best) {
			best, longest = rows[start], length
		}
	}
	return values.Value(int(best))
}

// Quantile returns the result of a median, quantile_cont or quantile_disc over count values, of which there
// are some and none is null. valueAt gives the one with a rank, from 0 for the least.
func Quantile(call expr.Aggregate, count int, valueAt func(rank int) field.Value) field.Value {
	fraction := 0.5
	if len(call.Args) > 1 {
		fraction = call.Args[1].Value.Double
	}
	at := valueAt
	if fraction < 0 {
		fraction, at = -fraction, func(rank int) field.Value { return valueAt(count - 1 - rank) }
	}
	t, n := call.Type(), float64(count)
	if call.Func == expr.QuantileDisc || (!t.Numeric() && !t.Temporal()) {
		// To subtract from n drops the error of the product, which would make 100 * 0.07 round up to 8.
		return at(max(count-int(n-float64(n*fraction)), 1) - 1)
	}
	rank, part := math.Modf((n - 1) * fraction)
	low := expr.NewCast(expr.NewLiteral(at(int(rank))), t).Value
	if part == 0 {
		return low
	}
	return interpolate(low, expr.NewCast(expr.NewLiteral(at(int(rank)+1)), t).Value, part)
}

// interpolate goes a part of the way from one value to another, and rounds as DuckDB does.
func interpolate(from, to field.Value, part float64) field.Value {
	switch {
	case from.Type.IsDecimal():
		step, _ := decimal.FromFloat(math.Trunc((to.Units().Float(0)-from.Units().Float(0))*part), 0)
		return field.ExactValue(from.Type, from.Units().Add(step))
	case from.Type != field.Double:
		from.Int += int64(math.Round(float64(to.Int-from.Int) * part))
	case from.Double != to.Double:
		from.Double = from.Double*(1-part) + to.Double*part
	}
	return from
}
