package expr_test

import (
	"strings"
	"testing"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

var dailySales = field.Schema{{Name: "day", Type: field.Date}, {Name: "n", Type: field.Int}, {Name: "s", Type: field.String}}

func TestWindowCallsPrintAsTheyParse(t *testing.T) {
	scope, byDay := expr.Over(dailySales), field.Order{{Col: 0}}
	for text, want := range map[string]string{
		"ROW_NUMBER() OVER (ROWS 1 PRECEDING)": "long row_number()",
		"ntile(4)":                             "long ntile(4)",
		"lag(s, 1, NULL)":                      "string lag(s)",
		"lead(n, 1, '7' IGNORE NULLS)":         "int lead(n, 1, 7 IGNORE NULLS)",
		"lag(n, n)":                            "int lag(n, CAST(n AS BIGINT))",
		"last(s IGNORE NULLS)":                 "string last_value(s IGNORE NULLS)",
		"nth_value(s, 2) OVER (ROWS BETWEEN 1 + 1 PRECEDING AND 0 FOLLOWING)": "string nth_value(s, 2) OVER (ROWS BETWEEN 2 PRECEDING AND 0 FOLLOWING)",
		"count(*) FILTER (WHERE n > 0) OVER (RANGE UNBOUNDED PRECEDING)":      "long count(*) FILTER (WHERE n > 0)",
		"max(n) OVER (RANGE INTERVAL '2 days 1 year' PRECEDING)":              "int max(n) OVER (RANGE BETWEEN INTERVAL 12 MONTH + INTERVAL 2 DAY PRECEDING AND CURRENT ROW)",
	} {
		call, err := expr.ParseWindowCall(text, scope, byDay)
		if err != nil {
			t.Errorf("%s: %v", text, err)
			continue
		}
		if got := call.Type().String() + " " + call.Format(scope); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
		if again, err := expr.ParseWindowCall(call.Format(scope), scope, byDay); err != nil || !again.Equal(call) {
			t.Errorf("%s does not parse back: %v", call.Format(scope), err)
		}
	}
}

func TestRangeEdgeFollowsTheOrder(t *testing.T) {
	scope := expr.Over(dailySales)
	for desc, want := range map[bool]string{false: "CAST(n AS BIGINT) - 3", true: "CAST(n AS BIGINT) + 3"} {
		call, err := expr.ParseWindowCall("count(*) OVER (RANGE 3 PRECEDING)", scope, field.Order{{Col: 1, Desc: desc}})
		if err != nil {
			t.Fatal(err)
		}
		if got := call.Frame.Start.Edge(expr.NewColumn(0, 1, field.Int)).Format(scope); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFaultyWindowCallsAreNamed(t *testing.T) {
	for text, want := range map[string]string{
		"rnak()":                                      `did you mean "rank"?`,
		"rank() + 1":                                  "expected one call",
		"rank(n)":                                     "rank takes",
		"lag(n, s)":                                   "needs a whole number",
		"rank() OVER (ORDER BY n)":                    "only a frame",
		"sum(n) OVER (ROWS n PRECEDING)":              "must be a constant",
		"sum(n) OVER (ROWS -1 PRECEDING)":             "neither negative nor null",
		"sum(n) OVER (RANGE 1 PRECEDING)":             "does not suit an order by a string",
		"sum(n) OVER (GROUPS 1 PRECEDING)":            "GROUPS is not supported",
		"sum(n) OVER (ROWS CURRENT ROW EXCLUDE TIES)": "EXCLUDE is not supported",
	} {
		if _, err := expr.ParseWindowCall(text, expr.Over(dailySales), field.Order{{Col: 2}}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
