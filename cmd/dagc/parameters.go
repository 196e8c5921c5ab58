package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
)

// parameterFlags collects each --param.
type parameterFlags struct {
	values map[string]string
	// shared says that the values serve two inputs, of which one may not take them.
	shared bool
}

func (p *parameterFlags) Set(text string) error {
	name, value, found := strings.Cut(text, "=")
	if !found || name == "" {
		return errors.New("it must be NAME=VALUE")
	}
	if _, repeated := p.values[name]; repeated {
		return fmt.Errorf("%q already has a value", name)
	}
	if p.values == nil {
		p.values = map[string]string{}
	}
	p.values[name] = value
	return nil
}

func (*parameterFlags) String() string { return "" }

// GetSlice spells the values as they were given.
func (p *parameterFlags) GetSlice() (given []string) {
	for _, name := range slices.Sorted(maps.Keys(p.values)) {
		given = append(given, name+"="+p.values[name])
	}
	return given
}

func (*parameterFlags) Type() string { return "parameter" }

// check reports the parameters that a program does not know. That is an error where it takes a default,
// since a misspelt name would then run the job on other data than was meant.
func (p *parameterFlags) check(cmd *cobra.Command, program *plan.Program) error {
	takesDefault := slices.ContainsFunc(program.Parameters, func(name string) bool {
		_, given := p.values[name]
		return !given
	})
	var unknown diag.List
	for _, name := range slices.Sorted(maps.Keys(p.values)) {
		if !slices.Contains(program.Parameters, name) {
			unknown = append(unknown, diag.Message{
				File: program.File, Warning: p.shared || !takesDefault,
				Text: fmt.Sprintf("the program has no parameter %q", name), Fix: diag.SuggestOrList(name, program.Parameters),
			})
		}
	}
	if len(unknown) > 0 && !unknown[0].Warning {
		return unknown
	}
	warn(cmd, unknown)
	return nil
}

// checkSaved refuses to use a saved plan with values that it would ignore.
func (p *parameterFlags) checkSaved(name string) error {
	if len(p.values) == 0 || p.shared {
		return nil
	}
	return usageErrorf("%s is a saved plan, which keeps the parameters that it was compiled with; give --param with the program", name)
}
