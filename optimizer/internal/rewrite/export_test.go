package rewrite

import (
	"iter"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
)

// AfterEachPass yields the name of each pass that changes a program, and the program that it leaves.
func AfterEachPass(p *plan.Program) iter.Seq2[string, *plan.Program] {
	return func(yield func(string, *plan.Program) bool) {
		var log edit.Log
		for _, pass := range passes {
			before := p
			p = pass.run(p, &log)
			if p != before && !yield(pass.name, p) {
				return
			}
		}
	}
}
