package optimizer

import (
	"cmp"
	"fmt"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/optimizer/internal/rewrite"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/postpass"
)

type pass struct {
	name   string
	run    func(*compilation) error
	result func(*compilation) string
}

var passes = [...]pass{
	{"loop sizes", sizeLoops, counted("operator")},
	{"rewrite", rewriteProgram, counted("rewrite")},
	{"create graph", createGraph, counted("operator")},
	{"ids and estimates", estimate, counted("node")},
	{"branches", findBranches, counted("fork")},
	{"interesting properties", findInterests, wants},
	{"ship strategies", chooseShipping, searched},
	{"heavy keys", avoidSkew, counted("rewrite")}, // the last pass that changes the program
	{"local strategies", chooseLocally, sorts},
	{"replace unions", replaceUnions, counted("union")},
	{"finalize", finalize, counted("node")},
	{"range partitions", addSampling, counted("sample")}, // forks the flow, so deadlocks are cut after it
	{"exchange modes", setExchanges, counted("cut")},
	{"memory shares", shareMemory, counted("consumer")}, // breakers take memory too
	{"post pass", runPostPass, postPassName},
	{"verify", verify, shipped},
}

func sizeLoops(c *compilation) error {
	c.program = rewrite.SizeLoops(c.program)
	c.count = len(c.program.Nodes)
	return nil
}

func rewriteProgram(c *compilation) error {
	if !c.noRewrites {
		result := rewrite.Apply(c.program)
		c.program, c.rewrites, c.bounded = result.Program, result.Rewrites, result.Bounded
		c.estimator.Memo = result.Estimates
	}
	c.count = len(c.rewrites)
	return nil
}

func createGraph(c *compilation) error {
	c.graph.Reset(c.program)
	err := c.creator.Run(&c.graph)
	c.count = len(c.graph.Nodes)
	return err
}

func estimate(c *compilation) error {
	c.estimator.Run(&c.graph)
	c.count = len(c.graph.Nodes)
	return nil
}

func findBranches(c *compilation) error {
	c.branches.Run(&c.graph)
	c.count = c.graph.Forks
	return nil
}

func findInterests(c *compilation) error {
	c.interests.Run(&c.graph)
	return nil
}

func chooseShipping(c *compilation) error {
	c.search.Noise, c.search.Width = c.noise, c.width
	return c.search.Ship(&c.graph)
}

func chooseLocally(c *compilation) error { return c.search.Local() }

func replaceUnions(c *compilation) error {
	c.count = c.finalizer.ReplaceUnions(&c.graph)
	return nil
}

func finalize(c *compilation) error {
	c.plan = c.finalizer.Finalize()
	c.plan.Rewrites, c.plan.Bounded = c.rewrites, c.bounded || c.search.Bounded
	c.count = len(c.plan.Nodes)
	return nil
}

func addSampling(c *compilation) error {
	c.count = postpass.PartitionRanges(c.plan)
	return nil
}

func setExchanges(c *compilation) error {
	c.count = postpass.SetExchanges(c.plan)
	c.plan.Cost = c.graph.Model.Plan(c.plan)
	return nil
}

func shareMemory(c *compilation) error {
	c.count = postpass.ShareMemory(c.plan)
	return nil
}

func postPassName(c *compilation) string { return cmp.Or(c.program.PostPass, postpass.DefaultName) }

func runPostPass(c *compilation) error {
	name := postPassName(c)
	pass := postpass.Lookup(name)
	if pass == nil {
		return diag.List{{
			File: c.program.File, Span: c.program.PostPassAt,
			Text: fmt.Sprintf("no post pass is registered as %q", name), Fix: diag.Suggest(name, postpass.Names()),
		}}
	}
	if err := pass(c.plan); err != nil {
		return fmt.Errorf("post pass %q: %w", name, err)
	}
	return nil
}

func verify(c *compilation) error {
	err := c.plan.Verify()
	if err == nil {
		return nil
	}
	if name := postPassName(c); name != postpass.DefaultName {
		return fmt.Errorf("the plan is not valid after post pass %q: %w", name, err)
	}
	return fmt.Errorf("a bug in dagc, please report it with the program: %w", err)
}

func counted(noun string) func(*compilation) string {
	return func(c *compilation) string { return display.Plural(c.count, noun) }
}

func wants(c *compilation) string {
	count := 0
	for _, n := range c.graph.Nodes {
		count += len(n.Wants)
	}
	return display.Plural(count, "request")
}

func searched(c *compilation) string {
	if c.search.Bounded {
		return display.Plural(c.search.Steps, "step") + ", bound hit"
	}
	return display.Plural(c.search.Steps, "step")
}

func sorts(c *compilation) string {
	count := 0
	for _, n := range c.graph.Nodes {
		for _, edge := range n.Inputs {
			if edge.Order != nil {
				count++
			}
		}
	}
	return display.Plural(count, "sort")
}

func shipped(c *compilation) string { return "valid, ships " + display.Bytes(c.plan.Cost.Network) }
