package flink

import (
	"fmt"
	"strings"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Flink's decimals turn to null where they overflow, and lose digits after the point where a result type would
// have more than 38. So each operation is cast to dagc's type, guarded where it can overflow, and refused where
// Flink would round it.

// keptScale is the number of digits after the point that Flink never takes from a result type.
const keptScale = 6

// inRange casts a value to a decimal type, and fails the job where a double that is close to it has too many digits.
func inRange(value, estimate string, t field.Type) string {
	failure := cast(cast("'too many digits for "+t.String()+": ' || CAST($2 AS STRING)", field.Int), t)
	limit := fmt.Sprintf("9.99999999999E%d", t.Precision()-t.Scale()-1)
	return fill("CASE WHEN ABS($2) >= "+limit+" THEN "+failure+" ELSE $1 END", cast(value, t), estimate)
}

// decimalCast converts to or from a decimal.
func (e *expressions) decimalCast(text string, from, to field.Type) string {
	switch whole := from.Precision() - from.Scale(); {
	case from == field.Double:
		return e.refuse("a cast from double to decimal")
	case to == field.String && whole == 0:
		return e.refuse("a cast from %s to string", from)
	case to == field.Bool:
		return "(" + text + " <> 0)"
	case to.Integer():
		return fitting(cast(text, field.HugeInt), to) // Flink rounds to a decimal, but truncates to an integer
	case from == field.Bool:
		return e.decimalCast(cast(text, field.Int), field.Int, to)
	case !to.IsDecimal(), from.Exact() && whole <= to.Precision()-to.Scale() && from.Scale() <= to.Scale():
		return cast(text, to)
	default:
		return inRange(text, cast(text, field.Double), to)
	}
}

func (e *expressions) decimalArithmetic(x *expr.Expr, template string) string {
	a, b := x.Args[0].Type, x.Args[len(x.Args)-1].Type
	digits := max(a.Precision()-a.Scale(), b.Precision()-b.Scale()) + x.Type.Scale() + 1
	if x.Op == expr.Multiply {
		digits = a.Precision() + b.Precision() + 1
	}
	switch value := fill(template, e.all(x.Args)...); {
	case x.Op == expr.Negate:
		return value
	case x.Op == expr.Modulo:
		return e.refuse("%% on decimals")
	case digits > field.MaxPrecision && x.Type.Scale() > keptScale:
		return e.refuse("a result of more than %d digits with %d of them after the point", field.MaxPrecision, x.Type.Scale())
	case x.CanFail():
		return inRange(value, fill(template, e.allAs(x.Args, field.Double)...), x.Type)
	default:
		return cast(value, x.Type)
	}
}

func (e *expressions) decimalFunction(x *expr.Expr) string {
	arg := e.sql(x.Args[0])
	switch last := x.Args[len(x.Args)-1]; {
	case len(x.Args) > 1 && (!last.Value.Valid || last.Value.Int < 0):
		return e.unknown(x)
	case x.Func == expr.Round:
		return cast(arg, x.Type)
	case x.Func == expr.Trunc:
		return cast(fmt.Sprintf("TRUNCATE(%s, %d)", arg, x.Type.Scale()), x.Type)
	default:
		return cast(strings.ToUpper(x.Func.String())+"("+arg+")", x.Type)
	}
}
