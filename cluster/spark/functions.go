package spark

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/dagc/dagc/cluster/internal/sqlgen"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

var template = sqlgen.Template

type byType = map[field.Type]sqlgen.Spelling

var operators = map[expr.Op]sqlgen.Spelling{
	expr.Add:      arithmetic("+"),
	expr.Subtract: arithmetic("-"),
	expr.Multiply: arithmetic("*"),
	expr.Negate:   template("(-$1:result)"),
	expr.Divide:   divide,
	expr.Modulo: sqlgen.ByResult(byType{
		field.Double:  template("CASE WHEN $2:result = 0 THEN $1:result * CAST('NaN' AS DOUBLE) ELSE $1:result % $2:result END"),
		field.Decimal: template("CAST(TRY_MOD($1, $2) AS $T)"),
		field.Null:    remainder,
	}),
}

func remainder(e *sqlgen.Expressions, x *expr.Expr) string {
	if x.Args[1].Value.Int != 0 {
		return template("($1:result % $2:result)")(e, x)
	}
	return template("TRY_MOD($1:result, $2:result)")(e, x)
}

func arithmetic(symbol string) sqlgen.Spelling {
	return func(e *sqlgen.Expressions, x *expr.Expr) string {
		formula := "($1:result " + symbol + " $2:result)"
		switch a, b := x.Args[0].Type, x.Args[1].Type; {
		case x.Type.IsDecimal():
			formula = "CAST($1 " + symbol + " $2 AS $T)"
		case a == field.Date && b == field.Date:
			formula = "CAST(DATEDIFF($1, $2) AS BIGINT)"
		case a == field.Date:
			formula = "($1 " + symbol + " $2:int)"
		case b == field.Date:
			formula = "($2 + $1:int)"
		}
		return template(formula)(e, x)
	}
}

// divide gives an infinity or NaN where Spark would fail. The reciprocal of a zero is an infinity of its sign.
func divide(e *sqlgen.Expressions, x *expr.Expr) string {
	if expr.NewCast(x.Args[1], field.Double).Value.Double != 0 {
		return template("($1:double / $2:double)")(e, x)
	}
	return template("COALESCE(TRY_DIVIDE($1:double, $2:double), $1:double * POWER($2:double, -1))")(e, x)
}

