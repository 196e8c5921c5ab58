//go:build unix

package main

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/sql"
	"github.com/dagc/dagc/table"
)

// Each side plans a query in so many batches of so many runs. Its fastest batch counts.
const batches, batchRuns = 4, 8

// A suite is a folder of Parquet tables, with queries/*.sql.
type suite struct {
	tables  map[string][]*plan.File
	queries []string
}

func (b *bench) openSuite() (s suite, err error) {
	if s.queries, _ = filepath.Glob(filepath.Join(b.suite, "queries", "*.sql")); b.suite == "" || len(s.queries) == 0 {
		return s, fmt.Errorf("-suite needs a folder of Parquet tables, with queries/*.sql")
	}
	s.tables, err = table.Tables(b.suite)
	delete(s.tables, "queries")
	return s, err
}

// declare returns the statements that give DuckDB each table, as a TABLE or a VIEW.
func (s suite) declare(as string) string {
	var script strings.Builder
	for _, name := range slices.Sorted(maps.Keys(s.tables)) {
		path := strings.ReplaceAll(s.tables[name][0].Path, "'", "''")
		fmt.Fprintf(&script, "CREATE %s \"%s\" AS FROM '%s';\n", as, strings.ReplaceAll(name, `"`, `""`), path)
	}
	return script.String()
}

// database returns a DuckDB file with a suite's tables or views, which it makes unless -keep has it already.
func (b *bench) database(s suite, as string) (string, error) {
	path := filepath.Join(b.dir, filepath.Base(b.suite)+"-"+strings.ToLower(as)+"s.duckdb")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	_, err := b.runDuckDB(path, s.declare(as))
	return path, err
}

func (b *bench) runDuckDB(database, script string) (string, error) {
	command := exec.Command(b.duckdb, "-init", os.DevNull, "-bail", "-csv", "-noheader", database)
	command.Stdin, command.Stderr = strings.NewReader(script), os.Stderr
	out, err := command.Output()
	return string(out), err
}

// catalog returns the path of the suite's statistics, which dagc writes unless -keep has them already.
func (b *bench) catalog() (string, error) {
	path := filepath.Join(b.dir, filepath.Base(b.suite)+".yaml")
	if _, err := os.Stat(path); err == nil {
		return path, nil
	}
	_, _, err := timeProcess(1, b.dagc, "stats", "--tables", b.suite, "-o", path)
	return path, err
}

// sqlPlanning times each query from its text to a verified plan, beside DuckDB's PREPARE. Both know the tables already, and
// their statistics.
func (b *bench) sqlPlanning() error {
	s, err := b.openSuite()
	if err != nil {
		return err
	}
	database, err := b.database(s, "TABLE") // DuckDB binds its own tables faster than Parquet files
	if err != nil {
		return err
	}
	// What the command line takes for any statement is not DuckDB's planning.
	overhead, err := b.timePrepare(database, "SELECT 1")
	if err != nil {
		return err
	}
	var catalog *plan.Catalog
	catalogPath, err := b.catalog()
	if err == nil {
		catalog, err = plan.LoadCatalog(catalogPath)
	}
	if err != nil {
		return err
	}
	heading("From SQL to a verified plan, beside DuckDB's PREPARE", "query", "dagc", "DuckDB", "faster")
	options := sql.Options{Catalog: catalog, Program: []plan.Option{plan.WithParallelism(16)}}
	var all ratios
	for _, path := range s.queries {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		ours, err := timeSQL(text, options)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		theirs, err := b.timePrepare(database, string(text))
		if err != nil {
			return fmt.Errorf("%s: DuckDB: %w", path, err)
		}
		took, faster := timing{took: theirs - overhead}.beside(ours)
		row(stem(path), display.Duration(ours), took, faster)
		all.add(stem(path), theirs-overhead, ours)
	}
	all.meanAtLeast(2, "2x faster as a geometric mean")
	return nil
}

func timeSQL(text []byte, options sql.Options) (time.Duration, error) {
	times := make([]time.Duration, batches)
	for i := range times {
		start := time.Now()
		for range batchRuns {
			program, err := sql.Parse("query.sql", text, options)
			if err == nil {
				_, err = optimizer.Compile(program)
			}
			if err != nil {
				return 0, err
			}
		}
		times[i] = time.Since(start) / batchRuns
	}
	return slices.Min(times), nil
}

