package expr

import (
	"os"
	"regexp"
	"slices"
	"testing"
)

func TestTheManualNamesEveryFunction(t *testing.T) {
	manual, err := os.ReadFile("../../docs/expressions.md")
	if err != nil {
		t.Fatal(err)
	}
	wanted := AggregateNames()
	for f := range functions() {
		if !functions()[f].unnamed {
			wanted = append(wanted, Func(f).String())
		}
	}
	for _, m := range macros() {
		if !slices.Contains(m.names, "string_split") { // which only refuses
			wanted = append(wanted, m.names[0])
		}
	}
	for _, name := range wanted {
		if !regexp.MustCompile("`" + name + "[`(]").Match(manual) {
			t.Errorf("%s is missing", name)
		}
	}
}
