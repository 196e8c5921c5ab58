package diag

import (
	"fmt"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/dagc/dagc/internal/display"
)

const (
	maxCompared = 100 // bytes of a word worth a suggestion
	maxListed   = 8   // candidates worth listing in full
)

// Suggest returns the Fix for a word that is not among the candidates: `did you mean "customer"?`,
// or "" where none is close.
func Suggest(word string, candidates []string) string {
	if len(word) > maxCompared {
		return ""
	}
	folded := strings.ToLower(word)
	best, least := "", len(folded)/3+1
	for _, candidate := range candidates {
		if candidate == "" || candidate == word || max(len(candidate)-len(word), len(word)-len(candidate)) > least {
			continue
		}
		if d := distance(folded, strings.ToLower(candidate)); d < least {
			best, least = candidate, d
		}
	}
	if best == "" {
		return ""
	}
	return fmt.Sprintf("did you mean %q?", best)
}

// SuggestOrList is Suggest, but where none is close it lists the candidates, if they are few.
func SuggestOrList(word string, candidates []string) string {
	if fix := Suggest(word, candidates); fix != "" {
		return fix
	}
	names := slices.DeleteFunc(slices.Clone(candidates), func(name string) bool { return name == "" })
	switch last := len(names) - 1; {
	case last < 0 || last >= maxListed:
		return ""
	case last == 0:
		return "expected " + display.Safe(names[0])
	default:
		return "expected " + display.Safe(strings.Join(names[:last], ", ")+" or "+names[last])
	}
}

// distance counts edits. Two swapped neighbours, the commonest slip, are one.
func distance(a, b string) int {
	d := levenshtein.ComputeDistance(a, b)
	if d == 2 && len(a) == len(b) {
		i := 0
		for a[i] == b[i] {
			i++
		}
		if i+1 < len(a) && a[i] == b[i+1] && a[i+1] == b[i] && a[i+2:] == b[i+2:] {
			return 1
		}
	}
	return d
}
