//go:build unix

// Command bench times dagc beside Flink's optimizer and DuckDB's, and says which targets are met.
// Run it from the repository's root, through `make bench`.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// bench holds the flags, and a folder for generated programs.
type bench struct {
	seed            uint64
	dagc, duckdb    string
	suite, csv      string
	withFlink       bool
	budget, timeout time.Duration
	dir             string
}

type section struct {
	name string
	run  func(*bench) error
}

var sections = []section{
	{"shapes", (*bench).shapes}, {"declared", (*bench).declared}, {"process", (*bench).process},
	{"scale", (*bench).scale}, {"loading", (*bench).loading}, {"wide", (*bench).wide}, {"bound", (*bench).bound}, {"views", (*bench).views},
	{"sql", (*bench).sqlPlanning}, {"sql-process", (*bench).sqlProcess}, {"bytes", (*bench).shippedBytes},
}

func main() {
	var b bench
	flags := flag.NewFlagSet("bench", flag.ExitOnError) // The default set holds rapid's flags.
	only := flags.String("only", "shapes,declared,process,scale,loading,wide,bound,views", "the `sections` to run; sql, sql-process and bytes need -suite")
	flags.Uint64Var(&b.seed, "seed", 1, "the seed of the generated programs")
	flags.StringVar(&b.dagc, "dagc", "bin/dagc", "the `command` to time")
	flags.StringVar(&b.duckdb, "duckdb", "duckdb", "DuckDB's `command`")
	flags.StringVar(&b.suite, "suite", "", "a `folder` of Parquet tables, with queries/*.sql")
	flags.StringVar(&b.csv, "csv", "", "the `folder` that bench/tpch-data wrote, for the section bytes")
	flags.BoolVar(&b.withFlink, "flink", true, "time Flink too, which needs Java 17")
	flags.DurationVar(&b.budget, "budget", 2*time.Second, "how long each side compiles one program, of which the second half counts")
	flags.DurationVar(&b.timeout, "timeout", 20*time.Second, "when to give up on one compile of Flink's")
	flags.StringVar(&b.dir, "keep", "", "a `folder` in which to keep the generated programs")
	bare := flags.String("parse", "", "only parse a YAML `file`, as the peer of the section loading")
	_ = flags.Parse(os.Args[1:])
	run := func() error { return b.run(strings.Split(*only, ",")) }
	if *bare != "" {
		run = func() error { return parseYAML(*bare) }
	}
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(names []string) (err error) {
	var chosen []section
	for _, name := range names {
		i := slices.IndexFunc(sections, func(s section) bool { return s.name == name })
		if i < 0 {
			return fmt.Errorf("there is no section %q", name)
		}
		chosen = append(chosen, sections[i])
	}
	if b.dir == "" {
		b.dir, err = os.MkdirTemp("", "dagc-bench")
		defer os.RemoveAll(b.dir)
	} else {
		err = os.MkdirAll(b.dir, 0o777)
	}
	if err != nil {
		return err
	}
	fmt.Printf("%s on %s/%s, %d cores, seed %d\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU(), b.seed)
	for _, s := range chosen {
		if err := s.run(b); err != nil {
			return fmt.Errorf("%s: %w", s.name, err)
		}
	}
	return nil
}

// save writes a generated program, and returns its path.
func (b *bench) save(name string, text []byte) (string, error) {
	path := filepath.Join(b.dir, name+".yaml")
	return path, os.WriteFile(path, text, 0o666)
}

func stem(path string) string { return strings.TrimSuffix(filepath.Base(path), filepath.Ext(path)) }
