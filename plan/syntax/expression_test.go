package syntax

import (
	"errors"
	"fmt"
	"strings"
	"testing"
)

// sketch writes a tree with all of its parentheses.
func sketch(e *Expr) string {
	head := [...]string{
		Null: "null", Star: "*", Row: "row", And: "and", Or: "or", Not: "not", IsNull: "isnull", IsTrue: "istrue",
		IsFalse: "isfalse", IsDistinct: "distinct", In: "in", Between: "between", Like: "like", ILike: "ilike",
		SimilarTo: "similar", Case: "case", SimpleCase: "switch", Cast: "cast:", TryCast: "try:", Interval: "interval:",
		Parameter: "$", String: "'", Subquery: "query", Exists: "exists", Any: "any", All: "all",
	}[e.Kind] + e.Text
	for i, name := range e.Path {
		head += strings.Repeat(".", min(i, 1)) + name.Text
	}
	switch e.Kind {
	case Unary, Binary, Any, All:
		head += e.Op.String()
	case Cast, TryCast:
		head += e.Type.Name + strings.TrimPrefix(fmt.Sprint(e.Type.Args), "[]")
	}
	if e.Negated {
		head = "!" + head
	}
	parts := []string{head}
	for child := range e.Children() {
		parts = append(parts, sketch(child))
	}
	if len(parts) == 1 {
		return head
	}
	return "(" + strings.Join(parts, " ") + ")"
}

func parseInQuery(text string) (*Expr, error) { return parseAll(text, false, (*parser).expression) }

var sketches = map[string]string{
	"a OR b AND NOT c = 1 OR d":               "(or a (and b (not (= c 1))) d)",
	"-2 ** 2 * 3 // 4 + 1_000 << 1 & ~x + 1":  "(& (<< (+ (// (* (** (- 2) 2) 3) 4) 1000) 1) (~ (+ x 1)))",
	"a /* x /* y */ */ == -- z\n `b c`.\"D\"": "(= a b c.D)",
	"a NOT BETWEEN 1 AND 2 AND b ISNULL":      "(and (!between a 1 2) (isnull b))",
	"a = b IS NOT DISTINCT FROM c NOT NULL":   "(!distinct (= a b) (!isnull c))",
	"(a, b) NOT IN ((1, 2), (3, $x),)":        "(!in (row a b) (row 1 2) (row 3 $x))",
	"s !~ 'a''b' OR s SIMILAR TO t || 'c'":    "(or (!similar s 'a'b) (similar s (|| t 'c)))",
	"t AT TIME ZONE 'UTC' + INTERVAL '1' Day": "(+ (timezone 'UTC t) (interval:day '1))",
	"TRY_CAST(a AS Decimal(12, 2))::text":     "(cast:text (try:decimal[12 2] a))",
	"timestamp with time zone '2024-01-01'":   "(cast:timestamp with time zone '2024-01-01)",
	"date + interval":                         "(+ date interval)",
	"CASE a WHEN 1 THEN 2 END":                "(switch a 1 2 null)",
	"extract(Year FROM d) - position(a IN b)": "(- (date_part 'Year d) (strpos b a))",
	"trim(LEADING 'x' FROM substr(s FOR 2))":  "(ltrim (substr s 1 2) 'x)",
	"left(t.order, count(*))":                 "(left t.order (count *))",
	"t.* EXCLUDE (a) REPLACE b + 1 AS b":      "(*t (+ b 1))",

	"f(DISTINCT a ORDER BY b DESC) FILTER (WHERE c) OVER (w PARTITION BY d ORDER BY e ROWS 1 PRECEDING)": "(f a b c d e 1)",
}

func TestExpressionTrees(t *testing.T) {
	for text, want := range sketches {
		e, err := parseInQuery(text)
		if err != nil {
			t.Errorf("%s: %v", text, err)
		} else if got := sketch(e); got != want || e.Span.Of(text) != text {
			t.Errorf("%s\n got %s over %s\nwant %s", text, got, e.Span.Of(text), want)
		}
	}
}

func TestWindowClauses(t *testing.T) {
	e, err := parseInQuery("lag(a IGNORE NULLS) OVER (w ORDER BY b DESC NULLS FIRST RANGE BETWEEN CURRENT ROW AND 2 FOLLOWING EXCLUDE TIES)")
	if err != nil {
		t.Fatal(err)
	}
	w := e.Window()
	if f, by := w.Frame, w.OrderBy[0]; !e.Clauses.IgnoreNulls || w.Base.Key != "w" || !by.Descending || !by.NullsFirst ||
		f.Unit != Range || f.Start.Kind != CurrentRow || f.End.Kind != Following || f.Exclude != ExcludeTies {
		t.Errorf("got %+v and %+v", w, f)
	}
}

func TestQueryInParentheses(t *testing.T) {
	for text, want := range map[string]bool{
		"(select 1)": true, "((select 1))": true, "((select (1)) union (select 2))": true, "(((select 1) limit 1))": true,
		"((select 1) + 2)": false, "(((select 1) union select 2) + 1)": false, "((select 1), 2)": false, "((a))": false,
	} {
		p := &parser{lexer: lexer{text: text, lower: text}}
		p.advance()
		if p.atQueryInParentheses() != want || p.token.Start != 0 {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func TestHintsPrecedeTheirToken(t *testing.T) {
	const text = "select /*+ BROADCAST(t) */ /* no hint */ a"
	l := lexer{text: text, lower: lowerASCII(text)}
	l.advance()
	l.advance()
	if len(l.hints) != 1 || l.hints[0].Text != " BROADCAST(t) " || l.hints[0].Span.Of(text) != l.hints[0].Text {
		t.Errorf("got %+v", l.hints)
	}
}

func TestExpressionErrors(t *testing.T) {
	for text, want := range map[string]string{
		"a + from":                      `from|expected a value, but found "from"`,
		"a /* b":                        "/*|this comment is never closed",
		"[1]":                           "[|lists are not supported",
		"a COLLATE nocase":              "COLLATE|COLLATE is not supported",
		"f(a) OVER (ROWS 1 FOLLOWING)":  "ROWS 1 FOLLOWING|this frame ends before it starts",
		strings.Repeat("(", 5000):       "(|this nests more than 1000 levels deep",
		strings.Repeat("NOT ", 500_000): "NOT|this nests more than 1000 levels deep",
	} {
		_, err := parseInQuery(text)
		fault, ok := errors.AsType[*Error](err)
		if !ok {
			t.Errorf("%.40s: got %v", text, err)
		} else if got := text[fault.Offset:][:fault.Length] + "|" + err.Error(); !strings.HasPrefix(got, want) {
			t.Errorf("%.40s\n got %s\nwant %s", text, got, want)
		}
	}
}

func FuzzExpression(f *testing.F) {
	for text := range sketches {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, parse := range []func(string) (*Expr, error){ParseExpression, parseInQuery} {
			e, err := parse(text)
			if fault, ok := errors.AsType[*Error](err); ok {
				if fault.Offset < 0 || fault.Length < 0 || fault.Offset+fault.Length > len(text) {
					t.Fatalf("%q: %#v", text, fault)
				}
				continue
			}
			outside := func(node *Expr) bool {
				return node.Span.Start < e.Span.Start || node.Span.End > e.Span.End || node.Span.Start > node.Span.End
			}
			if node := e.Find(outside); node != nil {
				t.Fatalf("%q: %s has the span %v", text, sketch(node), node.Span)
			}
		}
	})
}
