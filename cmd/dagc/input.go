package main

import (
	"fmt"
	"io"
	"os"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/output"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/table"
)

// input holds the flags of each command that takes a program.
type input struct {
	parallelism parallelismFlag
	noRewrite   bool
	parameters  parameterFlags
	// guard knows all files that the latest plan was made from, and all that it reads.
	guard func() *output.Guard
}

// addFlags adds --parallelism, --no-rewrite and --param, and completion of file names.
func (in *input) addFlags(cmd *cobra.Command) {
	cmd.Flags().VarP(&in.parallelism, "parallelism", "p", "run `N` tasks of each operator that states no parallelism")
	cmd.Flags().BoolVar(&in.noRewrite, "no-rewrite", false, "keep the operators as they are written")
	cmd.Flags().Var(&in.parameters, "param", "set a parameter, as `NAME=VALUE`, for $NAME in expressions and ${NAME} in paths")
	cmd.ValidArgsFunction = completeFiles
}

// options are the optimizer's options that the flags ask for.
func (in *input) options() []optimizer.Option {
	if in.noRewrite {
		return []optimizer.Option{optimizer.WithoutRewrites()}
	}
	return nil
}

// plan compiles the program in a file, or for "-" on standard input, and prints the warnings.
// The file may also be a saved plan, and the program is then nil.
func (in *input) plan(cmd *cobra.Command, path string, options ...optimizer.Option) (*physical.OptimizedPlan, *plan.Program, error) {
	name, data, err := read(cmd, path)
	if err != nil {
		return nil, nil, err
	}
	if physical.IsSaved(data) {
		if in.parallelism != 0 || in.noRewrite {
			warn(cmd, diag.List{{File: &diag.File{Name: name}, Warning: true, Text: "--parallelism and --no-rewrite do not change a saved plan"}})
		}
		if err := in.parameters.checkSaved(name); err != nil {
			return nil, nil, err
		}
		saved, err := physical.Parse(name, data)
		if err != nil {
			return nil, nil, err
		}
		return saved, nil, in.guardFiles(cmd, path, saved, nil)
	}
	program, err := plan.Parse(name, data, plan.WithParallelism(int(in.parallelism)), plan.WithInspector(table.Inspector{}),
		plan.WithParameters(in.parameters.values))
	if err != nil {
		return nil, nil, err
	}
	warn(cmd, program.Warnings)
	if err := in.parameters.check(cmd, program); err != nil {
		return nil, nil, err
	}
	optimized, err := optimizer.Compile(program, append(in.options(), options...)...)
	if err != nil {
		return nil, nil, err
	}
	return optimized, program, in.guardFiles(cmd, path, optimized, program)
}

// guardFiles sets the guard, and has it check -o. The program is nil for a saved plan.
func (in *input) guardFiles(cmd *cobra.Command, path string, p *physical.OptimizedPlan, program *plan.Program) error {
	in.guard = func() *output.Guard {
		guard := output.NewGuard(p)
		guard.AddFile("the program", path)
		if program != nil {
			guard.AddProgram(program)
		}
		return guard
	}
	return checkOutput(cmd, in.guard)
}

// read reads a program or a saved plan, each up to its own limit.
func read(cmd *cobra.Command, path string) (name string, data []byte, err error) {
	name, r := "stdin", cmd.InOrStdin()
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return "", nil, err
		}
		defer file.Close()
		name, r = path, file
	}
	if data, err = io.ReadAll(io.LimitReader(r, physical.TellingBytes)); err != nil || len(data) < physical.TellingBytes {
		return name, data, err
	}
	limit := plan.MaxFileSize
	if physical.IsSaved(data) {
		limit = physical.MaxFileSize
	}
	data, err = document.ReadRest(name, data, r, limit)
	return name, data, err
}

func warn(cmd *cobra.Command, warnings diag.List) {
	if len(warnings) > 0 {
		cmd.PrintErrln(warnings.Error())
	}
}

// parallelismFlag is zero where it is not given.
type parallelismFlag int

func (p *parallelismFlag) Set(text string) error {
	tasks, err := strconv.Atoi(text)
	if err != nil || tasks < 1 || tasks > plan.MaxParallelism {
		return fmt.Errorf("it must be a whole number from 1 to %d", plan.MaxParallelism)
	}
	*p = parallelismFlag(tasks)
	return nil
}

func (p *parallelismFlag) String() string { return strconv.Itoa(int(*p)) }

func (*parallelismFlag) Type() string { return "int" }
