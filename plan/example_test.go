package plan_test

import (
	"fmt"
	"log"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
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

// A front end that has typed expressions already builds its program without any text.
func ExampleBuilder() {
	must := func(ref plan.Ref, err error) plan.Ref {
		if err != nil {
			log.Fatal(err)
		}
		return ref
	}
	b := plan.NewBuilder(".")
	fields := field.Schema{{Name: "customer", Type: field.Long}, {Name: "total", Type: field.Double}}
	orders := must(b.Source(plan.Label{ID: "orders"}, plan.File{Path: "orders.csv"}, fields))
	total := expr.NewColumn(0, 1, field.Double)
	spent := must(b.Aggregate(plan.Label{ID: "spent"}, orders, []field.Col{0}, []plan.NamedAggregate{{Name: "spent", Aggregate: expr.Sum.Of(total)}}))
	top := must(b.Sort(plan.Label{ID: "top"}, spent, field.Order{{Col: 1, Desc: true}}, plan.Cut{Limit: 10, Limited: true}))
	must(b.Sink(plan.Label{ID: "report"}, top, plan.File{Path: "report.csv"}, nil))
	program, err := b.Program(plan.Settings{Parallelism: 8})
	if err != nil {
		log.Fatal(err)
	}
	for _, n := range program.Nodes {
		fmt.Println(n.Kind, n.ID, n.Fields.Names())
	}
	// Output:
	// source orders [customer total]
	// aggregate spent [customer spent]
	// sort top [customer spent]
	// sink report [customer spent]
}
