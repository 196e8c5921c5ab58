package flink

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// mostText bounds an expression's SQL, which doubles with each guard that repeats its operand.
const mostText = 1 << 20

var typeNames = [...]string{
	field.Null: "INT", field.Bool: "BOOLEAN", field.Int: "INT", field.Long: "BIGINT", field.Double: "DOUBLE",
	field.Date: "DATE", field.Timestamp: "TIMESTAMP(6)", field.String: "STRING",
	field.TimestampTZ: "TIMESTAMP(6)", // in UTC
}

func typeName(t field.Type) string {
	if t.IsDecimal() {
		return fmt.Sprintf("DECIMAL(%d, %d)", t.Precision(), t.Scale())
	}
	return typeNames[t]
}

// utcSuffix ends the text of a timestamptz.
const utcSuffix = "+00"

// expressions writes one node's expressions so that Flink gives the embedded engine's value, or fails the job.
// Each text can stand beside any operator.
type expressions struct {
	inputs [2]field.Schema
	paired bool
	// nan reports that a double may be NaN, since an input or an expression written so far can make one.
	nan bool
	err error
}

func (e *expressions) refuse(format string, args ...any) string {
	if e.err == nil {
		e.err = fmt.Errorf("Flink has no equal of "+format, args...) //nolint:staticcheck // a name
	}
	return "NULL"
}

func (e *expressions) column(side int, col field.Col) *expr.Expr {
	return expr.NewColumn(side, col, e.inputs[side][col].Type)
}

func (e *expressions) all(list []*expr.Expr) (texts []string) {
	for _, x := range list {
		texts = append(texts, e.sql(x))
	}
	return texts
}

func (e *expressions) sql(x *expr.Expr) string {
	if text := e.spell(x); len(text) <= mostText {
		return text
	}
	return e.refuse("so long an expression; split it over several operators")
}

func (e *expressions) spell(x *expr.Expr) string {
	switch x.Op {
	case expr.Column:
		name := identifier(e.inputs[x.Side][x.Col].Name)
		if e.paired {
			return [...]string{"l.", "r."}[x.Side] + name
		}
		return name
	case expr.Literal:
		e.nan = e.nan || math.IsNaN(x.Value.Double)
		return literal(x.Value)
	case expr.And, expr.Or:
		return "(" + strings.Join(e.allAs(x.Args, field.Bool), map[expr.Op]string{expr.And: " AND ", expr.Or: " OR "}[x.Op]) + ")"
	case expr.Not:
		return "(NOT " + e.as(x.Args[0], field.Bool) + ")"
	case expr.IsNull:
		return "(" + e.sql(x.Args[0]) + " IS NULL)"
	case expr.Like:
		return e.like(x)
	case expr.Add, expr.Subtract, expr.Multiply, expr.Divide, expr.Modulo, expr.Negate:
		return e.arithmetic(x)
	case expr.Concat:
		return "(" + strings.Join(e.allAs(x.Args, field.String), " || ") + ")"
	case expr.Case:
		return e.cases(x)
	case expr.Cast:
		return e.as(x.Args[0], x.Type)
	case expr.Call:
		return e.call(x)
	default:
		return e.comparison(x)
	}
}

func literal(v field.Value) string {
	text := column.Format(v)
	switch {
	case !v.Valid:
		return cast("NULL", v.Type)
	case v.Type == field.String:
		return quote(text)
	case v.Type == field.Bool:
		return strings.ToUpper(text)
	case v.Type == field.Date:
		return "DATE '" + text + "'"
	case v.Type.Temporal():
		return cast("TIMESTAMP '"+strings.TrimSuffix(text, utcSuffix)+"'", v.Type)
	case v.Type.IsDecimal():
		return cast(quote(text), v.Type)
	case math.IsNaN(v.Double) || math.IsInf(v.Double, 0):
		return cast(quote(strings.Replace(fmt.Sprint(v.Double), "Inf", "Infinity", 1)), v.Type)
	case v.Type == field.Double: // without an exponent it would be a decimal
		if text = strings.ToUpper(text); !strings.Contains(text, "E") {
			text += "E0"
		}
	case v.Type == field.Long:
		return cast(text, v.Type)
	}
	if text[0] == '-' {
		return "(" + text + ")"
	}
	return text
}

