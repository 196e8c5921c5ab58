package random

import (
	"fmt"
	"slices"

	"github.com/dagc/dagc/plan"
)

// enter starts an iteration's body, with a head like its initial input.
func (g *generator) enter(d draft, initial *data) *data {
	d.set("max_iterations", pick(g, 10, 1, 3, 500))
	tasks := g.top.tasks
	if g.maybeTasks(d) {
		tasks = d.out.tasks
	}
	g.scope = &scope{outer: g.scope, tasks: tasks, depth: g.depth + 1}
	return g.offer(g.head(d, initial))
}

func (g *generator) head(loop draft, initial *data) *data {
	return &data{id: g.newID(), fields: initial.fields, rows: initial.rows, tasks: loop.out.tasks, follows: initial.follows | 1<<g.depth}
}

// leave ends a body. Its iteration depends on all that feeds back.
func (g *generator) leave(d draft, feedback ...*data) *data {
	d.reads(feedback...)
	d.out.follows &^= 1 << g.depth
	d.body, g.scope = g.operators, g.outer
	return g.end(d, g.scope)
}

// following returns the outputs of the body that depend on its head: the latest first, and the head itself last.
func (g *generator) following() []*data {
	outputs := slices.DeleteFunc(slices.Clone(g.outputs), func(d *data) bool { return d.follows&(1<<g.depth) == 0 })
	slices.Reverse(outputs)
	return outputs
}

// dynamic draws an operator of the body that depends on its head.
func (g *generator) dynamic(head *data) *data {
	choices := g.following()
	if len(choices) == 1 {
		return g.offer(g.mapTo(head, head.fields))
	}
	return pick(g, choices[:len(choices)-1]...)
}

// next ties up the loose ends of a body into what feeds the next round.
func (g *generator) next(head *data) *data {
	next := g.dynamic(head)
	next.read = true
	for _, loose := range g.outputs {
		if !loose.read {
			d := g.binary(plan.Join, next, loose)
			d.set("fn", "f")
			g.pairKeys(d)
			g.forwards(d, "left.")
			next = g.end(d, g.scope)
		}
	}
	return g.like(next, head)
}

func (g *generator) bulkIteration() *data {
	d, in := g.unary(plan.BulkIteration)
	head := g.enter(d, in)
	d.set("as", head.id)
	g.grow(pick(g, 1, 2, 3))
	if g.chance(25) {
		test := g.dynamic(head)
		d.set("until_empty", test.id)
		d.reads(test)
	}
	next := g.next(head)
	d.set("next", next.id)
	d.out.rows = next.rows
	return g.leave(d, next)
}

func (g *generator) deltaIteration() *data {
	solution, workset := g.input(), g.input()
	d := g.begin(plan.DeltaIteration, solution, workset)
	head := g.enter(d, workset)
	set := g.head(d, solution)
	set.keys, g.solution = g.keys(), set
	d.set("solution", fmt.Sprintf("{input: %s, as: %s, keys: %s}", solution.id, set.id, list(set.keys)))
	d.set("workset", fmt.Sprintf("{input: %s, as: %s}", workset.id, head.id))
	g.grow(pick(g, 0, 1, 2))
	if !g.chance(15) {
		g.offer(g.probe())
	}
	delta := g.like(g.dynamic(head), solution)
	d.reads(delta)
	d.set("delta", delta.id)
	next := g.next(head)
	d.set("next", next.id)
	return g.leave(d, next)
}

// probe joins or co-groups something that follows the workset with the solution set.
func (g *generator) probe() *data {
	other := pick(g, g.following()...)
	sides, keys := [2]*data{other, g.solution}, [2][]string{g.solution.keys, g.solution.keys}
	if g.chance(25) {
		keys[plan.Left] = g.some(keyFields, len(g.solution.keys))
	}
	left := g.below(2)
	d := g.binary(pick(g, plan.Join, plan.Join, plan.CoGroup), sides[left], sides[1-left])
	d.set("left_keys", list(keys[left]))
	d.set("right_keys", list(keys[1-left]))
	g.function(d, "left.", "right.")
	return g.end(d, g.scope, 0.5, 0.01)
}
