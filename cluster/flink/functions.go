package flink

import (
	"math"
	"strings"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

func (e *expressions) call(x *expr.Expr) string {
	switch f := x.Func; {
	case e.err != nil: // a shorthand repeats its operand, so going on could take exponential time
		return "NULL"
	case f == expr.NullIf || f == expr.Between || f == expr.SimpleCase || f == expr.IsDistinct:
		return e.sql(x.Expanded())
	case f == expr.Coalesce:
		return "COALESCE(" + list(e.allAs(x.Args, x.Type)) + ")"
	case f == expr.Greatest: // GREATEST would be null where any argument is
		return "ARRAY_MAX(ARRAY[" + list(e.allOrdered(x.Args)) + "])"
	case f == expr.Least:
		return "ARRAY_MIN(ARRAY[" + list(e.allOrdered(x.Args)) + "])"
	case f < expr.Length:
		return e.numberFunction(x)
	case f < expr.Year:
		return e.textFunction(x)
	case f <= expr.AddInterval:
		return e.timeFunction(x)
	default:
		return e.unknown(x)
	}
}

func (e *expressions) unknown(x *expr.Expr) string {
	return e.refuse("%s", x.Format(expr.Scope{Inputs: e.inputs, Pair: e.paired}))
}

func (e *expressions) numberFunction(x *expr.Expr) string {
	if x.Type.IsDecimal() {
		return e.decimalFunction(x)
	}
	if x.Func == expr.Sign {
		return cast("SIGN("+e.ordered(x.Args[0])+")", field.Int)
	}
	arg := e.as(x.Args[0], x.Type)
	switch x.Func {
	case expr.Abs:
		if x.Type.Integer() {
			return fitting("ABS("+exact(arg, x.Type)+")", x.Type)
		}
		return "ABS(" + arg + ")"
	case expr.Round:
		return e.round(x, arg)
	case expr.Trunc:
		return fill("CASE WHEN $1 < 0 THEN CEIL($1) ELSE FLOOR($1) END", arg)
	case expr.Power:
		e.nan = true
		return "POWER(" + list(e.allAs(x.Args, field.Double)) + ")"
	case expr.Sqrt:
		arg = unless("$1 < 0", "no square root", arg, x.Type)
	case expr.Ln, expr.Log10, expr.Log2:
		arg = unless("$1 <= 0", "no logarithm", arg, x.Type)
	case expr.Floor, expr.Ceil, expr.Exp:
	default:
		return e.unknown(x)
	}
	return strings.ToUpper(x.Func.String()) + "(" + arg + ")"
}

// round scales the double itself, where Flink would round its shortest decimal spelling.
func (e *expressions) round(x *expr.Expr, arg string) string {
	digits := field.Value{Valid: true}
	if len(x.Args) > 1 {
		digits = x.Args[1].Value
	}
	switch {
	case !digits.Valid || digits.Int < 0 || digits.Int > 15:
		return e.unknown(x)
	case x.Type.Integer():
		return arg
	default:
		return fill("(ROUND($1 * $2, 0) / $2)", arg, literal(field.Value{Type: field.Double, Valid: true, Double: math.Pow10(int(digits.Int))}))
	}
}

func (e *expressions) textFunction(x *expr.Expr) string {
	args := make([]string, len(x.Args))
	for i, arg := range x.Args {
		if !arg.Type.Integer() {
			args[i] = e.as(arg, field.String)
			continue
		}
		// Below these, the two disagree on what a position or a length means.
		least, condition := int64(0), "$1 < 0"
		if x.Func == expr.SplitPart || (x.Func == expr.Substring && i == 1) {
			least, condition = 1, "$1 < 1"
		}
		if args[i] = e.as(arg, field.Int); !arg.Value.Valid {
			args[i] = unless(condition, "too small for "+x.Func.String()+" on Flink", args[i], field.Int)
		} else if arg.Value.Int < least {
			return e.unknown(x)
		}
	}
	if x.Func == expr.ConcatAll {
		return "CONCAT_WS('', " + list(args) + ")"
	}
	template, known := textTemplate(x.Func, len(args))
	if !known {
		return e.unknown(x)
	}
	return fill(template, append(args, "' '")...) // what a trim removes unless it is told
}

func textTemplate(f expr.Func, args int) (template string, known bool) {
	if f == expr.Substring && args == 2 {
		return "SUBSTRING($1 FROM $2)", true
	}
	const (
		padding = "SUBSTRING(REPEAT($3, $2) FROM 1 FOR $2 - CHAR_LENGTH($1))"
		cut     = "CASE WHEN CHAR_LENGTH($1) >= $2 AND $3 IS NOT NULL THEN SUBSTRING($1 FROM 1 FOR $2) ELSE "
		// Java maps a few letters, such as ß, to several.
		sameLength = "CASE WHEN CHAR_LENGTH(F($1)) <> CHAR_LENGTH($1) THEN CAST(CAST('Flink changes its length: ' || $1 AS INT) AS STRING) ELSE F($1) END"
	)
	template, known = map[expr.Func]string{
		expr.Length:     "CAST(CHAR_LENGTH($1) AS BIGINT)",
		expr.Lower:      strings.ReplaceAll(sameLength, "F(", "LOWER("),
		expr.Upper:      strings.ReplaceAll(sameLength, "F(", "UPPER("),
		expr.Trim:       "BTRIM($1, $2)",
		expr.LTrim:      "LTRIM($1, $2)",
		expr.RTrim:      "RTRIM($1, $2)",
		expr.Substring:  "SUBSTRING($1 FROM $2 FOR $3)",
		expr.Left:       "SUBSTRING($1 FROM 1 FOR $2)",
		expr.Right:      "SUBSTRING($1 FROM GREATEST(CHAR_LENGTH($1) - $2, 0) + 1)",
		expr.LPad:       cut + padding + " || $1 END",
		expr.RPad:       cut + "$1 || " + padding + " END",
		expr.Replace:    "CASE WHEN $2 = '' AND $3 IS NOT NULL THEN $1 ELSE REPLACE($1, $2, $3) END",
		expr.SplitPart:  "CASE WHEN $1 IS NULL OR $2 IS NULL OR $3 IS NULL THEN NULL WHEN $2 = '' THEN SUBSTRING($1 FROM $3 FOR 1) ELSE COALESCE(SPLIT_INDEX($1, $2, $3 - 1), '') END",
		expr.Strpos:     "CAST(INSTR($1, $2) AS BIGINT)",
		expr.Contains:   "(POSITION($2 IN $1) > 0)",
		expr.StartsWith: "STARTSWITH($1, $2)",
		expr.EndsWith:   "ENDSWITH($1, $2)",
	}[f]
	return template, known
}

func (e *expressions) timeFunction(x *expr.Expr) string {
	time, unit := x.Args[len(x.Args)-1], strings.ToUpper(x.Args[0].Value.Text)
	switch x.Func {
	case expr.Year, expr.Quarter, expr.Month, expr.Week, expr.Day, expr.DayOfYear, expr.ISODayOfWeek:
		return "EXTRACT(" + strings.ToUpper(x.Func.String()) + " FROM " + e.as(time, field.Date) + ")"
	case expr.DayOfWeek:
		return "(DAYOFWEEK(" + e.as(time, field.Date) + ") - 1)"
	case expr.Hour, expr.Minute, expr.Second: // EXTRACT is negative before 1970
		pattern := map[expr.Func]string{expr.Hour: "'H'", expr.Minute: "'m'", expr.Second: "'s'"}[x.Func]
		return cast("DATE_FORMAT("+e.as(time, field.Timestamp)+", "+pattern+")", field.Long)
	case expr.LastDay:
		return fill("TIMESTAMPADD(DAY, -1, TIMESTAMPADD(MONTH, 1, FLOOR($1 TO MONTH)))", e.as(time, field.Date))
	case expr.DateTrunc:
		if pattern, ok := map[string]string{
			"YEAR": "yyyy-01-01 00:00:00", "MONTH": "yyyy-MM-01 00:00:00", "DAY": "yyyy-MM-dd 00:00:00",
			"HOUR": "yyyy-MM-dd HH:00:00", "MINUTE": "yyyy-MM-dd HH:mm:00", "SECOND": "yyyy-MM-dd HH:mm:ss",
		}[unit]; ok {
			return cast("DATE_FORMAT("+e.as(time, field.Timestamp)+", '"+pattern+"')", field.Timestamp)
		}
	case expr.DateDiff:
		if template, ok := map[string]string{
			"YEAR": "(YEAR($2) - YEAR($1))", "MONTH": "((YEAR($2) - YEAR($1)) * 12 + MONTH($2) - MONTH($1))",
			"DAY": "CAST(TIMESTAMPDIFF(DAY, $1, $2) AS BIGINT)",
		}[unit]; ok {
			return fill(template, e.allAs(x.Args[1:], field.Date)...)
		}
	case expr.AddInterval:
		return e.addInterval(x, unit)
	}
	return e.unknown(x)
}

// addInterval moves the date alone by days and longer units, since Flink's interval arithmetic drops microseconds.
func (e *expressions) addInterval(x *expr.Expr, unit string) string {
	count, time := e.as(x.Args[1], field.Int), x.Args[2]
	switch unit {
	case "YEAR", "QUARTER", "MONTH", "WEEK", "DAY":
		day := fill("TIMESTAMPADD($1, $2, $3)", unit, count, e.as(time, field.Date))
		if time.Type == field.Date {
			return cast(day, field.Timestamp)
		}
		return cast(fill("CAST($1 AS STRING) || DATE_FORMAT($2, ' HH:mm:ss.SSSSSS')", day, e.as(time, field.Timestamp)), field.Timestamp)
	case "HOUR", "MINUTE", "SECOND":
		return cast(fill("DATE_FORMAT(TIMESTAMPADD($1, $2, $3), 'yyyy-MM-dd HH:mm:ss') || DATE_FORMAT($3, '.SSSSSS')",
			unit, count, e.as(time, field.Timestamp)), field.Timestamp)
	default:
		return e.unknown(x)
	}
}
