package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dagc/dagc/cluster/flink"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan/physical"
)

// runOnFlink is `dagc run --flink`. An interrupt cancels the job.
func runOnFlink(cmd *cobra.Command, address string, optimized *physical.OptimizedPlan) error {
	cluster, err := flink.NewCluster(address)
	if err != nil {
		return usageErrorf("--flink: %v", err)
	}
	endsItself.Store(true)
	terminal, announced := display.Terminal(cmd.ErrOrStderr()), false
	status, err := cluster.Run(cmd.Context(), optimized, flink.Options{
		Differs: func(difference string) { cmd.PrintErrln("Flink's plan differs:", display.Safe(difference)) },
		Progress: func(s flink.Status) {
			if !announced {
				cmd.PrintErrln("Flink job", display.Safe(s.Job))
			}
			announced = true
			if terminal {
				cmd.PrintErrf("%s%s  %d of %d tasks done  %s", display.ClearLine, display.Safe(s.State), s.Finished, s.Tasks, display.Duration(s.Duration))
			}
		},
	})
	if terminal {
		cmd.PrintErr(display.ClearLine)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s shipped %s in %s on Flink\n",
		display.Safe(optimized.Name), display.Bytes(float64(status.Bytes)), display.Duration(status.Duration))
	return err
}
