package sql_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/internal/generate/queries"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/sql"
)

var (
	firstSeed = flag.Uint64("seed", 0, "the first seed of the random queries")
	seeds     = flag.Uint64("seeds", 400, "how many random queries to run")
)

// TestRandomQueries compares queries with their naive evaluation. The tables claim false sizes, to reach other plans.
func TestRandomQueries(t *testing.T) {
	dir := t.TempDir()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		c := queries.New(seed)
		with := [][]optimizer.Option{nil, {optimizer.WithPerturbedCosts(seed)}, nil, {optimizer.WithoutRewrites()}}[seed%4]
		got, err := answer(t, c.SQL, sql.Options{Catalog: catalogOf(t, c, dir, seed)}, with...)
		if err != nil {
			t.Errorf("seed %d: %s\n%v", seed, c.SQL, err)
			continue
		}
		if got, want := slices.Sorted(slices.Values(got[1:])), slices.Sorted(slices.Values(withNullLines(c.Rows))); !slices.Equal(got, want) {
			t.Errorf("seed %d: %s\ngot  %q\nwant %q\nof %q", seed, c.SQL, got, want, c.Tables)
		}
	}
}

func catalogOf(t *testing.T, c queries.Case, dir string, seed uint64) *plan.Catalog {
	text := fmt.Appendf(nil, "parallelism: %d\ntables:\n", 1+seed%3)
	for name, rows := range c.Tables {
		if err := os.WriteFile(filepath.Join(dir, name+".csv"), []byte(rows), 0o600); err != nil {
			t.Fatal(err)
		}
		claimed := []string{"5", "2000", "3M", "1G", "70"}[(seed/4*uint64(name[1])+uint64(len(rows)))%5]
		text = fmt.Appendf(text, "  %s: {path: %[1]s.csv, fields: {%s: int}, stats: {rows: %s}}\n", name, strings.Join(queries.TableColumns, ": int, "), claimed)
	}
	catalog, err := plan.ParseCatalog(filepath.Join(dir, "tables.yaml"), text)
	if err != nil {
		t.Fatal(err)
	}
	return catalog
}