// functions holds those that Spark spells in its own way.
var functions = map[string]sqlgen.Spelling{
	"greatest":            extreme("GREATEST"),
	"least":               extreme("LEAST"),
	expr.TryCast.String(): tryCast,

	"abs":   template("ABS($1:result)"),
	"floor": wholeNumber("FLOOR($1)"),
	"ceil":  wholeNumber("CEIL($1)"),
	"trunc": wholeNumber("CASE WHEN $1 < 0 THEN CEIL($1) ELSE FLOOR($1) END"),
	"divide": sqlgen.ByResult(byType{
		field.Double: template("TRY_DIVIDE($1:result, $2:result)"),
		field.Null:   template("CAST($1:result DIV NULLIF($2:result, 0) AS $T)"),
	}),
	"cbrt":     template("CBRT($1:double)"),
	"isnan":    template("($1:double = CAST('NaN' AS DOUBLE))"),
	"isfinite": template("(ABS($1:double) < CAST('Infinity' AS DOUBLE))"),

	"bitwise_and": template("($1:result & $2:result)"),
	"bitwise_or":  template("($1:result | $2:result)"),
	"xor":         template("($1:result ^ $2:result)"),
	"bitwise_not": template("(~$1:result)"),
	"shift_left":  shiftLeft,
	"shift_right": shiftRight,

	"trim":       template("TRIM(BOTH "+sqlgen.Spaces+" FROM $1:string)", "TRIM(BOTH $2:string FROM $1:string)"),
	"ltrim":      template("TRIM(LEADING "+sqlgen.Spaces+" FROM $1:string)", "TRIM(LEADING $2:string FROM $1:string)"),
	"rtrim":      template("TRIM(TRAILING "+sqlgen.Spaces+" FROM $1:string)", "TRIM(TRAILING $2:string FROM $1:string)"),
	"reverse":    template("REVERSE($1:string)"),
	"split_part": template("CASE WHEN $2:string = '' THEN SUBSTRING($1:string, $3:position, 1) ELSE SPLIT_PART($1:string, $2:string, $3:position) END"),
	"strpos":     template("CAST(INSTR($1:string, $2:string) AS BIGINT)"),
	"translate":  template("TRANSLATE($1:string, $2:string, $3:string)"),
	"ascii":      template("ASCII($1:string)"),
	"unicode":    template("CASE WHEN $1:string = '' THEN -1 ELSE ASCII($1:string) END"),
	"strlen":     template("CAST(OCTET_LENGTH($1:string) AS BIGINT)"),
	"hex":        template("HEX($1:string)"),
	"to_hex":     template("HEX($1:long)"),

	"regexp_extract": regexpExtract,
	"regexp_replace": regexpReplace,

	"hour":        template("CAST(HOUR($1:timestamp) AS BIGINT)"),
	"minute":      template("CAST(MINUTE($1:timestamp) AS BIGINT)"),
	"second":      template("CAST(SECOND($1:timestamp) AS BIGINT)"),
	"millisecond": template("(PMOD(UNIX_MICROS($1:instant), 60000000) DIV 1000)"),
	"microsecond": template("PMOD(UNIX_MICROS($1:instant), 60000000)"),
	"isoyear":     template("CAST(EXTRACT(YEAROFWEEK FROM $1:date) AS BIGINT)"),
	"epoch":       template("(UNIX_MICROS($1:instant) / 1E6)"),
	"epoch_ms":    template("(UNIX_MICROS($1:instant) DIV 1000)"),
	"epoch_us":    template("UNIX_MICROS($1:instant)"),
	"last_day":    template("LAST_DAY($1:date)"),
	"make_date":   template("MAKE_DATE($1:int, $2:int, $3:int)"),

	"date_trunc":              sqlgen.ByUnit(eachUnit("CAST(DATE_TRUNC('UNIT', $2:instant) AS $T)")),
	expr.AddInterval.String(): sqlgen.ByUnit(eachUnit("TIMESTAMPADD(UNIT, $2:int, $3:result)")),
	"date_diff":               sqlgen.ByUnit(dateDiffs()),
}

func eachUnit(formula string) map[string]string {
	formulas := map[string]string{}
	for unit := range strings.FieldsSeq("year quarter month week day hour minute second millisecond microsecond") {
		formulas[unit] = strings.ReplaceAll(formula, "UNIT", strings.ToUpper(unit))
	}
	return formulas
}

// dateDiffs count the boundaries between two times, where Spark counts whole units.
func dateDiffs() map[string]string {
	formulas := eachUnit("TIMESTAMPDIFF(UNIT, DATE_TRUNC('UNIT', $2:instant), DATE_TRUNC('UNIT', $3:instant))")
	formulas["day"], formulas["week"] = "CAST(DATEDIFF($3:date, $2:date) AS BIGINT)", "(DATEDIFF($3:date, $2:date) DIV 7)"
	return formulas
}

// extreme adds a null, since Spark wants two arguments.
func extreme(name string) sqlgen.Spelling { return template(name + "($*:result, NULL)") }

// wholeNumber leaves a large double as it is, since Spark's own result is a long.
func wholeNumber(formula string) sqlgen.Spelling {
	return sqlgen.ByResult(byType{
		field.Double: template(strings.ReplaceAll("CASE WHEN ABS($1) < 4E15 THEN CAST("+formula+" AS DOUBLE) ELSE $1 END", "$1", "$1:double")),
		field.Null:   template("CAST(" + formula + " AS $T)"),
	})
}

func bitsOf(t field.Type) int64 { return 8 * int64(t.Width()) }

// isWithin reports whether an integer is plainly from 0 to most, as the distances in a Bloom filter are.
func isWithin(x *expr.Expr, most int64) bool {
	if x.Op == expr.Call && x.Func == expr.Abs && x.Args[0].Op == expr.Modulo {
		return isWithin(x.Args[0].Args[1], most+1)
	}
	return x.Value.Valid && 0 <= x.Value.Int && x.Value.Int <= most
}