func (b *bench) timePrepare(database, query string) (time.Duration, error) {
	const clock = "SELECT epoch_us(now());\n"
	prepare := "PREPARE timed AS " + strings.TrimRight(query, "; \t\r\n") + "\n;\n"
	out, err := b.runDuckDB(database, clock+strings.Repeat(strings.Repeat(prepare, batchRuns)+clock, batches))
	if err != nil {
		return 0, err
	}
	var times []time.Duration
	var last int64
	for line := range strings.FieldsSeq(out) {
		now, err := strconv.ParseInt(line, 10, 64)
		if err != nil {
			return 0, err
		}
		times, last = append(times, time.Duration(now-last)*time.Microsecond/batchRuns), now
	}
	return slices.Min(times), nil
}

// sqlProcess times the whole command on each query, beside DuckDB's on the same files.
func (b *bench) sqlProcess() error {
	const runs = 3
	s, err := b.openSuite()
	if err != nil {
		return err
	}
	database, err := b.database(s, "VIEW")
	if err != nil {
		return err
	}
	catalog, err := b.catalog()
	if err != nil {
		return err
	}
	heading("The whole process: dagc explain, beside DuckDB's EXPLAIN over views of the same files", "query", "catalog", "folder", "DuckDB")
	var withCatalog, withFolder ratios
	for _, path := range s.queries {
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		fromCatalog, _, catalogErr := timeProcess(runs, b.dagc, "explain", path, "--tables", catalog)
		fromFolder, _, folderErr := timeProcess(runs, b.dagc, "explain", path, "--tables", b.suite)
		theirs, _, err := timeProcess(runs, b.duckdb, "-init", os.DevNull, database, "-c", "EXPLAIN "+string(text))
		if err := errors.Join(catalogErr, folderErr, err); err != nil {
			return err
		}
		row(stem(path), display.Duration(fromCatalog), display.Duration(fromFolder), display.Duration(theirs))
		withCatalog.add(stem(path), theirs, fromCatalog)
		withFolder.add(stem(path), theirs, fromFolder)
	}
	withCatalog.meanAtLeast(2, "2x faster from a catalog, as a geometric mean")
	withFolder.meanAtLeast(2, "2x faster from a folder, which is sampled")
	return nil
}

// viewShapes are scripts that grow by one view at a time. In a view's text, %[1]d is the number of the one before.
var viewShapes = []struct{ name, view string }{
	{"filters", "SELECT k, v + 1e0 AS v FROM v%[1]d WHERE k <> %[1]d"},
	{"groups", "SELECT k, max(v) AS v FROM v%[1]d GROUP BY k"},
	{"joins", "SELECT a.k, b.v FROM v%[1]d a JOIN v0 b ON a.k = b.k"},
}

// views times the whole command on long scripts.
func (b *bench) views() error {
	heading("The whole process on a script of views that each read the last: dagc compile", "shape", "1,000", "10,000", "growth")
	if err := os.WriteFile(filepath.Join(b.dir, "rows.csv"), []byte("k,v\n1,0.5\n2,1.5\n"), 0o666); err != nil {
		return err
	}
	var growth ratios
	for _, shape := range viewShapes {
		var times [2]time.Duration
		for i, count := range [...]int{1_000, 10_000} {
			script := []byte("CREATE VIEW v0 AS FROM 'rows.csv';\n")
			for view := range count {
				script = fmt.Appendf(script, "CREATE VIEW v%d AS %s;\n", view+1, fmt.Sprintf(shape.view, view))
			}
			path := filepath.Join(b.dir, fmt.Sprintf("%s-%d.sql", shape.name, count))
			err := os.WriteFile(path, fmt.Appendf(script, "FROM v%d;\n", count), 0o666)
			if err == nil {
				times[i], _, err = timeProcess(3, b.dagc, "compile", path)
			}
			if err != nil {
				return err
			}
		}
		row(shape.name, display.Duration(times[0]), display.Duration(times[1]), display.Times(float64(times[1])/float64(times[0])))
		growth.add(shape.name, times[1], times[0])
	}
	growth.allAtMost(15, "at most 15x the time for 10x the views")
	return nil
}