func cast(sql string, to field.Type) string { return "CAST(" + sql + " AS " + typeName(to) + ")" }

// fill puts arguments in the place of $1, $2 and so on.
func fill(template string, args ...string) string {
	var pairs []string
	for i, arg := range args {
		pairs = append(pairs, "$"+strconv.Itoa(i+1), arg)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// unless gives a value, but fails the job with a message where a condition on $1, the value, holds.
// SQL has no way to raise an error, so it casts the message to a number.
func unless(condition, message, value string, t field.Type) string {
	failure := cast(cast(quote(message+": ")+" || CAST($1 AS STRING)", field.Int), t)
	return fill("CASE WHEN "+condition+" THEN "+failure+" ELSE $1 END", value)
}

// fitting narrows an exact integer. Flink's casts wrap around, except those from text. The trim keeps
// its planner from merging the two.
func fitting(sql string, t field.Type) string { return cast("TRIM("+cast(sql, field.String)+")", t) }

// exact widens an integer so that no sum or product of two overflows.
func exact(sql string, t field.Type) string {
	if t == field.Int {
		return cast(sql, field.Long)
	}
	return "CAST(" + sql + " AS DECIMAL(19, 0))"
}

// parse reads text. Where Flink would drop a fraction or a time of day, or complete a date, it spoils the text first.
func parse(text string, to field.Type) string {
	switch to.Base() {
	case field.String:
		return text
	case field.Decimal:
		return inRange(text, cast(text, field.Double), to)
	case field.Int, field.Long:
		text = fill(`CASE WHEN $1 LIKE '%.%' THEN REPLACE(REGEXP_REPLACE($1, '\.0{0,2}\s*$', ''), '.', ' point ') ELSE $1 END`, text)
	case field.Double:
		text = fill("REPLACE($1, 'NaN', 'NaN, which Flink compares in its own way')", text)
	case field.Date:
		text = fill("CASE WHEN CHAR_LENGTH($1) = 10 THEN $1 ELSE 'not YYYY-MM-DD: ' || $1 END", text)
	case field.Timestamp, field.TimestampTZ:
		text = fill("REPLACE(REPLACE($1, 'T', ' '), 'Z', '')", text)
	}
	return cast(text, to)
}

func (e *expressions) allAs(list []*expr.Expr, t field.Type) (texts []string) {
	for _, x := range list {
		texts = append(texts, e.as(x, t))
	}
	return texts
}

// as writes an expression with a given type.
func (e *expressions) as(x *expr.Expr, to field.Type) string {
	if x.Op == expr.Literal {
		if converted := expr.NewCast(x, to); converted.Op == expr.Literal {
			return e.sql(converted)
		}
	}
	switch text, from := e.sql(x), x.Type; {
	case from == to:
		return text
	case from == field.Null:
		return cast("NULL", to)
	case from == field.String:
		return parse(text, to)
	case from.IsDecimal() || to.IsDecimal():
		return e.decimalCast(text, from, to)
	case to == field.String && from == field.TimestampTZ:
		return "(" + e.as(expr.NewCast(x, field.Timestamp), to) + " || " + quote(utcSuffix) + ")"
	case to == field.String && from == field.Double:
		return e.refuse("a cast from double to string")
	case to == field.String && from == field.Bool:
		return "LOWER(" + cast(text, to) + ")"
	case to == field.String && from == field.Timestamp:
		return fill(`REGEXP_REPLACE(REGEXP_REPLACE($1, '0+$', ''), '\.$', '')`, cast(text, to))
	case to == field.Date: // a cast would round up before 1970
		return cast("DATE_FORMAT("+text+", 'yyyy-MM-dd')", to)
	case to == field.Bool:
		return "(" + text + " <> 0)"
	case from == field.Double: // halves go to the even neighbour
		whole := fill("(FLOOR($1) + CASE WHEN $1 - FLOOR($1) > 5E-1 OR ($1 - FLOOR($1) = 5E-1 AND FLOOR($1 / 2) * 2 <> FLOOR($1)) THEN 1 ELSE 0 END)", text)
		return fitting(cast(unless("ABS($1) >= 9.223372036854775807E18 OR CAST($1 AS STRING) = 'NaN'", "out of range", whole, from), field.Long), to)
	case from == field.Long && to == field.Int:
		return fitting(text, to)
	default:
		return cast(text, to)
	}
}

// ordered writes a value that is compared. NaN is the greatest double to dagc, and unordered to Flink.
func (e *expressions) ordered(x *expr.Expr) string {
	text := e.sql(x)
	if e.nan && x.Type == field.Double && (x.Op != expr.Literal || math.IsNaN(x.Value.Double)) {
		return parse(cast(text, field.String), field.Double)
	}
	return text
}

func (e *expressions) allOrdered(list []*expr.Expr) (texts []string) {
	common := field.Null
	for _, x := range list {
		common, _ = field.CommonKey(common, x.Type)
	}
	for _, x := range list {
		if x.Op != expr.Literal || !x.Type.Integer() || !common.Integer() {
			x = expr.NewCast(x, common)
		}
		texts = append(texts, e.ordered(x))
	}
	return texts
}

func (e *expressions) comparison(x *expr.Expr) string {
	args := e.allOrdered(x.Args)
	if x.Op == expr.In {
		return "(" + args[0] + " IN (" + list(args[1:]) + "))"
	}
	symbol := map[expr.Op]string{
		expr.Equal: " = ", expr.NotEqual: " <> ", expr.Less: " < ", expr.LessEqual: " <= ", expr.Greater: " > ", expr.GreaterEqual: " >= ",
	}[x.Op]
	return "(" + strings.Join(args, symbol) + ")"
}

// like leaves only % to Flink, whose _ misses line breaks and which has an escape character of its own.
func (e *expressions) like(x *expr.Expr) string {
	text, pattern := e.as(x.Args[0], field.String), x.Args[1].Value.Text
	if !x.Args[1].Value.Valid || len(x.Args) > 2 {
		return e.refuse("LIKE with ESCAPE, or with a pattern that is not a constant")
	}
	if strings.Trim(pattern, "%") != "" && !strings.ContainsAny(pattern, `_\`) {
		return "(" + text + " LIKE " + quote(pattern) + ")"
	}
	pattern = strings.NewReplacer("%", ".*", "_", ".").Replace(regexp.QuoteMeta(pattern))
	return "REGEXP(" + text + ", " + quote(`(?s)\A`+pattern+`\z`) + ")"
}

func (e *expressions) cases(x *expr.Expr) string {
	var text strings.Builder
	args := x.Args
	for ; len(args) > 1; args = args[2:] {
		fmt.Fprintf(&text, " WHEN %s THEN %s", e.as(args[0], field.Bool), e.as(args[1], x.Type))
	}
	return "CASE" + text.String() + " ELSE " + e.as(args[0], x.Type) + " END"
}

func (e *expressions) arithmetic(x *expr.Expr) string {
	template := map[expr.Op]string{
		expr.Add: "($1 + $2)", expr.Subtract: "($1 - $2)", expr.Multiply: "($1 * $2)", expr.Divide: "($1 / $2)", expr.Negate: "(-$1)",
	}[x.Op]
	switch a, b := x.Args[0], x.Args[len(x.Args)-1]; {
	case x.Type.IsDecimal():
		return e.decimalArithmetic(x, template)
	case a.Type == field.Date && b.Type == field.Date:
		return cast(fill("TIMESTAMPDIFF(DAY, $2, $1)", e.all(x.Args)...), field.Long)
	case x.Type == field.Date:
		if b.Type == field.Date {
			a, b = b, a
		}
		return fill("TIMESTAMPADD(DAY, "+fill(template, "0", "$2")+", $1)", e.sql(a), e.as(b, field.Int))
	case x.Op == expr.Modulo && x.Type == field.Double:
		return e.refuse("%% on doubles")
	case x.Op == expr.Modulo:
		return fill("MOD($1, NULLIF($2, 0))", e.allAs(x.Args, x.Type)...)
	case x.Type == field.Double:
		text := fill(template, e.allAs(x.Args, x.Type)...)
		e.nan = e.nan || (x.Op == expr.Divide && b.Value.Double == 0 && b.Value.Int == 0)
		return text
	}
	args := e.allAs(x.Args, x.Type)
	for i := range args {
		args[i] = exact(args[i], x.Type)
	}
	return fitting(fill(template, args...), x.Type)
}
