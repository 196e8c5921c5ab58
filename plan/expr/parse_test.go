package expr

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan/field"
)

var testFields = field.Schema{
	{Name: "b", Type: field.Bool}, {Name: "i", Type: field.Int}, {Name: "n", Type: field.Long},
	{Name: "x", Type: field.Double}, {Name: "d", Type: field.Date}, {Name: "t", Type: field.Timestamp},
	{Name: "s", Type: field.String}, {Name: "unit price", Type: field.Double}, {Name: "from", Type: field.Long},
	{Name: "p", Type: field.DecimalOf(7, 2)}, {Name: "w", Type: field.DecimalOf(38, 10)}, {Name: "f", Type: field.Float},
}

func mustParse(t testing.TB, text string) *Expr {
	t.Helper()
	e, err := Parse(text, Over(testFields))
	if err != nil {
		t.Fatalf("%.80s: %v", text, err)
	}
	return e
}

// printed holds a text, then its type and how it prints.
var printed = map[string]string{
	"i+1*2":                                    "int i + 1 * 2",
	"(i - (n - 1)) / 2":                        "double (i - (n - 1)) / 2",
	"- -i - -1":                                "int -(-i) - -1",
	"-2147483648":                              "long -2147483648",
	"5::long + cast(null as int)":              "long CAST(5 AS BIGINT) + CAST(NULL AS INTEGER)",
	"1.0 + .5e20 + 'inf'::double":              "double 1.0 + 5e+19 + CAST('inf' AS DOUBLE)",
	"not i between 1 and 2 or b":               "bool NOT (i >= 1 AND i <= 2) OR b",
	"b and (b and (b or b))":                   "bool b AND b AND (b OR b)",
	"s not like 'it''s!%' escape '!'":          "bool s NOT LIKE 'it''s!%' ESCAPE '!'",
	"i not in (1, null) is not null":           "bool (i NOT IN (1, NULL)) IS NOT NULL",
	"d < '2024-1-2'":                           "bool d < DATE '2024-01-02'",
	"cast(i as long) != n":                     "bool i <> n",
	"d - interval '90' day":                    "timestamp d - INTERVAL '90 day'",
	"interval '2 days 1 year' + t":             "timestamp t + INTERVAL '12 month' + INTERVAL '2 day'",
	"d - interval (i) hours":                   "timestamp d + INTERVAL (-i) HOUR",
	"d + 1 - d":                                "long d + 1 - d",
	"s || i":                                   "string s || CAST(i AS VARCHAR)",
	"substr(s from 2 for 3)":                   "string substring(s, 2, 3)",
	"year(d) + date_part('dow', t)":            "long EXTRACT(YEAR FROM d) + EXTRACT(DOW FROM t)",
	"case i when 1 then x end":                 "double CASE WHEN i = 1 THEN x END",
	"nullif(I, 0)":                             "int CASE WHEN i = 0 THEN NULL ELSE i END",
	`"unit price" * from`:                      `double "unit price" * "from"`,
	"i // 2 & ~n << 1 | xor(i, 1)":             "long i // 2 & (~n) << 1 | xor(i, 1)",
	"(i, s) in ((1, 'a'))":                     "bool i IS NOT DISTINCT FROM 1 AND s IS NOT DISTINCT FROM 'a'",
	"if(b, i + '1', error('no'))":              "int CASE WHEN b THEN i + 1 ELSE error('no') END",
	"try_cast(s as int) + try_cast(i as long)": "long TRY_CAST(s AS INTEGER) + CAST(i AS BIGINT)",
	"t - 2 * interval '1.5 hours'":             "timestamp t + INTERVAL (-(90 * 2)) MINUTE",
	"p * (1 - 0.05) + w":                       "decimal(38,10) p * (1 - 0.05) + w",
	"p in (1, 2.5) or p > 0.001 or x < 0.1":    "bool p IN (1.00, 2.50) OR p > 0.001 OR x < 0.1",
	"x * 1e0 + 1.5::decimal(9,1)":              "double x * 1e0 + CAST(1.5 AS DECIMAL(9,1))",
	"t - d > interval 1 second":                "bool date_diff('microsecond', d, t) > CAST(1000000 AS BIGINT)",
	"s->'a'->>0":                               "string json_extract_string(json_extract(s, 'a'), '$[0]')",
	"null":                                     "int CAST(NULL AS INTEGER)",
}

