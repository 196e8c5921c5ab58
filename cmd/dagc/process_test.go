//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"
)

// copying makes a folder with a program that sends more rows than a pipe holds to some sinks.
func copying(t *testing.T, sinks ...string) (dir string) {
	t.Helper()
	dir = t.TempDir()
	rows, program := []byte("k,v\n"), "operators:\n  in: {op: source, path: in.csv}\n  spread: {op: partition, input: in, keys: v}\n"
	for i := range 30_000 {
		rows = fmt.Appendf(rows, "%d,%d\n", i%400, i)
	}
	for i, sink := range sinks {
		program += fmt.Sprintf("  out%d: {op: sink, input: spread, path: %s}\n", i, sink)
	}
	for name, text := range map[string][]byte{"in.csv": rows, "p.yaml": []byte(program)} {
		if err := os.WriteFile(filepath.Join(dir, name), text, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	said, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v\n%s", script, err, said)
	}
	return strings.Join(strings.Fields(string(said)), " ")
}

func TestDescriptorsAreWrittenThrough(t *testing.T) {
	paths := []string{"/dev/stdout", "/dev/fd/1", "/dev/fd/3", "link"}
	if _, err := os.Stat("/proc/self/fd"); err == nil {
		paths = append(paths, "/proc/self/fd/3")
	}
	for _, path := range paths {
		dir := copying(t, path)
		got := shell(t, dir, `ln -s /dev/stdout link; printf 'k,v\n1,2\n' >in.csv
			{ echo before; dagc run p.yaml 2>/dev/null; echo after; } >log 3>&1
			dagc stats in.csv -o `+path+` >>log 3>&1; head -4 log; grep -c rows: log`)
		if got != "before k,v 1,2 after 1" {
			t.Errorf("%s: got %q", path, got)
		}
	}
}

func TestDescriptorsAreGuarded(t *testing.T) {
	for script, want := range map[string]string{
		"dagc run p.yaml 2>&1 >>in.csv":         `which source "in" reads`,
		"dagc run p.yaml 2>&1 >>out.csv":        "both write",
		"dagc compile - -o p.yaml <p.yaml":      "holds the program",
		"dagc compile p.yaml -o /dev/fd/4 4>&-": "no such descriptor",
	} {
		if got := shell(t, copying(t, "/dev/stdout", "out.csv"), script+" || true"); !strings.Contains(got, want) {
			t.Errorf("%s: got %q", script, got)
		}
	}
}

func TestClosedPipeEndsTheRun(t *testing.T) {
	const script = `{ dagc run p.yaml 2>said || echo $? >code; } | head -1; cat code said; ls -A`
	if got := shell(t, copying(t, "/dev/stdout"), script); got != "k,v 141 code in.csv p.yaml said" {
		t.Errorf("got %q", got)
	}
	if got := shell(t, copying(t, "/dev/stdout", "new/a.csv"), script); !strings.HasSuffix(got, "no sink's file was written code in.csv p.yaml said") {
		t.Errorf("got %q", got)
	}
}

func TestFewDescriptorsSuffice(t *testing.T) {
	dir := copying(t, "one.csv", "parts, partition_by: k")
	got := shell(t, dir, "ulimit -n 64; dagc run p.yaml -p 2000 2>/dev/null; wc -l <one.csv; ls parts | wc -l; cat parts/*/* | wc -l")
	if got != "30001 400 30400" {
		t.Errorf("got %q", got)
	}
}

func TestFirstSignalEndsABlockedRun(t *testing.T) {
	for sent, blocked := range map[syscall.Signal]string{syscall.SIGINT: "/dev/stdout", syscall.SIGTERM: "fifo", syscall.SIGHUP: "/dev/fd/1"} {
		dir := copying(t, blocked, "new/a.csv", "parts, partition_by: k")
		unread, pipe, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		defer unread.Close()
		defer pipe.Close()
		shell(t, dir, "mkfifo fifo")
		var said bytes.Buffer
		cmd := exec.CommandContext(t.Context(), "dagc", "run", "p.yaml")
		cmd.Dir, cmd.Stdout, cmd.Stderr = dir, pipe, &said
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		if blocked == "fifo" {
			shell(t, dir, "for i in $(seq 3000); do test -d parts && break; sleep 0.01; done")
		} else if _, err := unread.Read(make([]byte, 1)); err != nil {
			t.Fatal(err)
		}
		if sent == syscall.SIGHUP && signal.Ignored(sent) { // the tests run under nohup
			sent = syscall.SIGTERM
		}
		_ = cmd.Process.Signal(sent)
		timeout := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() })
		_ = cmd.Wait()
		timeout.Stop()
		if code, left := cmd.ProcessState.ExitCode(), shell(t, dir, "ls -A"); code != 128+int(sent) || left != "fifo in.csv p.yaml" {
			t.Errorf("%v: the code is %d, with %s left, after %q", sent, code, left, &said)
		}
	}
}
