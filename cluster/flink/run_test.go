package flink

import (
	"archive/zip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

const joined = `
operators:
  l: {op: source, path: l.csv, fields: {k: long}}
  r: {op: source, path: r.csv, fields: {k: long}}
  both: {op: join, left: l, right: r, keys: k, hints: {right_ship: broadcast, strategy: hash_build_right}}
  out: {op: sink, input: both, path: out}
`

func compile(t *testing.T, program string, files map[string]string) *physical.OptimizedPlan {
	t.Helper()
	dir := t.TempDir()
	for _, group := range []map[string]string{{"l.csv": "k\n1\n", "r.csv": "k\n1\n", "p.yaml": program}, files} {
		for name, text := range group {
			path := filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
	}
	loaded, err := plan.Load(filepath.Join(dir, "p.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := optimizer.Compile(loaded)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}

// mock answers as a JobManager does. Its job writes one part file, and ends in a given state.
type mock struct {
	state, join string
	refuse      bool
	// before runs ahead of each answer.
	before func(call string)
	calls  []string
}

const trace = "java.lang.Outer: wrapped\n\tat a.B\nCaused by: java.lang.Inner: the cause\n\tat c.D\n\t... 3 more"

func (m *mock) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	call := r.Method + " " + r.URL.RequestURI()
	if m.calls = append(m.calls, call); m.before != nil {
		m.before(call)
	}
	switch call {
	case "POST /jars/upload":
		file, header, _ := r.FormFile("jarfile")
		if jar, err := zip.NewReader(file, header.Size); err == nil && jar.File[1].Name == "Runner.class" {
			fmt.Fprint(w, `{"filename": "/upload/7_dagc.jar"}`)
		}
	case "POST /jars/7_dagc.jar/plan":
		if m.refuse {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"errors": [%q]}`, trace)
			return
		}
		fmt.Fprintf(w, `{"plan": {"nodes": [{"description": %q}]}}`,
			"[3]:HashJoin(joinType=[InnerJoin], where=[(k = k0)], select=[k], "+m.join+")<br/>+- Sink: Filesystem")
	case "POST /jars/7_dagc.jar/run":
		var body struct{ ProgramArgsList []string }
		_ = json.NewDecoder(r.Body).Decode(&body)
		staging := regexp.MustCompile(`file://([^']*\.tmp)'`).FindStringSubmatch(strings.Join(body.ProgramArgsList, ""))[1]
		_ = os.MkdirAll(filepath.Join(staging, ".staging_1"), 0o777)
		_ = os.WriteFile(filepath.Join(staging, "part-new-task-0-file-0"), nil, 0o666)
		fmt.Fprint(w, `{"jobid": "9"}`)
	case "PATCH /jobs/9?mode=cancel":
		m.state = "CANCELED"
	case "GET /jobs/9":
		const vertex = `{"parallelism": 2, "tasks": {"FINISHED": 2}, "metrics": {"read-bytes": 21}}`
		fmt.Fprintf(w, `{"state": %q, "duration": 5, "vertices": [%s, %[2]s]}`, m.state, vertex)
	case "GET /jobs/9/exceptions":
		fmt.Fprintf(w, `{"exceptionHistory": {"entries": [{"stacktrace": %q}]}}`, trace)
	}
}

func (m *mock) run(ctx context.Context, p *physical.OptimizedPlan) (status Status, differences []string, err error) {
	server := httptest.NewServer(m)
	defer server.Close()
	cluster, _ := NewCluster(server.URL)
	status, err = cluster.Run(ctx, p, Options{Differs: func(text string) { differences = append(differences, text) }})
	return status, differences, err
}

var earlier = map[string]string{"out/part-old-task-0-file-0": "", "out/" + markerName: "sink \"out\" of \"p\"\n"}

// leaves checks that the sink's folder has one part file, and that nothing else is left here or on the cluster.
func (m *mock) leaves(t *testing.T, p *physical.OptimizedPlan, part string) {
	t.Helper()
	got, _ := filepath.Glob(filepath.Join(p.Dir, "out", "*"))
	if temporary, _ := filepath.Glob(filepath.Join(p.Dir, ".*")); len(got) != 2 || !strings.Contains(got[1], part) || temporary != nil {
		t.Errorf("left %v and %v", got, temporary)
	}
	if !slices.Contains(m.calls, "DELETE /jars/7_dagc.jar") {
		t.Errorf("the jar is left after %q", m.calls)
	}
}

func TestRunReplacesItsOwnOutput(t *testing.T) {
	p, m := compile(t, joined, earlier), &mock{state: "FINISHED", join: "isBroadcast=[true], build=[right]"}
	status, differences, err := m.run(t.Context(), p)
	if err != nil || differences != nil || status.Bytes != 42 || status.Finished != 4 {
		t.Errorf("got %+v, %q, %v", status, differences, err)
	}
	m.leaves(t, p, "part-new")
}

func TestDroppedHintIsReported(t *testing.T) {
	_, differences, _ := (&mock{state: "FINISHED", join: "build=[left]"}).run(t.Context(), compile(t, joined, nil))
	want := `join "both" is a hash join of shuffled sides that stores the left, not a hash join that broadcasts its right side`
	if !slices.Equal(differences, []string{want}) {
		t.Errorf("got %q", differences)
	}
}

func TestFailureGivesItsRootCause(t *testing.T) {
	for _, m := range []*mock{{state: "FAILED"}, {refuse: true}} {
		p := compile(t, joined, earlier)
		if _, _, err := m.run(t.Context(), p); err == nil || !strings.HasSuffix(err.Error(), ": java.lang.Inner: the cause") {
			t.Errorf("got %v", err)
		}
		m.leaves(t, p, "part-old")
	}
}

func TestInterruptLeavesNothingRunning(t *testing.T) {
	for _, during := range []string{"upload", "/run", "GET /jobs/9"} {
		ctx, interrupt := context.WithCancel(t.Context())
		p, m := compile(t, joined, earlier), &mock{state: "RUNNING", before: func(call string) {
			if strings.HasSuffix(call, during) {
				interrupt()
			}
		}}
		_, _, err := m.run(ctx, p)
		if started := slices.Contains(m.calls, "POST /jars/7_dagc.jar/run"); !errors.Is(err, context.Canceled) || started != (m.state == "CANCELED") {
			t.Errorf("during %s: got %v after %q", during, err, m.calls)
		}
		m.leaves(t, p, "part-old")
		interrupt()
	}
}

func TestRefusalsComeBeforeAnyRequest(t *testing.T) {
	with := func(old, replacement string) string { return strings.Replace(joined, old, replacement, 1) }
	for _, c := range []struct {
		program string
		files   map[string]string
		want    string
	}{
		{with("keys: k,", "keys: k, fn: Merge,"), nil, `join "both" cannot run on Flink: it calls the function "Merge"`},
		{with("keys: k,", "keys: k, select: {s: CAST(k / 3 AS VARCHAR)},"), nil, "cannot run on Flink: Flink has no equal of a cast from double to string"},
		{with("l.csv,", "l.csv, skip_rows: 1,"), map[string]string{"l.csv": "title\nk\n"}, "has lines above its header"},
		{with("l.csv", "_l.csv"), map[string]string{"_l.csv": "k\n"}, "Flink would skip it"},
		{with("l.csv", "gone.csv"), nil, "its files must be at the same path here and on the cluster"},
		{joined, map[string]string{"l.csv": "k\n1\n\n"}, "has a blank line at its start or end"},
		{strings.ReplaceAll(joined, "long", "string"), map[string]string{"l.csv": "k,v\nk,w\nk,v\n"}, "has a row that reads as its header"},
		{joined, map[string]string{"out": "mine"}, "is a file, and Flink writes a folder there"},
		{joined, map[string]string{"out/notes.txt": "", "out/" + markerName: earlier["out/"+markerName]}, "holds notes.txt, which is not this sink's output"},
		{joined, map[string]string{"out/part-other-task-0-file-0": ""}, "which is not this sink's output"},
		{joined, map[string]string{"out/" + markerName: `sink "x" of "y"`}, `holds the output of sink "x" of "y"`},
		{with("l.csv", "out/part-old-task-0-file-0"), map[string]string{"out/part-old-task-0-file-0": "k\n", "out/" + markerName: earlier["out/"+markerName]}, `which source "l" reads`},
		{joined + "  inner: {op: sink, input: l, path: out/inner}", nil, "its folder overlaps"},
		{with("path: out", "path: s3://bucket/out"), nil, "cannot be checked from here"},
	} {
		m := &mock{}
		if _, _, err := m.run(t.Context(), compile(t, c.program, c.files)); err == nil || !strings.Contains(err.Error(), c.want) || m.calls != nil {
			t.Errorf("want %q, got %v after %q", c.want, err, m.calls)
		}
	}
}

func TestUsersTextStaysText(t *testing.T) {
	for got, want := range map[string]string{
		quote("it's; --"):            `'it''s; --'`,
		quote("a\n\\'"):              `U&'a\000A\005C'''`,
		identifier("a`; b$.c"):       "`a$60$3B$20b$24.c`",
		fill("$1 + $2", "'$2'", "x"): "'$2' + x",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}
