//go:build flink || spark

// These tests need the cluster that flink/with-cluster or spark/with-server starts. They drive the command, as a user
// would, and compare with the embedded engine.
package cluster_test

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
)

var engine, address, dagc string

func TestMain(m *testing.M) {
	for _, name := range []string{"flink", "spark"} {
		if url := os.Getenv(strings.ToUpper(name) + "_URL"); url != "" {
			engine, address = name, url
		}
	}
	if address == "" {
		fmt.Println("run these tests with `make test-flink` or `make test-spark`")
		os.Exit(1)
	}
	dir := must(os.MkdirTemp("", "dagc"))
	defer os.RemoveAll(dir)
	dagc = filepath.Join(dir, "dagc")
	must(exec.Command("go", "build", "-o", dagc, "../cmd/dagc").Output())
	m.Run()
}

func only(t *testing.T, name string) {
	if engine != name {
		t.Skip("it is for", name)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// attempt runs a command, and returns its standard output and what it said besides.
func attempt(name string, args ...string) (out, said string, err error) {
	var stderr strings.Builder
	cmd := exec.Command(name, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	return string(stdout), stderr.String(), err
}

func run(t *testing.T, name string, args ...string) string {
	t.Helper()
	out, said, err := attempt(name, args...)
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return out
}

func onCluster(args ...string) []string {
	return append([]string{"run", "--" + engine, address}, args...)
}

func fails(t *testing.T, cause string, args ...string) {
	t.Helper()
	if _, said, err := attempt(dagc, onCluster(args...)...); err == nil || !regexp.MustCompile(cause).MatchString(said) {
		t.Errorf("want a failure with %q, got %v: %s", cause, err, said)
	}
}

func workspace(t *testing.T, from string) string {
	t.Helper()
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS(from)); err != nil {
		t.Fatal(err)
	}
	return dir
}

// save writes a file, and returns its path.
func save(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(strings.ReplaceAll(text, "\t", " ")), 0o666)); err != nil {
		t.Fatal(err)
	}
	return path
}

var csvCell = regexp.MustCompile(`("(?:[^"]|"")*"|[^,\n]*)([,\n])`)

// rows cuts CSV into cells that keep their quotes, so that "" is not null. Doubles keep twelve digits, since
// sums depend on their order.
func rows(text string) (all [][]string) {
	var row []string
	for _, match := range csvCell.FindAllStringSubmatch(text, -1) {
		cell := match[1]
		if x, err := strconv.ParseFloat(cell, 64); err == nil && len(cell) > 14 && strings.Contains(cell, ".") {
			cell = fmt.Sprintf("%.12g", x)
		} else if err == nil && strings.HasSuffix(cell, ".0") {
			cell = fmt.Sprintf("%.12g", x+0)
		}
		row = append(row, cell)
		if match[2] == "\n" {
			all, row = append(all, row), nil
		}
	}
	return all
}

func sameRows(t *testing.T, gotText, wantText string, ordered bool) {
	t.Helper()
	got, want := rows(gotText), rows(wantText)
	if len(got) != len(want) || len(want) < 2 {
		t.Fatalf("on the cluster:\n%s\nembedded:\n%s", gotText, wantText)
	}
	if !ordered {
		slices.SortFunc(got[1:], slices.Compare)
		slices.SortFunc(want[1:], slices.Compare)
	}
	for i := range want {
		for col := range want[i] {
			if got[i][col] != want[i][col] {
				t.Errorf("%s is %q in the row of %s, and %q embedded", want[0][col], got[i][col], want[i][0], want[i][col])
			}
		}
	}
}

func TestQueries(t *testing.T) {
	tables := filepath.Join(workspace(t, "testdata"), "tables.yaml")
	for _, text := range strings.Split(string(must(os.ReadFile("testdata/queries.sql"))), "\n\n-- ")[1:] {
		title, query, _ := strings.Cut(text, "\n")
		name, onlyOn, _ := strings.Cut(title, "; ")
		t.Run(name, func(t *testing.T) {
			args := []string{"--tables", tables, "-c", query}
			if onlyOn != "" && onlyOn != engine {
				fails(t, "cannot run on", args...)
				return
			}
			want := run(t, dagc, append([]string{"run"}, args...)...)
			sameRows(t, run(t, dagc, onCluster(args...)...), want, name == "ordered")
		})
	}
}

// sameSinks runs a program on the cluster and in the embedded engine, and compares what a source reads from each sink.
func sameSinks(t *testing.T, path string) (said string) {
	t.Helper()
	_, said, err := attempt(dagc, onCluster("-p", "2", path)...)
	t.Log(said)
	if err != nil {
		t.Fatal(err)
	}
	dir := filepath.Dir(path)
	if err := os.Rename(filepath.Join(dir, "out"), filepath.Join(dir, "parts")); err != nil {
		t.Fatal(err)
	}
	run(t, dagc, "run", "-p", "2", path)
	for _, n := range must(plan.Load(path)).Nodes {
		if n.Kind != plan.Sink {
			continue
		}
		var fields []string
		for _, f := range n.Fields {
			fields = append(fields, fmt.Sprintf("%q: %q", f.Name, f.Type))
		}
		read := func(folder, keys string) string {
			return run(t, dagc, "run", save(t, dir, "read.yaml", fmt.Sprintf(
				`operators: {in: {op: source, path: %s/%s, %s fields: {%s}}, out: {op: sink, input: in, path: /dev/stdout}}`,
				folder, filepath.Base(n.File.Path), keys, strings.Join(fields, ", "))))
		}
		sameRows(t, read("parts", map[string]string{"flink": "header: false,"}[engine]), read("out", ""), n.ID == "sorted_out")
	}
	return said
}

