//go:build spark

package cluster_test

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestSparkPrograms(t *testing.T) {
	only(t, "spark")
	t.Run("joins", func(t *testing.T) { sameSinks(t, filepath.Join(workspace(t, "testdata"), "joins.yaml")) })
	t.Run("bulk iteration", func(t *testing.T) { sameSinks(t, filepath.Join(workspace(t, "testdata"), "loops.yaml")) })
	t.Run("delta iteration", func(t *testing.T) { sameSinks(t, filepath.Join(workspace(t, "../examples"), "components.yaml")) })
	t.Run("q21", func(t *testing.T) { sameTPCH(t, "q21") })
}

func TestSparkWritesParquetPartitions(t *testing.T) {
	only(t, "spark")
	dir := workspace(t, "testdata")
	write := func(where string) {
		run(t, dagc, onCluster("--tables", filepath.Join(dir, "tables.yaml"), "-c",
			"COPY (SELECT * FROM v WHERE "+where+") TO '"+dir+"/parts' (FORMAT parquet, PARTITION_BY (i))")...)
	}
	write("i <> 1 OR i IS NULL OR id = 6")
	write("i = 1")
	const query = "SELECT id, name, i, x, day, at, ok FROM "
	want := run(t, dagc, "run", "--tables", filepath.Join(dir, "tables.yaml"), "-c", query+"v")
	sameRows(t, run(t, dagc, "run", "-c", query+"'"+dir+"/parts'"), want, false)
	sameRows(t, run(t, dagc, onCluster("-c", query+"'"+dir+"/parts'")...), want, false)
}

func TestSparkKeepsEmptyStringsAndParameters(t *testing.T) {
	only(t, "spark")
	args := []string{"--param", `p='; DROP TABLE x; ${env:HOME} \`, "-c", "SELECT *, s IS NULL, s || $p FROM '" + save(t, t.TempDir(), "in.csv", "n,s\n1,\"\"\n2,\n") + "'"}
	sameRows(t, run(t, dagc, onCluster(args...)...), run(t, dagc, append([]string{"run"}, args...)...), false)
}

func TestSparkWantsItsToken(t *testing.T) {
	only(t, "spark")
	t.Setenv("SPARK_CONNECT_AUTHENTICATE_TOKEN", "wrong")
	fails(t, "needs a valid token", "-c", "SELECT 1")
}

// The job would take hours.
func TestSparkCancels(t *testing.T) {
	only(t, "spark")
	dir := t.TempDir()
	numbers := "'" + save(t, dir, "in.csv", "n,m\n"+strings.Repeat("1,2\n", 20000)) + "'"
	cmd := exec.Command(dagc, onCluster("--no-rewrite", "-c",
		"COPY (SELECT max(a.n + b.n + c.n) AS most FROM "+numbers+" a, "+numbers+" b, "+numbers+" c) TO '"+dir+"/out.csv'")...)
	said := bufio.NewReader(must(cmd.StderrPipe()))
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	must(said.ReadString('\n'))
	time.Sleep(5 * time.Second)
	_ = cmd.Process.Signal(os.Interrupt)
	rest, _ := said.ReadString(0)
	_ = cmd.Wait()
	if cmd.ProcessState.ExitCode() != 130 || rest != "dagc: interrupted\n" || len(must(os.ReadDir(dir))) != 1 {
		t.Errorf("got %v after %q, and left %v", cmd.ProcessState, rest, must(os.ReadDir(dir)))
	}
}

// Each reader of a view that is computed anew would see other numbers.
func TestSparkComputesASharedViewOnce(t *testing.T) {
	only(t, "spark")
	program := save(t, workspace(t, "testdata"), "p.yaml", `functions: {noise: {returns: double}}
operators:
  l: {op: source, path: left.csv, fields: {k: int, a: long}}
  noisy: {op: map, input: l, select: [k, noise(a) AS x]}
  sums: {op: aggregate, input: noisy, keys: k, aggregates: {x: sum(x)}}
  others: {op: filter, input: sums, where: k > 0}
  both: {op: join, left: sums, right: others, keys: x, select: [left.k]}
  out: {op: sink, input: both, path: /dev/stdout}`)
	const setup = "CREATE TEMPORARY FUNCTION noise(n BIGINT) RETURNS STRING RETURN reflect('java.lang.Math', 'random')"
	sameRows(t, run(t, dagc, onCluster("--no-rewrite", "--setup", setup, program)...), "k\n1\n2\n5\n", false)
}
