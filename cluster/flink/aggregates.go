package flink

import (
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// safeAddendDigits leaves room in a sum for a trillion rows.
const safeAddendDigits = field.MaxPrecision - 12

// aggregate writes a function that Flink computes alike, and refuses any other.
func (e *expressions) aggregate(a expr.Aggregate) string {
	call := func(name, arg string) string {
		if a.Distinct {
			arg = "DISTINCT " + arg
		}
		if a.Filter == nil {
			return name + "(" + arg + ")"
		}
		return name + "(" + arg + ") FILTER (WHERE " + e.as(a.Filter, field.Bool) + ")"
	}
	switch arg := a.Arg(); {
	case len(a.Order) > 0:
		e.refuse("ORDER BY in an aggregate")
	case arg == nil:
		return call("COUNT", "*")
	case a.Func == expr.Count:
		return call("COUNT", e.sql(arg))
	case a.Func == expr.Min, a.Func == expr.BoolAnd, a.Func == expr.AnyValue:
		return call("MIN", e.ordered(arg))
	case a.Func == expr.Max, a.Func == expr.BoolOr:
		return call("MAX", e.ordered(arg))
	case a.Func == expr.Avg:
		return call("AVG", e.as(arg, field.Double))
	case a.Func == expr.CountIf:
		return call("SUM", e.as(expr.NewCast(arg, field.Int), field.Long))
	case a.Func == expr.Sum && arg.Type == field.Long:
		return fitting(call("SUM", exact(e.sql(arg), field.Long)), field.Long)
	case a.Func == expr.Sum && arg.Type.IsDecimal() && arg.Type.Precision() > safeAddendDigits:
		return inRange(call("SUM", e.sql(arg)), call("SUM", "ABS("+e.as(arg, field.Double)+")"), a.Type())
	case a.Func == expr.Sum:
		return call("SUM", e.as(arg, a.Type()))
	default:
		e.refuse("the aggregate function %s", a.Func)
	}
	return ""
}
