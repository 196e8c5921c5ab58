package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "renew the golden files")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"dagc": main})
}

// TestScripts runs each testdata/scripts/*.txtar. Beyond testscript's own commands, a script has:
//
//	$REPO, $PROGRAMS        the repository, and testdata/programs in it
//	exits CODE dagc ARGS    runs a command that must end with that code
//	golden FILE NAME        compares a file, stdout or stderr with testdata/golden/NAME
//
// The flag -update renews what `golden` compares with, and what `cmp` compares with inside a script.
func TestScripts(t *testing.T) {
	repo, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(repo, "testdata", "scripts"),
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("REPO", repo)
			env.Setenv("PROGRAMS", filepath.Join(repo, "testdata", "programs"))
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits, "golden": golden},
	})
}

func exits(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: exits CODE COMMAND ARGS...")
	}
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func golden(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) != 2 {
		ts.Fatalf("usage: golden FILE NAME")
	}
	got, path := []byte(ts.ReadFile(args[0])), filepath.Join(ts.Getenv("REPO"), "testdata", "golden", args[1])
	if *update {
		ts.Check(os.MkdirAll(filepath.Dir(path), 0o777))
		ts.Check(os.WriteFile(path, got, 0o666))
	}
	want, err := os.ReadFile(path)
	ts.Check(err)
	if difference := diff.Diff(args[1], want, args[0], got); difference != nil {
		ts.Fatalf("%s", difference)
	}
}
