//go:build unix

package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
)

// leastBytes is what a smaller figure counts as in a mean, so that a few hundred bytes decide nothing.
const leastBytes = 100e3

// shippedBytes runs TPC-H, from our programs and from SQL, and sets the bytes beside those recorded of Trino.
func (b *bench) shippedBytes() error {
	if b.csv == "" || b.suite == "" {
		return errors.New("the section bytes needs TPC-H at scale 1, as -csv and as -suite")
	}
	dir, err := os.MkdirTemp(b.dir, "tpch")
	if err != nil {
		return err
	}
	tables, err := filepath.Abs(b.csv)
	if err = errors.Join(err, os.CopyFS(dir, os.DirFS("testdata/programs/tpch")), os.Symlink(tables, filepath.Join(dir, "data"))); err != nil {
		return err
	}
	heading("MB shipped among 16 tasks. Trino's are those recorded in bench/trino.tsv", "query", "YAML", "SQL", "Trino")
	var trinoOverOurs, yamlOverSQL ratios
	for _, recorded := range rowsOf(trinoTable) {
		name := recorded[0]
		trino, trinoErr := strconv.ParseFloat(recorded[3], 64)
		fromYAML, yamlErr := b.shipped(filepath.Join(dir, name+".yaml"))
		fromSQL, sqlErr := b.shipped(filepath.Join(b.suite, "queries", name+".sql"), "--tables", b.suite)
		if err := errors.Join(trinoErr, yamlErr, sqlErr); err != nil {
			return err
		}
		megabytes := func(bytes float64) string { return fmt.Sprintf("%.1f", bytes/1e6) }
		row(name, megabytes(fromYAML), megabytes(fromSQL), megabytes(trino))
		trinoOverOurs = append(trinoOverOurs, ratio{name, max(trino, leastBytes) / max(fromYAML, leastBytes)})
		yamlOverSQL = append(yamlOverSQL, ratio{name, max(fromYAML, leastBytes) / max(fromSQL, leastBytes)})
	}
	trinoOverOurs.meanAtLeast(2, "Trino with dynamic filters ships twice as much")
	yamlOverSQL.meanAtLeast(1/1.1, "YAML over SQL, which ships at most a tenth more")
	return nil
}

// shipped runs a program, and returns the bytes that its tasks sent each other.
func (b *bench) shipped(program ...string) (float64, error) {
	printed, err := exec.Command(b.dagc, append([]string{"run", "--parallelism", "16", "--analyze", "--json"}, program...)...).Output()
	if err != nil {
		return 0, fmt.Errorf("%s: %w", program[0], err)
	}
	var analysis struct{ Network struct{ Actual float64 } }
	err = json.Unmarshal(printed, &analysis)
	return analysis.Network.Actual, err
}
