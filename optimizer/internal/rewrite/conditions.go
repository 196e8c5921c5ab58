package rewrite

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// demand settles where a block's conditions are tested, and what it wants of each relation.
func (b *block) demand() {
	if b.groups {
		b.measures = slices.DeleteFunc(b.measures, func(m measure) bool { return !b.root.need[m.col] })
	} else {
		b.outputs = slices.Clone(b.outputs)
		for c := range b.outputs {
			if !b.root.need[c] {
				b.outputs[c] = nil
			}
		}
	}
	b.factorOrs()
	for b.tightenJoins() { //nolint:revive // one tightened join can tighten the next
	}
	b.equate()
	b.distribute()
	b.eachExpr(func(e *expr.Expr) *expr.Expr {
		for c := range e.Columns() {
			b.vars[c.Col].measured = true // for now, only a mark
		}
		return e
	})
	for _, rel := range b.relations {
		for c, v := range rel.vars {
			rel.need[c] = v != nil && (v.measured || !v.holders.single())
		}
	}
	for _, v := range b.vars {
		v.measured = false
	}
}

func (b *block) factorOrs() {
	conditions := make([]*condition, 0, len(b.conditions))
	for _, c := range b.conditions {
		common, rest := factor(c.Expr)
		if common == nil || c.scope.single() {
			conditions = append(conditions, c)
			continue
		}
		b.record(factorOr, []string{c.origin.ID}, c.origin.ID)
		for _, e := range append(common, rest.Conjuncts()...) {
			part := *c
			part.Expr = e
			conditions = append(conditions, &part)
		}
	}
	b.conditions = conditions
}

// tightenJoins stops outer joins from padding rows that a later condition discards. It reports whether it did.
func (b *block) tightenJoins() bool {
	for _, rel := range b.relations {
		if !rel.padded() {
			continue
		}
		padding := func(c *expr.Expr) bool { return b.owner(c.Col) == rel }
		at := slices.IndexFunc(b.conditions, func(c *condition) bool {
			return (c.owner == nil || c.owner.join == plan.Semi) && rejects(c.Expr, padding)
		})
		if at < 0 {
			continue
		}
		var heir *relation // the side of a full join that is still padded
		becomes := plan.Inner
		if rel.join == plan.FullOuter {
			heir = b.relations[1-rel.bit.first()]
			heir.join, becomes = plan.LeftOuter, plan.LeftOuter
		}
		for _, c := range b.conditions {
			if c.owner != nil && c.owner.by == rel.by {
				c.owner = heir
			}
		}
		cause := b.conditions[at].origin.ID
		b.record(tightenJoin, []string{rel.by.ID, cause}, rel.by.ID, becomes, cause)
		rel.join = plan.Inner
		return true
	}
	return false
}

// equate gives the block its variables: one for all the columns that inner joins make equal.
// Doubles stay apart, since 0.0 equals -0.0 and cannot stand for it.
func (b *block) equate() {
	for _, rel := range b.relations {
		rel.vars = make([]*variable, len(rel.from.Fields))
	}
	variableOf := func(c *expr.Expr) *variable {
		rel := b.owner(c.Col)
		col := c.Col - rel.base
		if rel.vars[col] == nil {
			rel.vars[col] = b.newVariable(rel.from.Fields[col])
			rel.vars[col].holders, rel.vars[col].reach.all, rel.vars[col].col = rel.bit, rel.bit, col
		}
		return rel.vars[col]
	}
	b.conditions = slices.DeleteFunc(b.conditions, func(c *condition) bool {
		if c.owner != nil || c.Op != expr.Equal {
			return false
		}
		left, right := c.Args[0], c.Args[1]
		if left.Op != expr.Column || right.Op != expr.Column || left.Type != right.Type || !left.Type.EqualMeansIdentical() {
			return false
		}
		return b.unite(variableOf(left), variableOf(right), c.origin)
	})
	b.eachExpr(func(e *expr.Expr) *expr.Expr {
		return e.Substitute(func(c *expr.Expr) *expr.Expr { return variableOf(c).self })
	})
}

func (b *block) newVariable(f field.Field) *variable {
	v := b.allVars.New()
	v.Field, v.self = f, b.placeholder(len(b.vars), f.Type)
	b.vars = append(b.vars, v)
	return v
}

// unite makes one variable of two, and reports whether their equality then goes without saying.
func (b *block) unite(kept, gone *variable, origin *plan.Operator) bool {
	if kept == gone {
		return !kept.holders.single()
	}
	if kept.holders&gone.holders != 0 {
		return false
	}
	for i := range gone.holders.each() {
		vars := b.relations[i].vars
		vars[slices.Index(vars, gone)] = kept
	}
	kept.holders |= gone.holders
	kept.reach, gone.holders = reach{any: []mask{kept.holders}}, 0
	if kept.origin == nil {
		kept.origin = origin
	}
	return true
}

