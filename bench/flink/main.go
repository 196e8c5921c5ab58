// Command flink runs the TPC-H programs on a Flink cluster, as written and optimized, and prints their bytes and times.
// Run it from the repository's root:
//
//	cluster/flink/with-cluster go run ./bench/flink -data FOLDER_OF_CSV_FILES
package main

import (
	"bytes"
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"strings"

	"github.com/dagc/dagc/cluster"
	"github.com/dagc/dagc/cluster/flink"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

func main() {
	address := flag.String("url", os.Getenv("FLINK_URL"), "the `address` of Flink's REST API")
	data := flag.String("data", "", "the `folder` with lineitem.csv and the other tables")
	only := flag.String("only", "q*", "a `glob` of the programs to run")
	tasks := flag.Int("parallelism", 4, "the number of `tasks` on both sides")
	warm := flag.Bool("warm", true, "warm the JVMs up first, which only the times need")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := compare(ctx, *address, *data, *only, *tasks, *warm)
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

type bench struct {
	cluster *flink.Cluster
	// dir stands in for the programs' folder.
	dir   string
	tasks int
}

type result struct {
	cluster.Status
	rows, differences int
}

func compare(ctx context.Context, address, data, only string, tasks int, warm bool) (err error) {
	b := bench{tasks: tasks}
	programs, _ := filepath.Glob(filepath.Join("testdata", "programs", "tpch", only+".yaml"))
	if data == "" || programs == nil {
		return errors.New("it needs -data, and programs in testdata/programs/tpch")
	}
	if b.cluster, err = flink.NewCluster(address); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "dagc-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	if data, err = filepath.Abs(data); err != nil {
		return err
	}
	if err := os.Symlink(data, filepath.Join(b.dir, "data")); err != nil {
		return err
	}
	if warm {
		if _, err := b.run(ctx, programs[0], true); err != nil {
			return err
		}
	}
	return b.table(ctx, programs)
}

func (b *bench) table(ctx context.Context, programs []string) error {
	fmt.Println("| program | bytes as written | optimized | ratio | time as written | optimized | ratio | differences |")
	fmt.Println("|---|--:|--:|--:|--:|--:|--:|--:|")
	var byteLogs, timeLogs float64
	for _, path := range programs {
		written, err := b.run(ctx, path, false)
		if err != nil {
			return err
		}
		optimized, err := b.run(ctx, path, true)
		if err != nil {
			return err
		}
		if written.rows != optimized.rows {
			return fmt.Errorf("%s has %d rows as written, and %d optimized", path, written.rows, optimized.rows)
		}
		fewer, sooner := float64(written.Bytes)/float64(optimized.Bytes), written.Duration.Seconds()/optimized.Duration.Seconds()
		byteLogs, timeLogs = byteLogs+math.Log(fewer), timeLogs+math.Log(sooner)
		fmt.Printf("| %s | %s | %s | %.2f | %s | %s | %.2f | %d |\n", strings.TrimSuffix(filepath.Base(path), ".yaml"),
			display.Bytes(float64(written.Bytes)), display.Bytes(float64(optimized.Bytes)), fewer,
			display.Duration(written.Duration), display.Duration(optimized.Duration), sooner, optimized.differences)
	}
	count := float64(len(programs))
	fmt.Printf("| geometric mean | | | %.2f | | | %.2f | |\n", math.Exp(byteLogs/count), math.Exp(timeLogs/count))
	return nil
}

// run runs a program with dagc's rewrites and hints, or else with neither, so that Flink plans it in its own way.
func (b *bench) run(ctx context.Context, path string, optimize bool) (r result, err error) {
	program, err := plan.Load(path, plan.WithParallelism(b.tasks))
	if err != nil {
		return r, err
	}
	options := []optimizer.Option{optimizer.WithEngine(plan.Flink)}
	if !optimize {
		options = append(options, optimizer.WithoutRewrites())
	}
	compiled, err := optimizer.Compile(program, options...)
	if err != nil {
		return r, err
	}
	compiled.Dir = b.dir
	out := filepath.Join(b.dir, "out")
	defer os.RemoveAll(out)
	r.Status, err = cluster.Run(ctx, b.cluster, compiled, cluster.Options{Unhinted: !optimize, Warn: func(string) { r.differences++ }})
	if err != nil {
		return r, fmt.Errorf("%s: %w", path, err)
	}
	parts, _ := filepath.Glob(filepath.Join(out, "*", "part-*"))
	for _, part := range parts {
		text, err := os.ReadFile(part)
		if err != nil {
			return r, err
		}
		r.rows += bytes.Count(text, []byte("\n"))
	}
	return r, nil
}