// shiftLeft multiplies, so that an overflow is an error.
func shiftLeft(e *sqlgen.Expressions, x *expr.Expr) string {
	outside, shifted := fmt.Sprint("$2 NOT BETWEEN 0 AND ", bitsOf(x.Type)-2), "SHIFTLEFT(CAST(1 AS $T), $2:int)"
	if x.Args[0].Value.Int != 1 {
		outside, shifted = "$1 < 0 OR "+outside, "$1:result * "+shifted
	}
	return template("CASE WHEN "+outside+" THEN $! ELSE "+shifted+" END")(e, x)
}

func shiftRight(e *sqlgen.Expressions, x *expr.Expr) string {
	const shifted = "SHIFTRIGHT($1:result, $2:int)"
	if isWithin(x.Args[1], bitsOf(x.Type)-1) {
		return template(shifted)(e, x)
	}
	return template(fmt.Sprintf("CASE WHEN $2 BETWEEN 0 AND %d THEN %s WHEN $2 IS NOT NULL THEN $1:result * 0 END", bitsOf(x.Type)-1, shifted))(e, x)
}

// tryCast gives null for text that dagc would not read either, and fails where only dagc might.
func tryCast(e *sqlgen.Expressions, x *expr.Expr) string {
	value := x.Args[0]
	if value.Type != field.String || x.Type == field.String {
		return e.As(value, x.Type)
	}
	text, doubtful := e.SQL(value), `(?i)\A[\s\p{Z}]*([+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?|[+-]?(inf|infinity|nan)|true|false|yes|no|[tfyn])[\s\p{Z}]*\z`
	if x.Type.Temporal() {
		doubtful = `\A[\s\p{Z}]*\d{4}[-/]\d\d?[-/]\d`
	} else if x.Type != field.Bool {
		doubtful = strings.Replace(doubtful, "|true|false|yes|no|[tfyn]", "", 1)
	}
	return "CASE WHEN " + e.IsUsual(text, x.Type) + " THEN TRY_" + parse(e, "TRIM("+text+")", x.Type) +
		" WHEN " + e.Match(text, doubtful) + " THEN " + e.FailOn("Spark cannot read this as "+x.Type.String(), text, x.Type) + " END"
}

func regexpExtract(e *sqlgen.Expressions, x *expr.Expr) string {
	pattern, parsed := e.Pattern(x, 3)
	group := field.Value{Valid: true}
	if len(x.Args) > 2 {
		group = x.Args[2].Value
	}
	if !group.Valid || group.Int < 0 || group.Int > int64(parsed.MaxCap()) {
		return e.Unknown(x)
	}
	return fmt.Sprintf("REGEXP_EXTRACT(%s, %s, %d)", e.As(x.Args[0], field.String), quote(pattern), group.Int)
}

var replacementItem = regexp.MustCompile(`(?s)\\.?|.`)

// regexpReplace refuses a pattern that can match no text, since Java finds such a match right after another, too.
func regexpReplace(e *sqlgen.Expressions, x *expr.Expr) string {
	pattern, parsed := e.Pattern(x, 3)
	global, shift := len(x.Args) > 3 && strings.Contains(x.Args[3].Value.Text, "g"), 0
	if !x.Args[2].Value.Valid || (global && sqlgen.MatchesEmpty(parsed)) || parsed.MaxCap() > 7 {
		return e.Unknown(x)
	}
	replacement := ""
	if !global { // Spark replaces every match, so the only one is made to begin at the start
		pattern, replacement, shift = `\A((?s:.)*?)(`+pattern+`)`, "$1", 2
	}
	for _, item := range replacementItem.FindAllString(x.Args[2].Value.Text, -1) {
		switch {
		case item == `\\`:
			replacement += item
		case item == "$" || ('0' <= item[0] && item[0] <= '9'):
			replacement += `\` + item
		case item[0] != '\\':
			replacement += item
		case len(item) == 2 && int(item[1]-'0') <= parsed.MaxCap():
			replacement += fmt.Sprint("$", int(item[1]-'0')+shift)
		default:
			return e.Unknown(x)
		}
	}
	return "REGEXP_REPLACE(" + e.As(x.Args[0], field.String) + ", " + quote(pattern) + ", " + quote(replacement) + ")"
}