// distribute hands each condition that one relation can test to that relation.
//
// One that can fail waits for all the relations that were joined where it was written. All that
// stood before it is tested by then, so it meets no row that it would not have met.
func (b *block) distribute() {
	for _, c := range b.conditions {
		if c.reach = b.reachOf(c.Expr); c.CanFail() || constant(c.Expr) {
			c.reach.all |= c.scope
		} else if c.owner != nil && c.owner.join == plan.Semi && c.reach.all&c.owner.bit == 0 {
			c.owner = nil
		}
	}
	var links, handed []*condition
	b.conditions = slices.DeleteFunc(b.conditions, func(c *condition) bool {
		if b.hand(c) {
			handed = append(handed, c)
			return true
		}
		if _, ok := b.link(c); ok {
			links = append(links, c)
		}
		return false
	})
	for _, c := range b.conditions {
		if c.Op == expr.Or && !c.CanFail() {
			b.derive(c)
		}
		if c.owner != nil {
			c.reach.all |= c.owner.bit
		}
	}
	for _, c := range handed[:min(len(handed), maxPushed)] {
		for _, link := range links[:min(len(links), 2*maxRelations)] {
			b.pass(c, link)
		}
	}
}

// tests reports whether a condition may be tested on a relation, if that has its columns.
func (c *condition) tests(rel *relation) bool {
	if c.owner == nil {
		return rel.join == plan.Inner
	}
	return c.owner == rel && rel.join != plan.FullOuter
}

func (b *block) hand(c *condition) (handed bool) {
	for i := range c.reach.mentioned().each() {
		if rel := b.relations[i]; c.tests(rel) && c.reach.within(rel.bit) {
			b.filterOn(rel, filter{c.Expr, c.origin, c.moved || c.scope != rel.bit, c.echo || !c.scope.has(rel.bit)})
			handed = true
		}
	}
	return handed
}

// filterOn has a relation test a condition on variables that it holds, and returns that over its columns.
func (b *block) filterOn(rel *relation, f filter) *expr.Expr {
	f.Expr = f.Substitute(func(c *expr.Expr) *expr.Expr {
		v := b.vars[c.Col]
		if v.holders.single() {
			return b.column(0, v.col, c.Type)
		}
		return b.column(0, field.Col(slices.Index(rel.vars, v)), c.Type)
	})
	rel.filters = append(rel.filters, f)
	return f.Expr
}

// derive tests on single relations what each branch of an OR asks of them.
func (b *block) derive(c *condition) {
	for i := range c.reach.mentioned().each() {
		rel := b.relations[i]
		local := func(e *expr.Expr) bool {
			return every(e, func(c *expr.Expr) bool { return b.vars[c.Col].holders.has(rel.bit) })
		}
		if !c.tests(rel) {
			continue
		}
		if e := weaken(c.Expr, local); e != nil && !constant(e) {
			c.implied = append(c.implied, e)
			text := quote(b.filterOn(rel, filter{Expr: e, origin: c.origin, echo: true}), expr.Over(rel.from.Fields))
			b.record(deriveFilter, []string{c.origin.ID, rel.from.ID}, text, c.origin.ID, rel.from.ID)
		}
	}
}

// pass repeats a condition on one end of a link for the other, where the link made no variable of the two.
func (b *block) pass(c, link *condition) {
	ends, _ := b.link(link)
	for side, from := range ends {
		to := ends[1-side]
		if c.CanFail() || constant(c.Expr) || !every(c.Expr, func(c *expr.Expr) bool { return c.Col == from.self.Col }) {
			continue
		}
		// What an outer or anti join asks of its right side says nothing of its left.
		backward := link.owner != nil && from.holders == link.owner.bit
		if link.owner != nil && (link.owner.join == plan.FullOuter || (backward && link.owner.join != plan.Semi)) {
			continue
		}
		e := restate(c.Expr, from, to)
		for i := range to.holders.each() {
			if rel := b.relations[i]; e != nil && (rel.join == plan.Inner || rel == link.owner) {
				text := quote(b.filterOn(rel, filter{Expr: e, origin: c.origin, echo: true}), expr.Over(rel.from.Fields))
				b.record(passFilter, []string{c.origin.ID, rel.from.ID}, text, c.origin.ID, rel.from.ID)
			}
		}
	}
}

// restate returns a condition on one variable as one on an equal variable, or nil where that might differ.
func restate(e *expr.Expr, from, to *variable) *expr.Expr {
	varies := func(arg *expr.Expr) bool { return arg.Op != expr.Literal }
	switch {
	case from.Type == to.Type && from.Type.EqualMeansIdentical():
		return e.Substitute(func(*expr.Expr) *expr.Expr { return to.self })
	case (e.Op.Compares() || e.Op == expr.In) && e.Args[0].Op == expr.Column && !slices.ContainsFunc(e.Args[1:], varies):
		return e.WithArgs(append([]*expr.Expr{to.self}, e.Args[1:]...))
	default:
		return nil
	}
}
