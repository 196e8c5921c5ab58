//go:build unix

// Command files times dagc's readers and writers beside DuckDB's. Both run the same SQL on a generated log of
// requests, and must print or write the same rows. Run it from the repository's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

var (
	data      = flag.String("data", "", "a `folder` in which to keep the generated files")
	megabytes = flag.Int("megabytes", 1000, "the size of the log as CSV")
	dagc      = flag.String("dagc", "bin/dagc", "the dagc `command`")
	duckdb    = flag.String("duckdb", "duckdb", "the DuckDB `command`")
	only      = flag.String("only", "", "a `regexp` of the cases to run")
	runs      = flag.Int("runs", 3, "how often to run each; the fastest counts")
)

// requests has some 100 bytes of CSV for each row.
const requests = `SELECT i AS id, DATE '2027-01-01' + (i * 30 // %[1]d)::INT AS day,
	TIMESTAMP '2027-01-01' + to_seconds(i * 2592000 // %[1]d) AS "at", (hash(i, 1) %% 1000000)::BIGINT AS visitor,
	['NO', 'JP', 'PE', 'US', 'DE', 'IN'][1 + (hash(i, 2) %% 6)::INT] AS country, [200, 200, 200, 304, 404, 500][1 + (hash(i, 3) %% 6)::INT] AS status,
	(hash(i, 4) %% 100000) / 100 AS millis, '/catalog/' || hash(i, 5) %% 1000 || '/item?session=' || substr(md5(i::VARCHAR), 1, 16) AS url
	FROM range(%[1]d) AS t(i)`

// summary reads every column.
const summary = `SELECT count(*) AS n, sum(id) AS ids, max(day) AS day, max("at") AS latest, sum(visitor) AS visitors, max(country) AS country,
	sum(status) AS statuses, max(millis) AS millis, max(url) AS url FROM '%s'`

// A layout is a way to keep the log in files.
type layout struct {
	name, path string
	// options are those of COPY, and glob finds the files under a path that is a folder.
	options, glob string
}

var layouts = []layout{
	{name: "CSV", path: "log.csv"},
	{name: "CSV, gzip", path: "log.csv.gz"},
	{name: "CSV, zstd", path: "log.csv.zst"},
	{name: "JSON lines", path: "log.jsonl"},
	{name: "JSON lines, gzip", path: "log.jsonl.gz"},
	{name: "Parquet", path: "log.parquet"},
	{name: "Parquet, 30 partitions", path: "days", options: "(FORMAT parquet, PARTITION_BY day)", glob: "/*/*.parquet"},
	{name: "CSV, 180 partitions", path: "countries", options: "(FORMAT csv, PARTITION_BY (day, country))", glob: "/*/*/*.csv"},
}

func main() {
	flag.Parse()
	if *data == "" {
		log.Fatal("-data is needed")
	}
	if err := compare(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	chosen, err := regexp.Compile(*only)
	if err != nil {
		return err
	}
	fmt.Println("| case | dagc s | DuckDB s | ratio | bytes written, ratio |\n|---|--:|--:|--:|--:|")
	for _, race := range []struct {
		verb string
		run  func(layout) (string, error)
	}{{"read", raceReading}, {"write", raceWriting}} {
		for _, l := range layouts {
			name := race.verb + " " + l.name
			if !chosen.MatchString(name) {
				continue
			}
			cells, err := race.run(l)
			if err != nil {
				return fmt.Errorf("%s: %w", name, err)
			}
			fmt.Printf("| %s | %s |\n", name, cells)
		}
	}
	return nil
}

// input returns the files of a layout, which DuckDB writes unless they are there.
func input(l layout) (string, error) {
	path := filepath.Join(*data, fmt.Sprint(*megabytes), l.path)
	if _, err := os.Stat(path); err == nil {
		return path + l.glob, nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	_, err := onDuckDB(fmt.Sprintf("COPY (%s) TO '%s' %s", fmt.Sprintf(requests, *megabytes*10_000), path, l.options))
	return path + l.glob, err
}

func raceReading(l layout) (string, error) {
	files, err := input(l)
	if err != nil {
		return "", err
	}
	query := fmt.Sprintf(summary, files)
	ours, ourTime, ourErr := fastest(onDagc, query, "")
	theirs, theirTime, theirErr := fastest(onDuckDB, query, "")
	return times(ourTime, theirTime) + " |", errors.Join(ourErr, theirErr, same(ours, theirs))
}

// raceWriting copies the Parquet file, which both read quickest.
func raceWriting(l layout) (string, error) {
	from, err := input(layout{path: "log.parquet"})
	if err != nil {
		return "", err
	}
	to := filepath.Join(*data, "written", l.path)
	defer os.RemoveAll(filepath.Dir(to))
	var (
		seconds, sizes [2]float64
		rows           [2]string
	)
	for i, engine := range [...]func(string) (string, error){onDagc, onDuckDB} {
		if _, seconds[i], err = fastest(engine, fmt.Sprintf("COPY (FROM '%s') TO '%s' %s", from, to, l.options), to); err != nil {
			return "", err
		}
		if rows[i], err = onDuckDB(fmt.Sprintf(summary, to+l.glob)); err != nil {
			return "", err
		}
		sizes[i] = sizeOf(to)
	}
	return fmt.Sprintf("%s | %.2f", times(seconds[0], seconds[1]), sizes[0]/sizes[1]), same(rows[0], rows[1])
}

// fastest runs a statement several times. It first removes what that writes, if anything.
func fastest(engine func(string) (string, error), statement, writes string) (printed string, seconds float64, err error) {
	for run := range *runs {
		if writes != "" {
			if err := errors.Join(os.RemoveAll(writes), os.MkdirAll(filepath.Dir(writes), 0o777)); err != nil {
				return "", 0, err
			}
		}
		start := time.Now()
		if printed, err = engine(statement); err != nil {
			return "", 0, err
		}
		if took := time.Since(start).Seconds(); run == 0 || took < seconds {
			seconds = took
		}
	}
	return printed, seconds, nil
}

func onDagc(statement string) (string, error)   { return output(*dagc, "run", "-c", statement) }
func onDuckDB(statement string) (string, error) { return output(*duckdb, "-csv", "-c", statement) }

func output(name string, args ...string) (string, error) {
	var complaints strings.Builder
	command := exec.Command(name, args...)
	command.Stderr = &complaints
	printed, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", name, err, &complaints)
	}
	return string(printed), nil
}

func sizeOf(path string) (bytes float64) {
	_ = filepath.Walk(path, func(_ string, info fs.FileInfo, err error) error {
		if err == nil && !info.IsDir() {
			bytes += float64(info.Size())
		}
		return err
	})
	return bytes
}

func times(ours, theirs float64) string {
	return fmt.Sprintf("%.2f | %.2f | %.2f", ours, theirs, ours/theirs)
}

func same(ours, theirs string) error {
	if ours != theirs {
		return fmt.Errorf("dagc has\n%sand DuckDB has\n%s", ours, theirs)
	}
	return nil
}
