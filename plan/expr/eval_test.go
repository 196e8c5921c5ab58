package expr

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

func spell(v column.Vector, err error) string {
	if err != nil {
		return "error"
	}
	cells := slices.Repeat([]string{"NULL"}, v.Len())
	for i := range cells {
		if !v.IsNull(i) {
			cells[i] = column.Format(v.Value(i))
		}
	}
	return strings.Join(cells, " ")
}

func TestValuesAreDuckDBs(t *testing.T) {
	checkValues(t, "testdata/values.tsv", Program)
	checkValues(t, "testdata/functions.tsv", Program)
	checkValues(t, "testdata/sql.tsv", SQL)
}

// checkValues also reads each expression back from its printed form, as a saved plan does.
func checkValues(t *testing.T, path string, dialect Dialect) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range strings.Split(strings.TrimSuffix(string(data), "\n"), "\n")[1:] {
		cells := strings.Split(line, "\t")
		text, want := cells[0], cells[1]
		e, err := Parse(text, Scope{Env: new(Environment).In(dialect)})
		if err != nil {
			if want != "error" {
				t.Errorf("%s: %v", text, err)
			}
			continue
		}
		for _, form := range []*Expr{e, mustParse(t, e.Format(Scope{})), mustParse(t, Fold(e).Format(Scope{}))} {
			if got := spell(form.Eval(&column.Batch{Rows: 1})); got != want || len(cells) > 2 && sqlName(form.Type) != cells[2] {
				t.Errorf("%s: got the %s %s, want %s", form.Format(Scope{}), form.Type, got, cells[1:])
				break
			}
		}
	}
}

// testRows has the rows (true, 1, '1'), (false, 2, 'x') and one of nulls in b, i and s.
func testRows() *column.Batch {
	rows := column.NewBatch(testFields)
	for _, texts := range [][]string{{"true", "1", "-9223372036854775808", "-1.5", "2024-01-31", "1969-12-31 23:59", "1", "0", "0", "-99999.99", "1.5"}, {
		"false", "2", "0", "nan", "9999-12-31", "0001-01-01", "x", "0", "0", "0.05", "9999999999999999999999999999.9999999999"}, nil} {
		values := make([]field.Value, len(testFields))
		for c, text := range texts {
			values[c], _ = column.Parse(testFields[c].Type, text)
		}
		rows.AppendRow(values...)
	}
	return rows
}

func TestSettledRowsCannotFail(t *testing.T) {
	for text, want := range map[string]string{
		"s::int = 1":                          "error",
		"b AND s::int = 1":                    "true false NULL",
		"NOT b OR (i > 0 AND s::int = 2)":     "false true NULL",
		"CASE WHEN b THEN s::int ELSE -i END": "1 -2 NULL",
		"coalesce(nullif(i, 1), s::int, 7)":   "1 2 7",
	} {
		if got := spell(mustParse(t, text).Eval(testRows())); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
	rows, err := mustParse(t, "nullif(i, 2) > 0 AND s::int = 1").Filter(testRows())
	if err != nil || !slices.Equal(rows, []int32{0}) {
		t.Errorf("got %v, %v", rows, err)
	}
}

func TestFold(t *testing.T) {
	for text, want := range map[string]string{
		"d < DATE '1998-12-01' - INTERVAL 90 DAY": "d < DATE '1998-09-02'",
		"b AND 1 < 2":             "b",
		"b OR 1 < 2":              "TRUE",
		"i + 1 * 2 + 'x'::int":    "i + 2 + CAST('x' AS INTEGER)",
		"x > 0.06 - 0.01 OR NULL": "x > 0.05 OR NULL",
	} {
		if got := Fold(mustParse(t, text)).Format(Over(testFields)); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzEval(f *testing.F) {
	for text := range printed {
		f.Add(text)
	}
	for _, fn := range slices.Sorted(maps.Keys(functionsByName())) {
		f.Add(fn + "(s, n, i)")
		f.Add(fn + "(n)")
	}
	f.Fuzz(func(t *testing.T, text string) {
		e, err := Parse(text, Over(testFields))
		if err != nil {
			return
		}
		v, err := e.Eval(testRows())
		if err != nil {
			if !e.CanFail() {
				t.Fatalf("%s cannot fail, but: %v", text, err)
			}
			return
		}
		if folded := spell(Fold(e).Eval(testRows())); folded != spell(v, nil) || v.Type != e.Type {
			t.Fatalf("%s gives the %s %s, and folded %s", text, v.Type, spell(v, nil), folded)
		}
	})
}
