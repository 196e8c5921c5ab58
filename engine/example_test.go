package engine_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

// A run writes the program's sinks, and returns what each operator did.
func ExampleRun() {
	dir, err := os.MkdirTemp("", "report")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(dir)
	for name, text := range map[string]string{
		"orders.csv": "customer,total\nann,30\nbob,5\nann,12\n",
		"report.yaml": `operators:
  orders: {op: source, path: orders.csv, fields: {customer: string, total: long}}
  spent: {op: aggregate, input: orders, keys: customer, aggregates: {total: sum(total)}}
  ranked: {op: sort, input: spent, sort_by: total desc}
  report: {op: sink, input: ranked, path: report.csv}`,
	} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			panic(err)
		}
	}

	program, err := plan.Load(filepath.Join(dir, "report.yaml"))
	if err != nil {
		panic(err)
	}
	optimized, err := optimizer.Compile(program)
	if err != nil {
		panic(err)
	}
	actuals, err := engine.Run(context.Background(), optimized, engine.Options{Memory: 64 << 20})
	if err != nil {
		panic(err)
	}

	report, _ := os.ReadFile(filepath.Join(dir, "report.csv"))
	fmt.Printf("read %g rows\n%s", actuals.Nodes[0].Rows, report)
	// Output:
	// read 3 rows
	// customer,total
	// ann,42
	// bob,5
}
