// Package programs compiles small programs for the tests of the back ends.
package programs

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Joined broadcasts r.csv to l.csv, and writes the folder out.
const Joined = `
operators:
  l: {op: source, path: l.csv, fields: {k: long}}
  r: {op: source, path: r.csv, fields: {k: long}}
  both: {op: join, left: l, right: r, keys: k, hints: {right_ship: broadcast, strategy: hash_build_right}}
  out: {op: sink, input: both, path: out}
`

// Compile saves a program as p.yaml in a new folder, with l.csv, r.csv and some more files.
func Compile(t *testing.T, text string, files map[string]string) (*physical.OptimizedPlan, *plan.Program) {
	t.Helper()
	dir := t.TempDir()
	for _, group := range []map[string]string{{"l.csv": "k\n1\n", "r.csv": "k\n1\n", "p.yaml": text}, files} {
		for name, text := range group {
			path := filepath.Join(dir, name)
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
				t.Fatal(err)
			}
		}
	}
	program, err := plan.Load(filepath.Join(dir, "p.yaml"))
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := optimizer.Compile(program)
	if err != nil {
		t.Fatal(err)
	}
	return compiled, program
}
