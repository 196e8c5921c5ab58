// Command spark times a suite of queries on a Spark cluster as dagc plans them, and as Spark does by default and tuned,
// over a link of several speeds. Run it by way of slow-link, which makes the cluster and the link.
package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"flag"
	"fmt"
	"math"
	"net"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/dagc/dagc/cluster/spark"
	"github.com/dagc/dagc/internal/display"
)

// tasks is the number of executors, each with one core.
const tasks = "2"

type bench struct {
	cluster              *spark.Cluster
	address, dagc, suite string
	queries              []string
}

// A side runs the query in a file, and counts its rows.
type side func(ctx context.Context, path string) (rows int, err error)

func main() {
	b := bench{address: os.Getenv("SPARK_URL")}
	flag.StringVar(&b.dagc, "dagc", "bin/dagc", "the `command` to time")
	flag.StringVar(&b.suite, "suite", "", "a `folder` of Parquet tables, with queries/*.sql")
	only := flag.String("only", "*", "a `glob` of the queries to run")
	rates := flag.String("rates", "none,200mbit", "the link's `speeds` as tc spells them, or none for no limit")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := b.run(ctx, *only, strings.Split(*rates, ","))
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func (b *bench) run(ctx context.Context, only string, rates []string) (err error) {
	if b.queries, _ = filepath.Glob(filepath.Join(b.suite, "queries", only+".sql")); b.suite == "" || b.queries == nil {
		return errors.New("it needs -suite, with queries in it")
	}
	if b.cluster, err = spark.NewCluster(b.address, os.Getenv(spark.TokenVariable)); err != nil {
		return err
	}
	if err := b.declareTables(ctx); err != nil {
		return err
	}
	sides := []side{b.plannedBySpark("USE plain"), b.plannedBySpark(tuning...), b.plannedByDagc}
	for _, path := range b.queries { // warms the JVMs up
		if _, err := b.compare(ctx, sides, path); err != nil {
			return err
		}
	}
	for _, rate := range rates {
		if err := limitLink(rate); err != nil {
			return err
		}
		fmt.Printf("\nLimit: %s\n\n", rate)
		if err := b.table(ctx, sides); err != nil {
			return err
		}
	}
	return nil
}

// tuning is Spark at its best: statistics, cost-based join order, and Bloom filters for data of this size.
var tuning = []string{
	"USE analyzed",
	"SET spark.sql.cbo.enabled=true",
	"SET spark.sql.cbo.planStats.enabled=true",
	"SET spark.sql.cbo.joinReorder.enabled=true",
	"SET spark.sql.cbo.starSchemaDetection=true",
	"SET spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold=10MB",
	"SET spark.sql.optimizer.runtime.bloomFilter.creationSideThreshold=100MB",
}

func (b *bench) declareTables(ctx context.Context) error {
	suite, err := filepath.Abs(b.suite)
	if err != nil {
		return err
	}
	statements := []string{"CREATE DATABASE plain", "CREATE DATABASE analyzed"}
	paths, _ := filepath.Glob(filepath.Join(suite, "*.parquet"))
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".parquet")
		for _, database := range []string{"plain", "analyzed"} {
			statements = append(statements, fmt.Sprintf("CREATE TABLE %s.%s USING parquet LOCATION %q", database, name, path))
		}
		statements = append(statements, "ANALYZE TABLE analyzed."+name+" COMPUTE STATISTICS FOR ALL COLUMNS")
	}
	_, err = b.cluster.Count(ctx, statements, "SELECT 1")
	return err
}

func (b *bench) plannedBySpark(setup ...string) side {
	setup = append(slices.Clip(setup), "SET spark.sql.shuffle.partitions="+tasks, "SET spark.sql.ansi.doubleQuotedIdentifiers=true")
	return func(ctx context.Context, path string) (int, error) {
		query, err := os.ReadFile(path)
		if err != nil {
			return 0, err
		}
		return b.cluster.Count(ctx, setup, string(query))
	}
}

// plannedByDagc runs the command, so its time includes reading statistics and planning.
func (b *bench) plannedByDagc(ctx context.Context, path string) (int, error) {
	out, err := exec.CommandContext(ctx, b.dagc, "run", "--spark", b.address, "-p", tasks, "--tables", b.suite, path).Output()
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		return 0, errors.New(string(failed.Stderr))
	}
	reader := csv.NewReader(bytes.NewReader(bytes.ReplaceAll(out, []byte("\n\n"), []byte("\n\"\"\n")))) // a null on its own is a blank line
	records, unreadable := reader.ReadAll()
	return len(records) - 1, errors.Join(err, unreadable)
}

type result struct {
	time  time.Duration
	bytes float64
	rows  int
}

func (b *bench) compare(ctx context.Context, sides []side, path string) ([]result, error) {
	results := make([]result, len(sides))
	for i, run := range sides {
		before, start := linkBytes(), time.Now()
		rows, err := run(ctx, path)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		results[i] = (result{time.Since(start), linkBytes() - before, rows})
		if rows != results[0].rows {
			return nil, fmt.Errorf("%s has %d rows in one plan, and %d in another", path, results[0].rows, rows)
		}
	}
	return results, nil
}

func (b *bench) table(ctx context.Context, sides []side) error {
	fmt.Println("| query | default | tuned | dagc | bytes, default | tuned | dagc |\n|---|--:|--:|--:|--:|--:|--:|")
	totals, logs := make([]result, len(sides)), make([]float64, len(sides))
	for _, path := range b.queries {
		results, err := b.compare(ctx, sides, path)
		if err != nil {
			return err
		}
		printRow(strings.TrimSuffix(filepath.Base(path), ".sql"), results)
		for i, r := range results {
			totals[i].time += r.time
			totals[i].bytes += r.bytes
			logs[i] += math.Log(r.time.Seconds()) / float64(len(b.queries))
		}
	}
	printRow("all", totals)
	fmt.Printf("\nAs a geometric mean, dagc takes %.2f of default Spark's time, and %.2f of tuned Spark's.\n",
		math.Exp(logs[2]-logs[0]), math.Exp(logs[2]-logs[1]))
	return nil
}

func printRow(name string, results []result) {
	var times, sizes []string
	for _, r := range results {
		times, sizes = append(times, display.Duration(r.time)), append(sizes, display.Bytes(r.bytes))
	}
	fmt.Println("|", strings.Join(slices.Concat([]string{name}, times, sizes), " | "), "|")
}

// linkBytes is all that has crossed the loopback link: shuffles, broadcasts, tasks and results.
func linkBytes() (received float64) {
	devices, _ := os.ReadFile("/proc/self/net/dev")
	_, counters, _ := strings.Cut(string(devices), "lo:")
	_, _ = fmt.Sscan(counters, &received)
	return received
}

func limitLink(rate string) error {
	interfaces, err := net.Interfaces()
	if err != nil || slices.ContainsFunc(interfaces, func(i net.Interface) bool { return i.Flags&(net.FlagUp|net.FlagLoopback) == net.FlagUp }) {
		return errors.New("this would slow the whole machine down; run it by way of bench/spark/slow-link")
	}
	discipline := []string{"tbf", "rate", rate, "burst", "256kb", "latency", "50ms"}
	if rate == "none" {
		discipline = []string{"pfifo", "limit", "100000"}
	}
	if out, err := exec.Command("tc", append([]string{"qdisc", "replace", "dev", "lo", "root"}, discipline...)...).CombinedOutput(); err != nil {
		return fmt.Errorf("tc: %w: %s", err, out)
	}
	return nil
}
