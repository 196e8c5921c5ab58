package differential

import (
	"cmp"
	"errors"
	"math"
	"math/big"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

func valueOf(e *expr.Expr, r Row) field.Value { return project([]*expr.Expr{e}, r)[0] }

// reduce computes an aggregate over some rows.
func reduce(a expr.Aggregate, rows []Row) field.Value {
	rows = slices.DeleteFunc(slices.Clone(rows), func(r Row) bool { return !holds(a.Filter, r) })
	for _, key := range slices.Backward(a.Order) {
		slices.SortStableFunc(rows, func(x, y Row) int {
			return compareBy(field.SortKey{Desc: key.Desc, NullsFirst: key.NullsFirst}, valueOf(key.Expr, x), valueOf(key.Expr, y))
		})
	}
	var values Row
	for _, r := range rows {
		v := valueOf(cmp.Or(a.Arg(), expr.NewBool(true)), r)
		if repeats := a.Distinct && slices.ContainsFunc(values, func(seen field.Value) bool { return equal(seen, v) }); !repeats && (v.Valid || !a.SkipsNulls()) {
			values = append(values, v)
		}
	}
	if len(values) == 0 {
		return a.OverNoRows()
	}
	return summarize(a, values)
}

// summarize takes the values that count, of which there are some.
func summarize(a expr.Aggregate, values Row) field.Value {
	result, sorted, count := field.Value{Type: a.Type(), Valid: true}, slices.SortedFunc(slices.Values(values), compare), len(values)
	switch a.Func {
	case expr.Count:
		result.Int = int64(count)
	case expr.Min:
		return sorted[0]
	case expr.Max:
		return sorted[count-1]
	case expr.First:
		return values[0]
	case expr.Last:
		return values[count-1]
	case expr.QuantileDisc:
		return sorted[max(int(math.Ceil(float64(count)*a.Args[1].Value.Double)), 1)-1]
	case expr.Median: // of integers
		result.Double = float64(sorted[count/2].Int+sorted[(count-1)/2].Int) / 2
	case expr.Mode:
		frequency := func(v field.Value) int {
			return len(slices.DeleteFunc(slices.Clone(values), func(other field.Value) bool { return !equal(v, other) }))
		}
		return slices.MaxFunc(values, func(x, y field.Value) int { return frequency(x) - frequency(y) })
	case expr.StringAgg:
		result.Text = strings.Join(lines(slices.Collect(slices.Chunk(values, 1)), Spell), a.Args[1].Value.Text)
	case expr.BitXorAgg:
		for _, v := range values {
			result.Int ^= v.Int
		}
	case expr.VarPop:
		mean := sum(field.Double, values).Double / float64(count)
		for _, v := range values {
			result.Double += (v.Double - mean) * (v.Double - mean) / float64(count)
		}
	case expr.Avg:
		result.Double = sum(field.HugeInt, values).Float() / float64(count)
	default:
		return sum(a.Type(), values)
	}
	return result
}

// sum fails only where the whole does not fit.
func sum(t field.Type, values Row) field.Value {
	var exact big.Int
	var double float64
	for _, v := range values {
		exact.Add(&exact, v.Units().Big())
		double += v.Double
	}
	if t == field.Double {
		return field.FloatingValue(t, double)
	}
	total, fits := column.Parse(t, new(big.Rat).SetFrac(&exact, decimal.Pow10(t.Scale()).Big()).FloatString(t.Scale()))
	if !fits {
		panic(undefined{errors.New("a sum overflows")})
	}
	return total
}
