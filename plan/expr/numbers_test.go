package expr

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

func randomNumber(random *rand.Rand, depth int) string {
	if depth == 0 {
		return pickOne(random, "i", "n", "p", "p", "w", "f", "x", "NULL", "0", "-1", "7", "0.05", "99.5", "1e0", "100000000000000000000")
	}
	form := pickOne(random, "(# + #)", "(# - #)", "(# * #)", "(# / #)", "(# % #)", "(# // #)", "-(#)", "abs(#)", "ceil(#)", "round(#, 1)",
		"round(#, -1)", "trunc(#, -1)", "coalesce(#, #)", "greatest(#, #)", "nullif(#, #)", "CASE WHEN # < # THEN # ELSE # END",
		"CASE WHEN # IN (#, #) THEN 1 END", "CAST(# AS ?)", "CAST(# AS ?)", "TRY_CAST(# AS ?)")
	form = strings.Replace(form, "?", pickOne(random, "int", "long", "float", "double", "decimal(5,2)", "decimal(18,0)", "decimal(19,4)", "decimal(38,30)", "hugeint"), 1)
	for strings.Contains(form, "#") {
		form = strings.Replace(form, "#", randomNumber(random, random.IntN(depth)), 1)
	}
	return form
}

// Whole columns take loops that ignore nulls and reuse vectors, which single rows do not put to the test.
func TestNumbersAreTheSameByColumnsAndByRows(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for range 1500 {
		text, rows := randomNumber(random, 1+random.IntN(3)), randomRows(random, 5)
		e, err := Parse(text, Over(testFields))
		if err != nil { // a product with too many digits after the point
			continue
		}
		before, cells := fmt.Sprint(rows), make([]string, rows.Rows)
		for row := range cells {
			cells[row] = spell(e.Eval(rows.Slice(row, row+1)))
		}
		want := strings.Join(cells, " ")
		if strings.Contains(want, "error") {
			want = "error"
		}
		printed := e.Format(Over(testFields))
		switch got, folded := spell(e.Eval(rows)), spell(Fold(e).Eval(rows)); {
		case got != want || (folded != want && want != "error"):
			t.Errorf("%s: got %s, folded %s, want %s", text, got, folded, want)
		case got == "error" && !e.CanFail():
			t.Errorf("%s fails, though it cannot", text)
		case fmt.Sprint(rows) != before:
			t.Errorf("%s changes its input", text)
		case !mustParse(t, printed).Equal(e) || Fold(e).Type != e.Type:
			t.Errorf("%s prints as %s, which is another tree, or folds to another type", text, printed)
		}
	}
}
