package main

import (
	"github.com/spf13/cobra"

	"github.com/dagc/dagc/plan"
)

func schemaCommand() *cobra.Command {
	var out outputFlag
	cmd := &cobra.Command{
		Use:   "schema",
		Short: "Print a JSON Schema of programs, for completion in editors",
		Long: `Print a JSON Schema of programs, with a description of each key.

An editor with the YAML language server uses it in a program that begins with the line
  # yaml-language-server: $schema=dagc.schema.json`,
		Example:           `  dagc schema -o dagc.schema.json`,
		Args:              exactly(),
		ValidArgsFunction: cobra.NoFileCompletions,
		RunE:              func(cmd *cobra.Command, _ []string) error { return out.write(cmd, plan.WriteSchema) },
	}
	out.addFlag(cmd)
	return cmd
}
