package main

import (
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/dagc/dagc/output"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/table"
)

func statsCommand() *cobra.Command {
	var (
		out   outputFlag
		flags sourceFlags
	)
	cmd := &cobra.Command{
		Use:   "stats FILE",
		Short: "Scan a CSV or Parquet file, and print its statistics as YAML",
		Long: `Scan a CSV or Parquet file on all cores, and print its statistics as YAML, for a source's "stats:" to name.
FILE may be a glob in quotes. Each flag does what the source's key of the same name does.`,
		Example: `  dagc stats data/orders.csv -o data/orders.stats.yaml
  dagc stats 'data/orders-*.parquet'
  dagc stats export.csv --delimiter ';' --decimal-mark , --date-format DD.MM.YYYY`,
		Args: exactly("FILE"),
		RunE: func(cmd *cobra.Command, args []string) error {
			file, err := flags.file(args[0])
			if err != nil {
				return err
			}
			err = checkOutput(cmd, func() *output.Guard {
				guard := output.NewGuard(nil)
				guard.AddSource("this command", "", file)
				return guard
			})
			if err != nil {
				return err
			}
			fields, stats, err := table.Scan(cmd.Context(), "", file)
			if err != nil {
				return err
			}
			return out.write(cmd, func(w io.Writer) error { return table.WriteStats(w, fields, stats) })
		},
	}
	flags.add(cmd)
	out.addFlag(cmd)
	return cmd
}

// sourceFlags stand for the keys of a source.
type sourceFlags struct {
	format, delimiter, decimalMark, dateFormat string
	skipRows                                   uint16
}

func (f *sourceFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.format, "format", "", "read the file as `FORMAT`, csv or parquet, whatever its extension")
	cmd.Flags().StringVar(&f.delimiter, "delimiter", "", "the `CHARACTER` between cells, or tab")
	cmd.Flags().Uint16Var(&f.skipRows, "skip-rows", 0, "skip `N` lines above the header")
	cmd.Flags().StringVar(&f.decimalMark, "decimal-mark", "", "the `MARK` in numbers: a point or a comma")
	cmd.Flags().StringVar(&f.dateFormat, "date-format", "", "the `FORMAT` of dates, such as DD.MM.YYYY")
}

func (f *sourceFlags) file(path string) (*plan.File, error) {
	format, known := plan.Formats.Parse(f.format)
	if f.format == "" {
		format, _ = plan.FormatOf(path)
		format, known = max(format, plan.CSV), true
	}
	delimiter := []rune(strings.NewReplacer("tab", "\t", `\t`, "\t").Replace(f.delimiter))
	switch {
	case !known:
		return nil, usageErrorf("--format must be csv or parquet")
	case len(delimiter) > 1 || strings.ContainsAny(f.delimiter, "\"\r\n"):
		return nil, usageErrorf("--delimiter must be one character, other than a quote or a line break")
	case f.decimalMark != "" && f.decimalMark != "." && f.decimalMark != ",":
		return nil, usageErrorf("--decimal-mark must be a point or a comma")
	}
	first := func(runes []rune) rune { return append(runes, 0)[0] }
	return &plan.File{Path: path, Format: format, CSV: plan.Dialect{
		Delimiter: first(delimiter), SkipRows: int(f.skipRows), DecimalMark: first([]rune(f.decimalMark)), DateFormat: f.dateFormat,
	}}, nil
}
