//go:build linux

// Command engine times `dagc run` beside DuckDB on the TPC-H programs, and checks that both give the same rows.
// Run it from the repository's root.
package main

import (
	"encoding/csv"
	"flag"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dagc/dagc/plan"
)

var (
	data    = flag.String("data", "", "the `folder` of the TPC-H tables as CSV")
	tenth   = flag.String("tenth", "", "a `folder` with a tenth of that data, to measure growth")
	dagc    = flag.String("dagc", "bin/dagc", "the dagc `command`")
	duckdb  = flag.String("duckdb", "duckdb", "the DuckDB `command`")
	policy  = flag.String("policy", "adaptive", "the scheduling `policy`")
	queries = flag.String("queries", "q*", "a `glob` of the queries")
	runs    = flag.Int("runs", 3, "how often to run each; the fastest counts")
)

func main() {
	flag.Parse()
	if *data == "" {
		log.Fatal("-data is needed; bench/tpch-data writes it")
	}
	if err := compare(); err != nil {
		log.Fatal(err)
	}
}

func compare() error {
	programs, _ := filepath.Glob("testdata/programs/tpch/" + *queries + ".yaml")
	var wall, cpu float64
	fmt.Println("| query | dagc s | DuckDB s | ratio | CPU ratio | dagc MiB | growth |\n|---|--:|--:|--:|--:|--:|---|")
	for _, program := range programs {
		ours, theirs, err := race(program, *data)
		if err != nil {
			return fmt.Errorf("%s: %w", program, err)
		}
		growth := ""
		if *tenth != "" {
			small, _, err := race(program, *tenth)
			if err != nil {
				return fmt.Errorf("%s: %w", program, err)
			}
			growth = fmt.Sprintf("%.1fx time, %.1fx CPU, %.1fx memory", ours.wall/small.wall, ours.cpu/small.cpu, ours.memory/small.memory)
		}
		wall, cpu = wall+math.Log(ours.wall/theirs.wall), cpu+math.Log(ours.cpu/theirs.cpu)
		fmt.Printf("| %s | %.2f | %.2f | %.2f | %.2f | %.0f | %s |\n", strings.TrimSuffix(filepath.Base(program), ".yaml"),
			ours.wall, theirs.wall, ours.wall/theirs.wall, ours.cpu/theirs.cpu, ours.memory, growth)
	}
	count := float64(len(programs))
	fmt.Printf("| geometric mean | | | %.2f | %.2f | | |\n", math.Exp(wall/count), math.Exp(cpu/count))
	return nil
}

// usage is in seconds and MiB.
type usage struct{ wall, cpu, memory float64 }

// race runs a program on both engines in turn.
func race(path, tables string) (ours, theirs usage, err error) {
	dir, err := os.MkdirTemp("", "dagc-bench")
	if err != nil {
		return ours, theirs, err
	}
	defer os.RemoveAll(dir)
	copied, answer := filepath.Join(dir, "query.yaml"), filepath.Join(dir, "answer.csv")
	for link, target := range map[string]string{copied: path, filepath.Join(dir, "data"): tables} {
		target, _ = filepath.Abs(target)
		if err := os.Symlink(target, link); err != nil {
			return ours, theirs, err
		}
	}
	program, err := plan.Load(copied)
	for run := 0; run < *runs && err == nil; run++ {
		if err = ours.measure(*dagc, "run", copied, "--policy", *policy); err == nil {
			err = theirs.measure(*duckdb, "-c", fmt.Sprintf("COPY (%s) TO '%s'", sqlOf(program), answer))
		}
	}
	if err != nil {
		return ours, theirs, err
	}
	return ours, theirs, sameRows(filepath.Join(dir, program.Nodes[len(program.Nodes)-1].File.Path), answer)
}

// measure keeps the least times and the most memory.
func (u *usage) measure(command string, args ...string) error {
	cmd, start := exec.Command(command, args...), time.Now()
	if output, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	wall, cpu := time.Since(start).Seconds(), (cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()).Seconds()
	if u.wall > 0 {
		wall, cpu = min(wall, u.wall), min(cpu, u.cpu)
	}
	*u = usage{wall, cpu, max(u.memory, float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024)}
	return nil
}

// sameRows compares two files as multisets of rows, with numbers equal to nine digits.
func sameRows(paths ...string) error {
	var tables [2][][]string
	for i, path := range paths {
		text, err := os.ReadFile(path)
		if err == nil {
			// DuckDB writes a lone null as a blank line, which the reader would skip.
			tables[i], err = csv.NewReader(strings.NewReader(strings.ReplaceAll(string(text), "\n\n", "\n\"\"\n"))).ReadAll()
		}
		if err != nil {
			return err
		}
		slices.SortFunc(tables[i], slices.Compare)
	}
	alike := func(a, b string) bool {
		x, _ := strconv.ParseFloat(a, 64)
		y, _ := strconv.ParseFloat(b, 64)
		return a == b || math.Abs(x-y) < 1e-9*math.Abs(y)
	}
	if !slices.EqualFunc(tables[0], tables[1], func(a, b []string) bool { return slices.EqualFunc(a, b, alike) }) {
		return fmt.Errorf("the rows differ: dagc has %d and DuckDB %d", len(tables[0])-1, len(tables[1])-1)
	}
	return nil
}
