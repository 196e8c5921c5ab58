package expr

import (
	"math"
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// Format writes e as SQL that parses back to the same tree, and means the same to DuckDB.
func (e *Expr) Format(scope Scope) string { return Printer{Scope: scope}.Print(e) }

// Format writes the aggregate as SQL.
func (a Aggregate) Format(scope Scope) string { return Printer{Scope: scope}.PrintAggregate(a) }

// Printer writes expressions as SQL.
type Printer struct {
	Scope Scope
	// Dialect, where set, sees each node first, and returns the text of those that it spells in its own
	// way. That text gets no parentheses. It may call p.Print and p.Operand for the node's arguments.
	Dialect func(p Printer, e *Expr) (sql string, ok bool)
}

// Print writes an expression.
func (p Printer) Print(e *Expr) string { return p.text(e, lowest) }

// Operand writes an expression so that it can stand beside any operator.
func (p Printer) Operand(e *Expr) string { return p.text(e, atom) }

// PrintAggregate writes an aggregate.
func (p Printer) PrintAggregate(a Aggregate) string {
	w := writer{Printer: p}
	w.put(a.Func.String(), "(")
	switch {
	case a.Distinct:
		w.put("DISTINCT ")
	case len(a.Args) == 0:
		w.put("*")
	}
	w.list(a.Args, ", ", lowest)
	for i, key := range a.Order {
		w.put([...]string{" ORDER BY ", ", "}[min(i, 1)])
		w.write(key.Expr, lowest)
		if key.Desc {
			w.put(" DESC")
		}
		if key.NullsFirst {
			w.put(" NULLS FIRST")
		}
	}
	w.put(")")
	if a.Filter != nil {
		w.put(" FILTER (WHERE ", p.Print(a.Filter), ")")
	}
	return w.out.String()
}

func (p Printer) text(e *Expr, least precedence) string {
	w := writer{Printer: p}
	w.write(e, least)
	return w.out.String()
}

// precedence orders the operators from the loosest to the tightest.
type precedence uint8

const (
	lowest precedence = iota
	disjunction
	conjunction
	negation
	nullTest
	comparison
	membership
	concatenation
	addition
	multiplication
	signed
	atom
)

var operators = [...]struct {
	symbol string
	binds  precedence
}{
	Column: {"", atom}, Literal: {"", atom}, Case: {"CASE", atom}, Cast: {"CAST", atom}, Call: {"", atom},
	Or: {"OR", disjunction}, And: {"AND", conjunction}, Not: {"NOT", negation}, IsNull: {"IS", nullTest},
	Equal: {"=", comparison}, NotEqual: {"<>", comparison}, Less: {"<", comparison}, LessEqual: {"<=", comparison},
	Greater: {">", comparison}, GreaterEqual: {">=", comparison}, In: {"IN", membership}, Like: {"LIKE", membership},
	Concat: {"||", concatenation}, Add: {"+", addition}, Subtract: {"-", addition},
	Multiply: {"*", multiplication}, Divide: {"/", multiplication}, Modulo: {"%", multiplication}, Negate: {"-", signed},
}

type writer struct {
	Printer
	out strings.Builder
}

func (w *writer) put(parts ...string) {
	for _, part := range parts {
		w.out.WriteString(part)
	}
}

// write adds parentheses where e binds more loosely than least.
func (w *writer) write(e *Expr, least precedence) {
	if w.Dialect != nil {
		if sql, ok := w.Dialect(w.Printer, e); ok {
			w.put(sql)
			return
		}
	}
	if w.binding(e) < least {
		w.put("(")
		defer w.put(")")
	}
	switch e.Op {
	case Column:
		if w.Scope.Pair {
			w.put(sideNames[e.Side], ".")
		}
		w.put(QuoteName(w.Scope.Inputs[e.Side][e.Col].Name))
	case Literal:
		w.put(FormatValue(e.Value))
	case Case:
		w.put("CASE")
		w.cases(e.Args)
	case Cast:
		w.put("CAST(")
		w.write(e.Args[0], lowest)
		w.put(" AS ", castName(e.Args[0].Type, e.Type), ")")
	case Call:
		w.call(e)
	default:
		w.operation(e)
	}
}

func (w *writer) binding(e *Expr) precedence {
	switch {
	case w.spellsNotInside(e):
		return w.binding(e.Args[0])
	case e.Op == Call && e.Func == AddInterval:
		return addition
	case e.Op == Call && e.Func == Between:
		return membership
	case e.Op == Call && e.Func == IsDistinct:
		return nullTest
	case e.Op == Call && e.Func == IntegerDivide:
		return multiplication
	case e.Op == Call && functions()[e.Func].infix != "":
		return concatenation
	case e.Op == Literal && e.Type.Numeric() && (e.Value.Units().Sign() < 0 || math.Signbit(e.Value.Double)):
		return signed
	default:
		return operators[e.Op].binds
	}
}

// spellsNotInside reports whether e is written with NOT inside, as NOT IN is. A dialect must see both nodes.
func (w *writer) spellsNotInside(e *Expr) bool {
	if e.Op != Not || w.Dialect != nil {
		return false
	}
	arg := e.Args[0]
	return arg.Op == In || arg.Op == Like || arg.Op == IsNull || (arg.Op == Call && arg.Func == IsDistinct)
}

func (w *writer) operation(e *Expr) {
	not := ""
	if w.spellsNotInside(e) {
		e, not = e.Args[0], "NOT "
	}
	switch symbol, binds := operators[e.Op].symbol, operators[e.Op].binds; {
	case e.Op == Call:
		w.compared(e, 0, 2, " IS "+not+"DISTINCT FROM ")
	case e.Op == Not:
		w.put("NOT ")
		w.write(e.Args[0], concatenation)
	case e.Op == Negate:
		w.put("-")
		w.write(e.Args[0], atom)
	case e.Op == IsNull:
		w.write(e.Args[0], concatenation)
		w.put(" IS ", not, "NULL")
	case e.Op == In:
		w.compared(e, 0, 1, "")
		w.put(" ", not, "IN (")
		w.compared(e, 1, len(e.Args), ", ")
		w.put(")")
	case e.Op == Like:
		w.list(e.Args[:2], " "+not+"LIKE ", concatenation)
		if len(e.Args) > 2 {
			w.put(" ESCAPE ", FormatValue(e.Args[2].Value))
		}
	case e.Op.Compares():
		w.compared(e, 0, 2, " "+symbol+" ")
	case e.Op == And || e.Op == Or:
		w.list(e.Args, " "+symbol+" ", negation)
	default:
		w.write(e.Args[0], binds)
		w.put(" ", symbol, " ")
		w.write(e.Args[1], binds+1)
	}
}

func (w *writer) list(args []*Expr, separator string, least precedence) {
	for i, arg := range args {
		if i > 0 {
			w.put(separator)
		}
		w.write(arg, least)
	}
}

// compared writes some operands of a comparison. A literal that would take its type from the others anyway
// is written as a plain number.
func (w *writer) compared(e *Expr, from, to int, separator string) {
	implied := varyingType(e.Args)
	if w.Dialect != nil || implied != comparedAs(e.Args...) || !implied.Numeric() || implied.Integer() {
		w.list(e.Args[from:to], separator, concatenation)
		return
	}
	for i, arg := range e.Args[from:to] {
		if i > 0 {
			w.put(separator)
		}
		if v := arg.Value; arg.Op == Literal && v.Valid && v.Type == implied && isPlainNumber(v) {
			w.put(column.Format(v))
		} else {
			w.write(arg, concatenation)
		}
	}
}

// isPlainNumber reports whether a number without a cast or an added exponent reads back as an equal value.
func isPlainNumber(v field.Value) bool {
	if v.Type.IsDecimal() {
		return v.Type.Scale() < field.MaxPrecision // which leaves no digit for the zero before the point
	}
	if v.Type == field.Float && strings.Contains(column.Format(v), "e") {
		return false // with an exponent it would be a double
	}
	return !math.IsInf(v.Double, 0) && !math.IsNaN(v.Double) && (v.Double != 0 || !math.Signbit(v.Double))
}

func (w *writer) cases(args []*Expr) {
	for ; len(args) > 1; args = args[2:] {
		w.put(" WHEN ")
		w.list(args[:2], " THEN ", lowest)
	}
	if args[0].Type != field.Null || args[0].Op != Literal {
		w.put(" ELSE ")
		w.write(args[0], lowest)
	}
	w.put(" END")
}

func (w *writer) call(e *Expr) {
	switch symbol := functions()[e.Func].infix; {
	case e.Func == AddInterval:
		w.write(e.Args[2], addition)
		w.interval(e.Args[1], e.Args[0].Value.Text)
	case e.Func == IsDistinct:
		w.operation(e)
	case e.Func == Between:
		w.write(e.Args[0], concatenation)
		w.put(" BETWEEN ")
		w.list(e.Args[1:], " AND ", concatenation)
	case e.Func == SimpleCase:
		w.put("CASE ")
		w.write(e.Args[0], lowest)
		w.cases(e.Args[1:])
	case e.Func == TimeBucket:
		w.put("time_bucket(INTERVAL (")
		w.write(e.Args[1], lowest)
		w.arguments(") "+strings.ToUpper(e.Args[0].Value.Text)+", ", e.Args[2:])
	case e.Func == TryCast:
		w.put("TRY_CAST(")
		w.write(e.Args[0], lowest)
		w.put(" AS ", castName(e.Args[0].Type, e.Type), ")")
	case e.Func == BitNot:
		w.put(symbol)
		w.write(e.Args[0], atom)
	case symbol != "":
		w.write(e.Args[0], w.binding(e))
		w.put(" ", symbol, " ")
		w.write(e.Args[1], w.binding(e)+1)
	case e.Func == UserDefined:
		w.arguments(QuoteName(e.Value.Text)+"(", e.Args)
	case e.Func.Extracts():
		w.arguments("EXTRACT("+strings.ToUpper(e.Func.String())+" FROM ", e.Args)
	default:
		w.arguments(e.Func.String()+"(", e.Args)
	}
}

func (w *writer) arguments(opening string, args []*Expr) {
	w.put(opening)
	w.list(args, ", ", lowest)
	w.put(")")
}

func (w *writer) interval(count *Expr, unit string) {
	n := count.Value.Int
	if !count.Value.Valid || count.Type != field.Int || integerType(n) != field.Int {
		w.put(" + INTERVAL (")
		w.write(count, lowest)
		w.put(") ", strings.ToUpper(unit))
		return
	}
	sign := " + "
	if n < 0 {
		sign, n = " - ", -n
	}
	w.put(sign, "INTERVAL '", strconv.FormatInt(n, 10), " ", unit, "'")
}

// QuoteName writes a field's name, in double quotes where it needs them.
func QuoteName(name string) string {
	if syntax.IsPlainName(name) {
		return name
	}
	return quote(name, `"`)
}

func quote(s, mark string) string { return mark + strings.ReplaceAll(s, mark, mark+mark) + mark }

// FormatValue writes a constant as SQL that has the constant's type.
func FormatValue(v field.Value) string {
	cast := func(sql string) string { return "CAST(" + sql + " AS " + sqlName(v.Type) + ")" }
	switch {
	case v.Type == field.Null:
		return "NULL"
	case !v.Valid:
		return cast("NULL")
	}
	switch spelled := column.Format(v); {
	case v.Type == field.String:
		return quote(spelled, "'")
	case v.Type == field.Bool:
		return strings.ToUpper(spelled)
	case v.Type.Temporal():
		return sqlName(v.Type) + " '" + spelled + "'"
	case v.Type.Scale() > 0 && v.Type == spelledType(v) && isPlainNumber(v):
		return spelled
	case v.Type.IsDecimal() && isPlainNumber(v):
		return cast(spelled)
	case v.Type.IsDecimal(), v.Type == field.Float, math.IsInf(v.Double, 0), math.IsNaN(v.Double), v.Int == math.MinInt64:
		return cast("'" + spelled + "'")
	case v.Type == field.Double && !strings.Contains(spelled, "e"):
		return strings.TrimSuffix(spelled, ".0") + "e0"
	case v.Type.Integer() && v.Type != integerType(v.Int):
		return cast(spelled)
	default:
		return spelled
	}
}
