package main

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/dagc/dagc/cluster/flink"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/output"
)

func exportCommand() *cobra.Command {
	const flinkSQL = "flink-sql"
	var (
		in  input
		out outputFlag
		to  string
	)
	cmd := &cobra.Command{
		Use:   "export --to flink-sql PROGRAM",
		Short: "Print a program's plan as a Flink SQL script",
		Long: `Print the plan of a program, or a saved plan, as a Flink SQL script that stands alone: settings, tables,
a hinted view for each node, and one statement set. It reads the header of each source's file.`,
		Example: `  dagc export --to flink-sql pipeline.yaml -o pipeline.sql`,
		Args:    in.programs("PROGRAM"),
		RunE: func(cmd *cobra.Command, args []string) error {
			if to != flinkSQL {
				return usageErrorf("export needs --to %s", flinkSQL)
			}
			optimized, _, err := in.plan(cmd, in.argument(args, 0))
			if err != nil {
				return err
			}
			if err := in.guard().CheckSinks(output.FolderOfParts); err != nil {
				return err
			}
			script, err := flink.Export(optimized)
			if err != nil {
				return err
			}
			for _, warning := range script.Warnings {
				cmd.PrintErrln("warning:", display.Safe(warning))
			}
			return out.write(cmd, func(w io.Writer) error {
				_, err := script.WriteTo(w)
				return err
			})
		},
	}
	in.addFlags(cmd)
	out.addFlag(cmd)
	cmd.Flags().StringVar(&to, "to", "", "the `TARGET` to write for: "+flinkSQL)
	_ = cmd.RegisterFlagCompletionFunc("to", cobra.FixedCompletions([]cobra.Completion{flinkSQL}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}
