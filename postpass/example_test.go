package postpass_test

import (
	"fmt"
	"log"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/postpass"
)

func init() {
	postpass.Register("list-shuffles", func(p *physical.OptimizedPlan) error {
		for _, n := range p.Nodes {
			for c := range n.Channels() {
				if c.Ship != plan.Forward {
					fmt.Println(c.From.ID, "to", n.ID, "by", c.Ship, c.Keys.Spell(c.From.Fields))
				}
			}
		}
		return postpass.Default(p)
	})
}

// A program is built from Go values, and compiled with a post pass that was registered at start-up.
func ExampleRegister() {
	program, err := plan.New(plan.Definition{
		PostPass: "list-shuffles",
		Operators: []plan.Def{
			{ID: "words", Kind: plan.Source, File: plan.File{Path: "words.csv"}, Fields: field.Schema{{Name: "word", Type: field.String}}},
			{ID: "totals", Kind: plan.Aggregate, Input: "words", Keys: []string{"word"}, Aggregates: []plan.Item{{Name: "n", Text: "count(*)"}}},
			{ID: "out", Kind: plan.Sink, Input: "totals", File: plan.File{Path: "totals.csv"}},
		},
	})
	if err != nil {
		log.Fatal(err)
	}
	if _, err := optimizer.Compile(program); err != nil {
		log.Fatal(err)
	}
	// Output: totals.combine to totals by hash [word]
}