func TestPrint(t *testing.T) {
	for text, want := range printed {
		e := mustParse(t, text)
		if got := fmt.Sprint(e.Type, " ", e.Format(Over(testFields))); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestErrorsMarkTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		`1 + "unit prise"`:      `"unit prise"|there is no field "unit prise": did you mean "unit price"?`,
		"b and s + 1 > 2":       "s + 1|+ does not apply to a string and an int",
		"b or i":                "i|expected a condition, but this is an int",
		"d = 20240101":          "d = 20240101|a date and an int do not go together",
		"d > date '2023-02-29'": "date '2023-02-29'|'2023-02-29' is not a date",
		"coalesce(i":            `|expected ")", but found the end`,
		"s = 'a":                "'a|this ' is never closed",
		"1 < i < 3":             "<|comparisons cannot be chained",
		"sum(i) + 1":            "sum|sum is an aggregate function",
		"lenth(s)":              `lenth|there is no function "lenth": did you mean "length"?`,
		"upper(i)":              "upper(i)|argument 1 of upper must be a string, not an int",
		"2024-01-01":            "2024-01-01|this looks like a date",
		"s = ‘a’":               "‘|unexpected '‘': write a straight '",
		"i --1":                 "--|an expression cannot hold a comment",
		"left.i":                "left|this operator has only one input",
		"i > 10k":               `10k|"10k" is not a number`,
	} {
		_, err := Parse(text, Over(testFields))
		var fault *Error
		if !errors.As(err, &fault) {
			t.Errorf("%s: got %v", text, err)
		} else if got := text[fault.Offset:][:fault.Length] + "|" + err.Error(); !strings.HasPrefix(got, want) {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

func TestSelectItemsOfJoins(t *testing.T) {
	for _, c := range []struct {
		pads       [2]bool
		text, want string
	}{
		{[2]bool{}, "*", "b=left.b i=left.i n=right.n"},
		{[2]bool{true, false}, "i", "i=right.i"},
		{[2]bool{true, true}, "*", "b=left.b i=coalesce(left.i, right.i) n=right.n"},
		{[2]bool{true, true}, "right.*", "i=right.i n=right.n"},
		{[2]bool{}, "right.i + n AS sum", "sum=right.i + right.n"},
		{[2]bool{}, "n AS m, b", "an entry of a select is one output: write a list in brackets, as in [a, b]"},
		{[2]bool{}, "1 + n", "this output has no name: add AS and a name"},
	} {
		scope := OverPair(testFields[:2], testFields[1:3])
		scope.Using, scope.Pads = map[string]bool{"i": true}, c.pads
		items, err := ParseItems(c.text, scope)
		var got []string
		for _, item := range items {
			got = append(got, item.Name+"="+item.Expr.Format(scope))
		}
		if err != nil {
			got = append(got, err.Error())
		}
		if strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %q, want %q", c.text, got, c.want)
		}
	}
}

func TestAggregates(t *testing.T) {
	for text, want := range map[string]string{
		"COUNT(*)": "long count(*)", "count(distinct s)": "long count(DISTINCT s)", "sum(i)": "long sum(i)",
		"avg(n+1)": "double avg(n + 1)", "min(d)": "date min(d)",
		"sum(s)": "sum needs a number", "sum(i) / 2": "nothing may follow", "i": "expected an aggregate",
	} {
		a, err := ParseAggregate(text, Over(testFields))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(a.Type(), " ", a.Format(Over(testFields)))
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func TestDepthIsBoundedAndListsAreFlat(t *testing.T) {
	const n = 50_000
	for _, text := range []string{"b" + strings.Repeat(" OR i = 1", n), "i IN (0" + strings.Repeat(", 1", n) + ")"} {
		if e := mustParse(t, text); len(e.Args) <= n {
			t.Errorf("%.20s has %d arguments", text, len(e.Args))
		}
	}
	for _, text := range []string{
		strings.Repeat("(", n), strings.Repeat("NOT ", n) + "b", "i" + strings.Repeat("+1", n), "i" + strings.Repeat("::text::int", n),
	} {
		if _, err := Parse(text, Over(testFields)); err == nil || !strings.Contains(err.Error(), "levels deep") {
			t.Errorf("%.20s: got %v", text, err)
		}
	}
}

func TestNestedShorthandsStayLinear(t *testing.T) {
	const levels = 200
	for _, c := range []struct{ innermost, level, want string }{
		{"i", "nullif(%s, 2)", "1 NULL NULL"},
		{"i", "CASE %s WHEN 1 THEN 1 WHEN 5 THEN s::int ELSE 7 END", "1 7 7"},
		{"b", "(%s BETWEEN true AND true)", "true false NULL"},
		{"b", "(%s IS DISTINCT FROM false)", "true false true"},
		{"b", "(%s IN (i = 1, i < 2))", "true false NULL"},
		{"i", "CASE WHEN b THEN nullif(%s, 2) END", "1 NULL NULL"},
	} {
		text := c.innermost
		for range levels {
			text = fmt.Sprintf(c.level, text)
		}
		e := mustParse(t, text)
		printed := e.Format(Over(testFields))
		if len(printed) > 2*len(text) || !mustParse(t, printed).Equal(e) {
			t.Errorf("%s: %d bytes print as %d, or as another tree", c.level, len(text), len(printed))
		}
		if got := spell(e.Eval(testRows())); got != c.want {
			t.Errorf("%s: got %s, want %s", c.level, got, c.want)
		}
	}
}

func TestZerosOfOppositeSignsDiffer(t *testing.T) {
	plus, minus := mustParse(t, "x * 0e0"), mustParse(t, "x * -0e0")
	if plus.Equal(minus) || plus.Hash() == minus.Hash() || minus.Hash() != mustParse(t, minus.Format(Over(testFields))).Hash() {
		t.Error("0.0 and -0.0 must stay apart, and each the same when printed")
	}
}

func TestCanFail(t *testing.T) {
	for text, want := range map[string]bool{
		"i + 1": true, "-n": true, "abs(i)": true, "s::int": true, "n::int": true, "x::long": true, "sqrt(x)": true, "d + 1": true,
		"i::long + 1": false, "year(d) * 100 + month(d)": false, "n % 7 + 1": false, "n / i": false, "x * x": false, "p * p": false, "p * p * p": true, "w + 1": true, "n::text": false,
	} {
		if mustParse(t, text).CanFail() != want {
			t.Errorf("%s: want %t", text, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range printed {
		f.Add(text)
	}
	scope := Over(testFields)
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse(text, scope)
		if fault := new(Error); errors.As(err, &fault) {
			if fault.Offset < 0 || fault.Length < 0 || fault.Offset+fault.Length > len(text) {
				t.Fatalf("%q: %#v", text, fault)
			}
			return
		}
		if again := e.Format(scope); !mustParse(t, again).Equal(e) {
			t.Fatalf("%q prints as %q, which is another tree", text, again)
		}
	})
}
