package expr

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// samples holds, for some of testFields, values that rows have and conditions name.
var samples = map[string][]string{
	"i": {"-1", "0", "1", "2", "70000", "-2147483648"},
	"n": {"-9223372036854775808", "0", "2", "9223372036854775807"},
	"x": {"-inf", "-0.0", "0.0", "1.5", "nan"},
	"f": {"-0.0", "0.1", "1.5", "1e20", "nan"},
	"d": {"1969-12-31", "2024-01-31", "2024-02-01"},
	"t": {"1969-12-31 23:59:00", "2024-01-31 00:00:00"},
	"s": {"", "a", "ab", "abc", "b", "ba", "c", "d", "é", "f"},
	"p": {"-0.01", "0", "1.5", "2", "99999.99"},
	"w": {"-1e20", "0", "1.5", "1.5000000001", "9999999999999999999999999999.9999999999"},
}

func pickOne(random *rand.Rand, list ...string) string { return list[random.IntN(len(list))] }

func randomRows(random *rand.Rand, n int) *column.Batch {
	rows := column.NewBatch(testFields)
	for range n {
		values := make([]field.Value, len(testFields))
		for c, f := range testFields {
			if list := samples[f.Name]; list != nil && random.IntN(6) > 0 {
				values[c], _ = column.Parse(f.Type, pickOne(random, list...))
			}
		}
		rows.AppendRow(values...)
	}
	return rows
}

func randomCondition(random *rand.Rand, depth int) string {
	if depth > 0 {
		form := pickOne(random, "(%s AND %s AND %s)", "(%s OR %s OR %s)", "NOT (%s AND (%s OR %s))", "CASE WHEN %s THEN %s ELSE %s END", "coalesce(%s, %s, %s)")
		return fmt.Sprintf(form, randomCondition(random, depth-1), randomCondition(random, random.IntN(depth)), randomCondition(random, 0))
	}
	kin := strings.Fields(pickOne(random, "i n p w x f", "i p f", "i n", "d t", "s"))
	name := pickOne(random, kin...)
	constant := func() string {
		other := pickOne(random, kin...)
		return fmt.Sprintf("'%s'::%s", pickOne(random, samples[other]...), testFields[testFields.Find(other)].Type)
	}
	list := make([]string, 1+random.IntN(12))
	for i := range list {
		list[i] = constant()
	}
	tested := pickOne(random, name, name, "greatest("+name+")")
	compares := pickOne(random, " = ", " <> ", " < ", " <= ", " > ", " >= ")
	return "(" + pickOne(random, "", "NOT ") + pickOne(random,
		tested+compares+constant(), constant()+compares+tested, tested+compares+pickOne(random, kin...), tested+" IS NULL",
		tested+" IN ("+strings.Join(list, ", ")+pickOne(random, "", "", ", NULL")+")", "s LIKE "+pickOne(random, "'a%'", "'%b%'", "'%a'", "'_'"),
	) + ")"
}

func TestFilterKeepsTheRowsThatAreTrue(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	rows := randomRows(random, 60)
	for range 1500 {
		text := randomCondition(random, random.IntN(3))
		e := mustParse(t, text)
		var want []int32
		for row := range rows.Rows {
			if spell(asEqualities(e).Eval(rows.Slice(row, row+1))) == "true" {
				want = append(want, int32(row))
			}
		}
		if got, err := e.Filter(rows); err != nil || !slices.Equal(got, want) {
			t.Fatalf("%s: got %v, %v, want %v", text, got, err, want)
		}
		if printed := e.Format(Over(testFields)); !mustParse(t, printed).Equal(e) {
			t.Fatalf("%s prints as %s, which is another tree", text, printed)
		}
	}
}

// asEqualities takes the index from each IN, so that the expected rows do not come from the code under test.
func asEqualities(e *Expr) *Expr {
	plain := *e
	plain.set, plain.Args = nil, mapped(e.Args, asEqualities)
	return &plain
}

func BenchmarkKernels(b *testing.B) {
	rows := randomRows(rand.New(rand.NewPCG(1, 2)), column.BatchRows)
	for c := range rows.Columns {
		rows.Columns[c].Nulls = nil
	}
	for _, text := range []string{
		"n > 0", "p > 0", "n - n", "p - p", "p BETWEEN 0.05 AND 1.50 AND d < '2024-02-01'", "i IN (0, 2, 5)", "s = 'ab'", "s IN ('a', 'abc', 'f')", "s LIKE '%b%'",
		"i = 0 OR s = 'a' OR p > 1", "substring(s, 1, 2) IN ('ab', 'ba')", "p * (1 - p) + p", "p / 7.0", "x * (1 - x)",
		"CASE WHEN i = 1 THEN p ELSE 0 END", "coalesce(p, 0)", "year(d)",
	} {
		e := mustParse(b, text)
		b.Run(text, func(b *testing.B) {
			for b.Loop() {
				var err error
				if e.Type == field.Bool {
					_, err = e.Filter(rows)
				} else {
					_, err = e.Eval(rows)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*rows.Rows), "ns/row")
		})
	}
}
