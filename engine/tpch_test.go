package engine_test

import (
	"flag"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

var update = flag.Bool("update", false, "rewrite the recorded answers; check them against another engine afterwards")

// The recorded answers agree with DuckDB's on the same tables.
func TestTPCHGivesTheRecordedAnswers(t *testing.T) {
	dir := t.TempDir()
	if err := os.Mkdir(filepath.Join(dir, "data"), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := drawShop().Write(filepath.Join(dir, "data")); err != nil {
		t.Fatal(err)
	}
	for _, path := range must(filepath.Glob("../testdata/programs/tpch/q*.yaml")) {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) {
			program := must(plan.Load(path))
			optimized, sink := must(optimizer.Compile(program)), program.Nodes[len(program.Nodes)-1]
			optimized.Dir = dir
			must(engine.Run(t.Context(), optimized, engine.Options{BatchRows: 100}))
			got := answer(must(differential.ReadRows(dir, sink.File, sink.Fields)))
			recorded := filepath.Join("testdata", "tpch", name+".txt")
			if *update {
				if err := os.WriteFile(recorded, []byte(got), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			if want := string(must(os.ReadFile(recorded))); got != want || got == "" {
				t.Errorf("got\n%swant\n%s", got, want)
			}
		})
	}
}

// answer writes rows in order of their text, and without the last digits of doubles, which depend on the plan.
func answer(rows []differential.Row) string {
	var lines []string
	for _, r := range rows {
		cells := make([]string, len(r))
		for i, v := range r {
			cells[i] = column.Format(v)
			if v.Valid && v.Type == field.Double {
				cells[i] = strconv.FormatFloat(v.Double, 'g', 12, 64)
			}
		}
		lines = append(lines, strings.Join(cells, "|")+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "")
}