func sameTPCH(t *testing.T, query string) {
	t.Helper()
	path := filepath.Join(workspace(t, "../testdata/programs/tpch"), query+".yaml")
	writeSources(t, must(plan.Load(path)))
	sameSinks(t, path)
}

func TestSourceReadsBackEveryType(t *testing.T) {
	sameSinks(t, save(t, workspace(t, "testdata"), "p.yaml", `operators:
  v: {op: source, path: values.csv, fields: {id: long, name: string, i: int, x: double, day: date, at: timestamp, ok: bool}}
  more: {op: map, input: v, select: ["*", "left(name, 0) AS empty", 1 / x AS y, i * 0.00000001 AS d, CAST(at AS TIMESTAMPTZ) AS instant]}
  out: {op: sink, input: more, path: out/all.csv}`))
}

// Each file is one that an engine, left to itself, would turn into wrong rows.
func TestFailuresKeepEarlierOutput(t *testing.T) {
	dir := t.TempDir()
	program := save(t, dir, "p.yaml", `{parallelism: 1, operators: {
		in: {op: source, path: in.csv, fields: {a: long, x: double, at: timestamp, s: string}, stats: {rows: 2}},
		sums: {op: map, input: in, select: [a + 1 AS b, x, at, s]}, out: {op: sink, input: sums, path: out}}}`)
	const header = "a,x,at,s,unread\n"
	save(t, dir, "in.csv", header+"1,,,,\n")
	run(t, dagc, onCluster(program)...)
	earlier := must(filepath.Glob(filepath.Join(dir, "out", "part-*")))
	for row, cause := range map[string]string{
		"1.7,,,,": "as long: 1.7", "9223372036854775807,,,,": "9223372036854775808|overflow", "1,12D,,,": "as double: 12D",
		"1,,2023-02-30 10:00:00,,": "2023-02-30", `1,,, "a",`: "a quote after a space", "1,,,s": "a short row|Malformed",
	} {
		save(t, dir, "in.csv", header+row+"\n")
		fails(t, cause, program)
	}
	save(t, dir, "in.csv", header+"1,,,\"\",\n")
	if engine == "flink" {
		fails(t, `reads "" as null`, program)
	}
	parts := must(filepath.Glob(filepath.Join(dir, "out", "part-*")))
	if left := must(os.ReadDir(dir)); len(parts) == 0 || !slices.Equal(parts, earlier) || len(left) != 3 {
		t.Errorf("the output is %v, beside %v", parts, left)
	}
}

func TestURIs(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "in/a.csv", "a,unread,b\n1,x,2\n")
	save(t, dir, "in/b.txt", "no match")
	program := save(t, dir, "p.yaml", fmt.Sprintf(`{parallelism: 1, operators: {
		in: {op: source, path: "file://%s/in/*.csv", fields: {a: string, unread: string, b: string}, stats: {rows: 1}},
		last: {op: map, input: in, select: [b]}, out: {op: sink, input: last, path: "file://%[1]s/out"}}}`, dir))
	holds := func(want string) {
		t.Helper()
		var got []string
		for _, part := range must(filepath.Glob(filepath.Join(dir, "out", "part-*"))) {
			got = append(got, strings.Fields(strings.TrimPrefix(string(must(os.ReadFile(part))), "b"))...)
		}
		slices.Sort(got)
		if strings.Join(got, " ") != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	run(t, dagc, onCluster(program)...)
	holds("2")
	save(t, dir, "in/c.csv", "a,unread,b\n3,x,4\n")
	fails(t, "exists; to replace it, add --replace", program)
	holds("2")
	run(t, dagc, onCluster("--replace", program)...)
	holds("2 4")
	save(t, dir, "in/c.csv", "b,unread,a\n3,x,4\n")
	fails(t, "another header|header does not conform", "--replace", program)
}

func TestFolderKeysAndUserFunction(t *testing.T) {
	dir := t.TempDir()
	save(t, dir, "t/day=2024-01-02/a.csv", "n\n1\n")
	save(t, dir, "t/day=__HIVE_DEFAULT_PARTITION__/a.csv", "n\n2\n")
	tables := save(t, dir, "tables.yaml", "{tables: {t: {path: t}}, functions: {mine: {returns: string}}}")
	setup := "CREATE TEMPORARY FUNCTION mine(n BIGINT) RETURNS STRING RETURN CAST(n AS STRING)"
	if engine == "flink" {
		run(t, "javac", "-proc:none", "-cp", filepath.Join(os.Getenv("FLINK_HOME"), "lib", "*"), save(t, dir, "Mine.java",
			"public class Mine extends org.apache.flink.table.functions.ScalarFunction { public String eval(Long n) { return n.toString(); } }"))
		run(t, "jar", "cf", filepath.Join(dir, "mine.jar"), "-C", dir, "Mine.class")
		setup = "CREATE TEMPORARY FUNCTION mine AS 'Mine' USING JAR 'file://" + dir + "/mine.jar'"
	}
	got := run(t, dagc, onCluster("--tables", tables, "--setup", setup, "-c", "SELECT mine(n) AS text, day FROM t")...)
	sameRows(t, got, "text,day\n1,2024-01-02\n2,\n", false)
}
