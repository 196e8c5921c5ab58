package rewrite_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/sql"
)

func TestConditionsOfSQLPassAHintedJoin(t *testing.T) {
	catalog, err := plan.ParseCatalog("tables.yaml", []byte(`tables:
  a: {path: a.csv, fields: {k: long, v: long}, stats: {rows: 1M}}
  b: {path: b.csv, fields: {k: long, w: long}, stats: {rows: 1G}}`))
	if err != nil {
		t.Fatal(err)
	}
	for join, want := range map[string][]string{
		"JOIN":      {"filter(a)", "filter(b)"},
		"LEFT JOIN": {"filter(a)", "filter(join_b)"},
	} {
		query := "SELECT /*+ BROADCAST(b) */ v, w FROM a " + join + " b ON a.k = b.k WHERE v > 5 AND w IS NULL"
		p, err := sql.Parse("hinted.sql", []byte(query), sql.Options{Catalog: catalog})
		if err != nil {
			t.Fatal(err)
		}
		text := outline(compile(t, p))
		if slices.ContainsFunc(append(want, "broadcast b"), func(part string) bool { return !strings.Contains(text, part) }) {
			t.Errorf("%s: want %v and a broadcast of b in\n%s", join, want, text)
		}
	}
}
