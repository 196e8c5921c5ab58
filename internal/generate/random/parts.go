package random

import (
	"fmt"
	"math"
	"slices"

	"github.com/dagc/dagc/plan"
)

// Every output has these fields, in some order, and perhaps a string too.
var keyFields = []string{"a", "b", "c"}

const stringField = "s"

func (g *generator) newID() string {
	g.ids++
	return fmt.Sprintf("@%d@", g.ids)
}

// draft is an operator that is being drawn, with its output.
type draft struct {
	*operator
	out *data
}

// begin starts an operator whose output is like its first input.
func (g *generator) begin(kind plan.Kind, inputs ...*data) draft {
	d := draft{&operator{id: g.newID()}, &data{tasks: g.tasks}}
	d.out.id = d.id
	d.set("op", kind)
	if len(inputs) > 0 {
		d.out.fields, d.out.rows = inputs[0].fields, inputs[0].rows
	}
	d.reads(inputs...)
	return d
}

func (d draft) reads(inputs ...*data) {
	for _, in := range inputs {
		in.read = true
		d.out.follows |= in.follows
	}
}

// end scales an operator's rows, states them, and adds it to a scope.
func (g *generator) end(d draft, s *scope, factors ...float64) *data {
	if len(factors) > 0 {
		d.out.rows = min(1e10, math.Ceil(d.out.rows*pick(g, factors...)))
	}
	if g.chance(g.sizedPercent) {
		width := 24 + 32*float64(len(d.out.fields)-len(keyFields))
		d.stats = append(d.stats, fmt.Sprintf("rows: %.0f, size: %.0f", d.out.rows, d.out.rows*width))
	}
	s.operators = append(s.operators, d.operator)
	return d.out
}

// offer lets later operators read an output.
func (s *scope) offer(d *data) *data {
	s.outputs = append(s.outputs, d)
	return d
}

// input draws something to read: mostly what nothing reads yet, and else anything in sight, which makes a fork.
func (g *generator) input() *data {
	if g.chance(30) {
		s := g.scope
		for s.outer != nil && g.chance(40) {
			s = s.outer
		}
		d := pick(g, s.outputs...)
		d.read = true
		return d
	}
	for _, d := range slices.Backward(g.outputs) {
		if !d.read {
			d.read = true
			return d
		}
	}
	d := g.source()
	d.read = true
	return d
}

func (g *generator) keys() []string { return g.some(keyFields, pick(g, 1, 1, 1, 2, 2, 3)) }

// order sorts by some key fields that are not taken, if there are any.
func (g *generator) order(taken ...string) []string {
	order := slices.DeleteFunc(g.keys(), func(key string) bool { return slices.Contains(taken, key) })
	for i := range order {
		if g.chance(25) {
			order[i] += " desc"
		}
	}
	return order
}

func (g *generator) maybeOrder(d draft, key string, percent int, taken ...string) bool {
	if !g.chance(percent) {
		return false
	}
	order := g.order(taken...)
	if len(order) > 0 {
		d.set(key, list(order))
	}
	return len(order) > 0
}

func (g *generator) maybePartitioner(d draft, percent int) bool {
	named := g.chance(percent)
	if named {
		d.set("partitioner", pick(g, "p", "p", "q"))
	}
	return named
}

func (g *generator) maybeTasks(d draft) bool {
	stated := g.chance(12)
	if stated {
		d.out.tasks = pick(g, 2, 1, 4, 8)
		d.set("parallelism", d.out.tasks)
	}
	return stated
}

func (g *generator) maybeUnique(d draft) {
	if g.chance(8) {
		d.stats = append(d.stats, "unique: ["+list(g.keys())+"]")
	}
}

func (g *generator) maybeSideInputs(d draft) {
	var sides []string
	for len(sides) < 2 && g.chance(8) {
		side := g.input()
		d.reads(side)
		sides = append(sides, fmt.Sprintf("side%d: %s", len(sides), side.id))
	}
	if sides != nil {
		d.set("broadcast", mapping(sides))
	}
}

// maybeHint now and then sets one of the given sets of hints, all of which can be honoured.
func (g *generator) maybeHint(d draft, choices ...string) {
	if !g.NoHints && len(choices) > 0 && g.chance(15) {
		d.set("hints", "{"+pick(g, choices...)+"}")
	}
}

func (g *generator) anyFields() []string {
	fields := keyFields
	if g.chance(25) {
		fields = g.some(keyFields, len(keyFields))
	}
	if g.chance(25) {
		fields = append(slices.Clone(fields), stringField)
	}
	return fields
}

func (d draft) setFields(fields []string) {
	typed := make([]string, len(fields))
	for i, name := range fields {
		typed[i] = name + ": long"
		if name == stringField {
			typed[i] = name + ": string"
		}
	}
	d.out.fields = fields
	d.set("fields", mapping(typed))
}

// forwards passes on most key fields from the sides, now and then under another name or twice.
func (g *generator) forwards(d draft, sides ...string) {
	var forwards []string
	for _, name := range keyFields {
		from := name
		if g.chance(15) {
			from = pick(g, keyFields...)
		}
		if !g.chance(25) {
			forwards = append(forwards, name+": "+pick(g, sides...)+from)
		}
	}
	if forwards != nil {
		d.set("forwards", mapping(forwards))
	}
	if g.Reads && g.chance(70) {
		d.set("reads", "["+pick(g, "", pick(g, sides...)+pick(g, keyFields...))+"]")
	}
}

// function makes an operator opaque, perhaps with fields of its own.
func (g *generator) function(d draft, sides ...string) {
	d.set("fn", "f")
	if g.chance(25) {
		d.setFields(g.anyFields())
	}
	g.forwards(d, sides...)
	g.maybeSideInputs(d)
	g.maybeUnique(d)
}

// like gives an output the fields of another, through a map where they differ in more than their order.
func (g *generator) like(in, model *data) *data {
	if len(in.fields) == len(model.fields) {
		return in
	}
	return g.mapTo(in, model.fields)
}

func (g *generator) mapTo(in *data, fields []string) *data {
	d := g.begin(plan.Map, in)
	d.set("input", in.id)
	d.set("fn", "f")
	d.setFields(fields)
	g.forwards(d, "")
	d.out.tasks = 0
	return g.end(d, g.scope)
}
