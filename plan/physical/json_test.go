package physical_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

type fataler interface {
	Helper()
	Fatalf(format string, args ...any)
}

func save(t fataler, p *physical.OptimizedPlan) []byte {
	t.Helper()
	var out bytes.Buffer
	if err := p.WriteJSON(&out); err != nil {
		t.Fatalf("%v", err)
	}
	return out.Bytes()
}

func savedProgram(t testing.TB, path string) []byte {
	t.Helper()
	program, err := plan.Load(path)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := optimizer.Compile(program)
	if err != nil {
		t.Fatal(err)
	}
	return save(t, compiled)
}

func checkRoundTrip(t fataler, saved []byte) {
	t.Helper()
	read, err := physical.Parse("plan.json", saved)
	if err != nil {
		t.Fatalf("%v", err)
	}
	if again := save(t, read); !bytes.Equal(saved, again) {
		t.Fatalf("saved:\n%s\nread and saved again:\n%s", saved, again)
	}
}

func TestProgramsRoundTrip(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/programs/*/*.yaml")
	for _, path := range paths {
		if !strings.Contains(path, "invalid_") {
			t.Run(filepath.Base(path), func(t *testing.T) { checkRoundTrip(t, savedProgram(t, path)) })
		}
	}
}

func TestRandomPlansRoundTrip(t *testing.T) {
	random.Check(t, 300, func(t *rapid.T) {
		checkRoundTrip(t, save(t, random.Plan(t, random.Options{Steps: 12, Reads: rapid.Bool().Draw(t, "reads")})))
	})
}

var programs = flag.Uint64("programs", 300, "how many random declared programs to save and read")

func TestRandomDeclaredPlansRoundTrip(t *testing.T) {
	for seed := range *programs {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			text := differential.Draw(seed)["program.yaml"]
			program, err := plan.Parse("program.yaml", []byte(text))
			if err != nil {
				t.Skip(err) // rarely, a drawn loop does not read its head
			}
			for _, options := range [][]optimizer.Option{nil, {optimizer.WithoutRewrites()}} {
				compiled, err := optimizer.Compile(program, options...)
				if _, conflict := errors.AsType[*optimizer.Conflict](err); conflict {
					t.Skip(err)
				}
				if err != nil {
					t.Fatalf("%v\n%s", err, text)
				}
				checkRoundTrip(t, save(t, compiled))
			}
		})
	}
}

// These files are never renewed: what a release has saved must open in every later one.
func TestEarlierPlansOpen(t *testing.T) {
	paths, _ := filepath.Glob("../../testdata/saved/format*/*.json")
	if len(paths) == 0 {
		t.Fatal("no saved plans")
	}
	for _, path := range paths {
		if _, err := physical.Read(path); err != nil {
			t.Error(err)
		}
	}
}
