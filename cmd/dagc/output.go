package main

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/internal/atomicfile"
	"github.com/dagc/dagc/plan/physical"
)

// output is where a command's result goes.
type output struct {
	path string
}

// addFlag adds -o.
func (out *output) addFlag(cmd *cobra.Command) {
	cmd.Flags().StringVarP(&out.path, "output", "o", "", "write to `FILE`, whole or not at all, and not to standard output")
}

// write gives emit standard output, or a file that appears only if emit succeeds. It buffers neither.
func (out *output) write(cmd *cobra.Command, emit func(io.Writer) error) error {
	if out.path == "" || out.path == "-" {
		return emit(cmd.OutOrStdout())
	}
	if err := out.spareInputs(cmd.Flags().Args()); err != nil {
		return err
	}
	file, err := atomicfile.Create(out.path)
	if err != nil {
		return err
	}
	defer file.Discard()
	defer onInterrupt(file.Discard)()
	if err = emit(file); err == nil {
		err = file.Commit()
	}
	if err != nil {
		return fmt.Errorf("%s is not written: %w", out.path, err)
	}
	return nil
}

func (out *output) spareInputs(paths []string) error {
	target, _ := os.Stat(out.path)
	for _, path := range paths {
		if source, err := os.Stat(path); err == nil && source.Mode().IsRegular() && os.SameFile(source, target) {
			return usageErrorf("the output would replace the input %s", path)
		}
	}
	return nil
}

// spareFiles refuses an -o that names an existing file of a plan's sources, sinks or statistics.
func spareFiles(cmd *cobra.Command, p *physical.OptimizedPlan, statsFiles []string) error {
	path, _ := cmd.Flags().GetString("output")
	if target, _ := os.Stat(path); target == nil || !target.Mode().IsRegular() || path == "-" {
		return nil
	}
	if err := engine.Spares(p, path); err != nil {
		return usageErrorf("--output: %v", err)
	}
	return (&output{path}).spareInputs(statsFiles)
}

// onInterrupt cleans up and exits on Ctrl-C or a request to terminate, until stop is called.
func onInterrupt(cleanUp func()) (stop func()) {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	go func() {
		if received, ok := (<-signals).(syscall.Signal); ok {
			cleanUp()
			os.Exit(128 + int(received)) // as shells report a signal
		}
	}()
	return func() {
		signal.Stop(signals)
		close(signals)
	}
}
