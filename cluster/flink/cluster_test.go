//go:build flink

// These tests need the cluster that ./with-cluster starts. They drive the command, as a user would.
package flink_test

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table"
)

var address, dagc = os.Getenv("FLINK_URL"), ""

func TestMain(m *testing.M) {
	if address == "" {
		fmt.Println("FLINK_URL is not set; run these tests with `make test-flink`")
		os.Exit(1)
	}
	dir, err := os.MkdirTemp("", "dagc")
	if dagc = filepath.Join(dir, "dagc"); err == nil {
		defer os.RemoveAll(dir)
		err = exec.Command("go", "build", "-o", dagc, "../../cmd/dagc").Run()
	}
	if err != nil {
		panic(err)
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, err := exec.Command(name, args...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", args, err, out)
	}
	return string(out)
}

func workspace(t *testing.T, from string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// rows reads CSV files, and spells doubles alike and to nine digits, since sums depend on their order.
func rows(paths []string, fields field.Schema) (all []string) {
	for _, path := range paths {
		for _, row := range must(csv.NewReader(bytes.NewReader(must(os.ReadFile(path)))).ReadAll()) {
			for c, text := range row {
				if x, err := strconv.ParseFloat(text, 64); err == nil && fields[c].Type == field.Double {
					row[c] = strconv.FormatFloat(x+0, 'g', 9, 64)
				}
			}
			all = append(all, fmt.Sprintf("%q", row))
		}
	}
	return all
}

// sameAsEngine runs a program on Flink and in the embedded engine, and compares what each sink wrote.
func sameAsEngine(t *testing.T, path string) (said string) {
	t.Helper()
	said = run(t, dagc, "run", "--flink", address, "-p", "2", path)
	t.Log(said)
	out := filepath.Join(filepath.Dir(path), "out")
	if err := os.Rename(out, out+"-flink"); err != nil {
		t.Fatal(err)
	}
	run(t, dagc, "run", "-p", "2", path)
	for _, n := range must(plan.Load(path)).Nodes {
		if n.Kind != plan.Sink {
			continue
		}
		name := filepath.Base(n.File.Path)
		got := rows(must(filepath.Glob(filepath.Join(out+"-flink", name, "part-*"))), n.Fields)
		want := rows([]string{filepath.Join(out, name)}, n.Fields)[1:]
		if n.ID != "sorted_out" {
			slices.Sort(got)
			slices.Sort(want)
		}
		if len(want) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s on Flink:\n%s\nembedded:\n%s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
		}
	}
	return said
}

func TestExpressions(t *testing.T) {
	sameAsEngine(t, filepath.Join(workspace(t, "testdata"), "expressions.yaml"))
}

func TestOuterJoinsAndSeveralSinks(t *testing.T) {
	path := filepath.Join(workspace(t, "testdata"), "joins.yaml")
	if said := sameAsEngine(t, path); strings.Contains(said, `join "left"`) || strings.Contains(said, `join "right"`) {
		t.Error("Flink did not follow the hints")
	}
}

func TestTPCH(t *testing.T) {
	for _, query := range []string{"q01", "q03", "q04", "q05", "q13", "q21"} {
		t.Run(query, func(t *testing.T) {
			path := filepath.Join(workspace(t, "../../testdata/programs/tpch"), query+".yaml")
			writeSources(t, must(plan.Load(path)))
			sameAsEngine(t, path)
		})
	}
}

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
	if value.Text = []string{"BUILDING", "F", "special requests", "x"}[random.IntN(4)]; name == "name" {
		value.Text = map[string][]string{"region": {"ASIA", "EUROPE"}, "nation": {"SAUDI ARABIA", "B", "C", "D"}, "supplier": {"s", "t"}}[table][row%2]
	}
	if owner == table {
		value.Int = int64(row)
	} else if isKey {
		value.Int = random.Int64N(int64(sizes()[owner]))
	}
	return value
}

// Each file is one that Flink, left to itself, would turn into wrong rows.
func TestFailuresKeepEarlierOutput(t *testing.T) {
	dir := t.TempDir()
	program, source := filepath.Join(dir, "p.yaml"), filepath.Join(dir, "in.csv")
	save(t, program, `{parallelism: 1, operators: {
		in: {op: source, path: in.csv, fields: {a: long, b: long}}, sums: {op: map, input: in, select: [a + b AS c]},
		out: {op: sink, input: sums, path: out}}}`)
	save(t, source, "a,b,unread\n1,2,\n3,4,\n")
	run(t, dagc, "run", "--flink", address, program)
	for text, cause := range map[string]string{
		"a,b\n1.7,2\n": "1 point 7", "a,b\n9223372036854775807,1\n": "9223372036854775808", "a,b,c,d,e\n1,2,3,4\n": "a short row", "a,b\n1,2\n\n3,4\n": "a blank line",
	} {
		save(t, source, text)
		said, err := exec.Command(dagc, "run", "--flink", address, program).CombinedOutput()
		if t.Log(string(said)); err == nil || !strings.Contains(string(said), cause) {
			t.Errorf("%q: got %v", text, err)
		}
	}
	got := rows(must(filepath.Glob(filepath.Join(dir, "out", "part-*"))), field.Schema{{}})
	if left := must(os.ReadDir(dir)); fmt.Sprint(got) != `[["3"] ["7"]]` || len(left) != 3 {
		t.Errorf("the output is %v, beside %v", got, left)
	}
	var jars struct{ Files []struct{ Name string } }
	if get(t, "/jars", &jars); len(jars.Files) > 0 {
		t.Errorf("the cluster still has %v", jars.Files)
	}
}

func save(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(strings.ReplaceAll(text, "\t", " ")), 0o666); err != nil {
		t.Fatal(err)
	}
}

func get(t *testing.T, endpoint string, result any) {
	t.Helper()
	response, err := (&http.Client{Timeout: time.Minute}).Get(address + endpoint)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	if err := json.NewDecoder(response.Body).Decode(result); err != nil {
		t.Fatal(err)
	}
}

// Compilers may order a class's constants differently, so the instructions are compared.
func TestRunnerClassComesFromItsSource(t *testing.T) {
	dir := t.TempDir()
	run(t, "javac", "-proc:none", "--release", "11", "-g:none", "-cp", filepath.Join(os.Getenv("FLINK_HOME"), "lib", "*"), "-d", dir, "runner/Runner.java")
	instructions := func(dir string) string {
		listing := run(t, "javap", "-c", "-p", filepath.Join(dir, "Runner.class"))
		return regexp.MustCompile(`#\d+(, +\d+)? +`).ReplaceAllString(listing, "")
	}
	if got, want := instructions("runner"), instructions(dir); got != want {
		t.Errorf("run go generate; the embedded class is\n%s\nand its source gives\n%s", got, want)
	}
}
