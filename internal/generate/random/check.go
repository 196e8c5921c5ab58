package random

import (
	"flag"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Check tries a property so many times, from a fixed seed, so that a test is quick and gives the same
// result each time. The flags -rapid.checks and -rapid.seed (0 for any) search further.
// Tests that call it must not run in parallel.
func Check(t *testing.T, checks int, property func(*rapid.T)) {
	t.Helper()
	given := map[string]bool{}
	flag.Visit(func(f *flag.Flag) { given[f.Name] = true })
	for name, value := range map[string]string{"rapid.checks": strconv.Itoa(checks), "rapid.seed": "1", "rapid.nofailfile": "true"} {
		if !given[name] {
			if err := flag.Lookup(name).Value.Set(value); err != nil {
				t.Fatal(err)
			}
		}
	}
	rapid.Check(t, property)
}

// Load parses a drawn program's text, which must be valid.
func Load(t rapid.TB, text []byte) *plan.Program {
	t.Helper()
	program, err := plan.Parse("random.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	if len(program.Warnings) > 0 {
		t.Fatal(program.Warnings)
	}
	return program
}

// Plan draws a program and compiles it, half the time with perturbed costs.
func Plan(t *rapid.T, options Options) *physical.OptimizedPlan {
	t.Helper()
	program := Load(t, Programs(options).Draw(t, "program").YAML())
	var perturbed []optimizer.Option
	if rapid.Bool().Draw(t, "perturbed") {
		perturbed = append(perturbed, optimizer.WithPerturbedCosts(rapid.Uint64().Draw(t, "seed")))
	}
	compiled, err := optimizer.Compile(program, perturbed...)
	if err != nil {
		t.Fatal(err)
	}
	return compiled
}
