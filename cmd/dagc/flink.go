package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/dagc/dagc/cluster/flink"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan/physical"
)

// runOnFlink is `dagc run --flink`. The job is cancelled when ctx ends.
func runOnFlink(ctx context.Context, cmd *cobra.Command, address string, optimized *physical.OptimizedPlan) error {
	cluster, err := flink.NewCluster(address)
	if err != nil {
		return usageErrorf("--flink: %v", err)
	}
	const clearLine = "\r\x1b[K"
	terminal, announced := display.Terminal(cmd.ErrOrStderr()), false
	status, err := cluster.Run(ctx, optimized, flink.Options{
		Differs: func(difference string) { cmd.PrintErrln("Flink's plan differs:", display.Safe(difference)) },
		Progress: func(s flink.Status) {
			if !announced {
				cmd.PrintErrln("Flink job", display.Safe(s.Job))
			}
			if announced = true; terminal {
				cmd.PrintErrf("%s%s  %d of %d tasks done  %s", clearLine, display.Safe(s.State), s.Finished, s.Tasks, display.Duration(s.Duration))
			}
		},
	})
	if terminal {
		cmd.PrintErr(clearLine)
	}
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(cmd.OutOrStdout(), "%s shipped %s in %s on Flink\n",
		display.Safe(optimized.Name), display.Bytes(float64(status.Bytes)), display.Duration(status.Duration))
	return err
}
