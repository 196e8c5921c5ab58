//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

const flinkRef = "bench/flink-ref/run"

func median(times []time.Duration) time.Duration {
	slices.Sort(times)
	return times[len(times)/2]
}

// timeCompile is the median time of optimizer.Compile, each call on a freshly loaded program.
// As for Flink, the first half of the budget only warms up.
func (b *bench) timeCompile(path string) (time.Duration, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	var times []time.Duration
	for range 2 {
		times = times[:0]
		for end := time.Now().Add(b.budget / 2); len(times) == 0 || time.Now().Before(end); {
			program, err := plan.Parse(path, text)
			if err != nil {
				return 0, err
			}
			start := time.Now()
			if _, err := optimizer.Compile(program); err != nil {
				return 0, err
			}
			times = append(times, time.Since(start))
		}
	}
	return median(times), nil
}

// timing is a time, or why there is none.
type timing struct {
	took    time.Duration
	failure string
}

const timedOut = "timeout"

// timeFlink returns the median times of Flink's warm optimizer, by the programs' names.
func (b *bench) timeFlink(paths []string) (map[string]timing, error) {
	timings := map[string]timing{}
	if !b.withFlink || len(paths) == 0 {
		return timings, nil
	}
	fmt.Fprintf(os.Stderr, "timing Flink on %d programs\n", len(paths))
	seconds := func(d time.Duration) string { return fmt.Sprint(d.Seconds()) }
	command := exec.Command(flinkRef, append([]string{"time", "--budget", seconds(b.budget), "--timeout", seconds(b.timeout)}, paths...)...)
	command.Stderr = os.Stderr
	out, err := command.Output()
	if err != nil {
		return nil, fmt.Errorf("%s: %w (-flink=false leaves Flink out)", flinkRef, err)
	}
	for _, row := range rowsOf(string(out)) {
		switch took, err := milliseconds(row[2]); {
		case err == nil:
			timings[row[0]] = timing{took: took}
		case row[2] == timedOut:
			timings[row[0]] = timing{failure: timedOut}
		default:
			fmt.Fprintf(os.Stderr, "Flink on %s: %s\n", row[0], row[2])
			timings[row[0]] = timing{failure: "fails"}
		}
	}
	return timings, nil
}

// rowsOf splits tab-separated text, less its comments and its header.
func rowsOf(text string) (rows [][]string) {
	for line := range strings.Lines(text) {
		if cells := strings.Split(strings.TrimRight(line, "\r\n"), "\t"); !strings.HasPrefix(line, "#") && len(cells) > 2 {
			rows = append(rows, cells)
		}
	}
	return rows[min(1, len(rows)):]
}

func milliseconds(text string) (time.Duration, error) {
	ms, err := strconv.ParseFloat(text, 64)
	return time.Duration(ms * float64(time.Millisecond)), err
}

// timeProcess returns the median time of so many runs of a command, and its peak resident bytes.
// Its output goes to the null device.
func timeProcess(runs int, name string, args ...string) (took time.Duration, peak float64, err error) {
	times := make([]time.Duration, runs)
	for i := range times {
		var complaints bytes.Buffer
		command := exec.Command(name, args...)
		command.Stderr = &complaints
		start := time.Now()
		if err := command.Run(); err != nil {
			return 0, 0, fmt.Errorf("%s: %w\n%s", command, err, &complaints)
		}
		times[i] = time.Since(start)
		peak = max(peak, float64(command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss))
	}
	if runtime.GOOS != "darwin" {
		peak *= 1024
	}
	return median(times), peak, nil
}
