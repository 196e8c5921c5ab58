//go:build flink || spark

package cluster_test

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table"
)

// writeSources makes up small tables for a TPC-H program, with so few different values that rows join and pass its filters.
func writeSources(t *testing.T, program *plan.Program) {
	t.Helper()
	tables := map[string]field.Schema{}
	var paths []string
	for _, n := range program.Nodes {
		for _, f := range n.Fields {
			if n.Kind == plan.Source && tables[n.File.Path].Find(f.Name) == field.None {
				tables[n.File.Path], paths = append(tables[n.File.Path], f), append(paths, n.File.Path)
			}
		}
	}
	random := rand.New(rand.NewPCG(1, 0))
	for _, path := range slices.Compact(paths) {
		batch := column.NewBatch(tables[path])
		name := strings.TrimSuffix(filepath.Base(path), ".csv")
		for row := range sizes()[name] {
			var values []field.Value
			for _, f := range tables[path] {
				values = append(values, madeUp(random, name, f, row))
			}
			batch.AppendRow(values...)
		}
		var text bytes.Buffer
		w := table.NewWriter(&text, plan.CSV, tables[path])
		path = filepath.Join(program.Dir, path)
		if err := errors.Join(w.Write(batch), w.Close(), os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, text.Bytes(), 0o666)); err != nil {
			t.Fatal(err)
		}
	}
}

var sizes = sync.OnceValue(func() map[string]int {
	return map[string]int{"region": 2, "nation": 4, "supplier": 30, "customer": 200, "orders": 1500, "lineitem": 4000}
})

func madeUp(random *rand.Rand, table string, f field.Field, row int) field.Value {
	value := field.Value{Type: f.Type, Valid: true, Int: 8400 + random.Int64N(1200), Double: random.Float64()}
	_, name, _ := strings.Cut(f.Name, "_")
	owner, isKey := map[string]string{"regionkey": "region", "nationkey": "nation", "suppkey": "supplier", "custkey": "customer", "orderkey": "orders"}[name]
	value.Text = []string{"BUILDING", "F", "special requests", "x"}[random.IntN(4)]
	if name == "name" {
		value.Text = map[string][]string{"region": {"ASIA", "EUROPE"}, "nation": {"SAUDI ARABIA", "B", "C", "D"}, "supplier": {"s", "t"}}[table][row%2]
	}
	if owner == table {
		value.Int = int64(row)
	} else if isKey {
		value.Int = random.Int64N(int64(sizes()[owner]))
	}
	return value
}
