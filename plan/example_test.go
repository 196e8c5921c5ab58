package plan_test

import (
	"fmt"
	"log"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// A program needs no YAML: each key of the format is a field of Def.
func ExampleNew() {
	program, err := plan.New(plan.Definition{
		Parallelism: 8,
		Operators: []plan.Def{
			{
				ID: "orders", Kind: plan.Source, File: plan.File{Path: "orders.csv"},
				Fields: field.Schema{{Name: "customer", Type: field.Long}, {Name: "total", Type: field.Double}},
				Stats:  &plan.StatsDef{Rows: plan.Known(150e6)},
			},
			{
				ID: "spent", Kind: plan.Reduce, Input: "orders", Keys: []string{"customer"},
				Fn: "add_totals", Forwards: []plan.Item{{Text: "customer"}},
				Stats: &plan.StatsDef{Rows: plan.Known(1e6)},
			},
			{ID: "report", Kind: plan.Sink, Input: "spent", File: plan.File{Path: "report.csv"}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	optimized, err := optimizer.Compile(program)
	if err != nil {
		log.Fatal(err)
	}
	for _, n := range optimized.Nodes {
		for _, c := range n.Inputs {
			fmt.Printf("%s -> %s: %s\n", c.From.ID, n.ID, c.Ship)
		}
	}
	// Output:
	// orders -> spent.combine: forward
	// spent.combine -> spent: hash
	// spent -> report: forward
}
