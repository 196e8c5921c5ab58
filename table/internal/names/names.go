// Package names finds a source's fields among the columns of a file.
package names

import (
	"fmt"
	"strings"

	"github.com/dagc/dagc/plan/field"
)

// several stands for a name that more than one column has.
const several = -1

// Match returns each field's place among the columns. Where no name is the same, it ignores letter case,
// and takes spaces and hyphens for underscores.
func Match(columns []string, fields field.Schema) ([]int, error) {
	exact, loose := index(columns, strings.TrimSpace), index(columns, fold)
	places := make([]int, len(fields))
	for i, f := range fields {
		place, found := exact[f.Name]
		if !found {
			place, found = loose[fold(f.Name)]
		}
		if !found {
			return nil, fmt.Errorf("there is no column %q among %s", f.Name, list(columns))
		}
		if place == several {
			return nil, fmt.Errorf("more than one column is named %q", f.Name)
		}
		places[i] = place
	}
	return places, nil
}

func index(columns []string, key func(string) string) map[string]int {
	places := make(map[string]int, len(columns))
	for place, name := range columns {
		name = key(name)
		if _, seen := places[name]; seen {
			place = several
		}
		places[name] = place
	}
	return places
}

func fold(name string) string {
	return strings.Join(strings.Fields(strings.ReplaceAll(strings.ToLower(name), "-", " ")), "_")
}

func list(columns []string) string {
	const most = 20
	var quoted []string
	for _, name := range columns[:min(len(columns), most)] {
		quoted = append(quoted, fmt.Sprintf("%.60q", name))
	}
	if len(columns) > most {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(columns)-most))
	}
	return strings.Join(quoted, ", ")
}
