package plan

import (
	"errors"
	"slices"
	"strings"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// ForwardsOf derives the Forwards of a declared operator with one or two inputs from its Select.
func ForwardsOf(selected []*expr.Expr, inputs int) [][]field.Col {
	forwards := noForwards(inputs, len(selected))
	for out, e := range selected {
		if e.Op == expr.Column {
			forwards[e.Side][out] = e.Col
		}
	}
	return forwards
}

// declared binds an operator whose expressions say what it does.
func (b *binding) declared() {
	d := b.def
	switch {
	case d.Kind == Map && len(d.Select) == 0:
		b.lacks("", `"select" or "fn"`)
	case d.Kind == Filter && d.Where == "":
		b.lacks("", `"where" or "fn"`)
	case d.Kind == Aggregate && len(d.Keys)+len(d.Aggregates) == 0:
		b.lacks("", `"aggregates" or "keys"`)
	case !b.withoutPromises() || !b.known():
	case d.Kind == Map:
		b.selectFrom(b.scope())
	case d.Kind == Filter:
		b.where(b.scope())
	case d.Kind == Aggregate:
		b.aggregate()
	default:
		b.declaredPair()
	}
	if d.Kind == Filter {
		b.passThrough()
	}
}

func (b *binding) withoutPromises() bool {
	d := b.def
	stated := [...]bool{d.Fields != nil, d.Forwards != nil || d.ForwardsAll, len(d.Broadcast) > 0}
	i := slices.Index(stated[:], true)
	if i >= 0 && !d.misread {
		key := [...]string{"fields", "forwards", "broadcast"}[i]
		b.refuseKey(key, `only an operator with an "fn" takes it`, "is declared, and so takes no %q", key)
	}
	return i < 0
}

func (b *binding) where(scope expr.Scope) (ok bool) {
	if b.def.Where == "" {
		return true
	}
	var err error
	if b.op.Where, err = expr.ParseCondition(b.def.Where, scope); err != nil {
		b.badExpression(b.at("where"), err)
	}
	return err == nil
}

func (b *binding) badExpression(at document.Value, err error) {
	var bad *expr.Error
	if !errors.As(err, &bad) {
		bad = &expr.Error{Text: err.Error()}
	}
	m := at.Message(bad.Fix, "%s %q: %s", b.def.Kind, b.def.ID, bad.Text)
	m.Span = at.SpanIn(bad.Offset, bad.Length)
	if at.IsSingleQuoted() && m.Fix == "" && bad.Offset == 0 && !strings.ContainsAny(at.Raw(), `'"`) {
		m.Fix = `YAML removes the outer quotes; for a string, write "'` + at.Raw() + `'"`
	}
	b.report.Add(m)
}

// scope is that of an operator with one input.
func (b *binding) scope() expr.Scope {
	scope := expr.Over(b.inputs[0])
	scope.Find = b.find
	return scope
}

// selectFrom binds `select`, or without one all that the scope has.
func (b *binding) selectFrom(scope expr.Scope) {
	d := b.def
	var items []expr.Item
	var from []int // the entry that gave each item
	if len(d.Select) == 0 {
		items = scope.Star()
	}
	ok := true
	for i, entry := range d.Select {
		if b.report.Full() || (entry.Text == "" && d.misread) {
			return
		}
		parsed, err := parseEntry(entry, scope)
		if err != nil {
			b.badExpression(b.at("select").Index(i), err)
			ok = false
		}
		for _, item := range parsed {
			items, from = append(items, item), append(from, i)
		}
	}
	switch i := repeated(items, func(item expr.Item) string { return item.Name }); {
	case !ok || (d.misread && (i >= 0 || len(d.Select) == 0)):
	case i >= 0 && len(d.Select) == 0:
		b.refuse(document.Value{}, `add a "select" that picks the output`, "has a field %q on both sides", items[i].Name)
	case i >= 0:
		b.refuse(b.at("select").Index(from[i]), "give one of them another name with AS", "outputs %q twice", items[i].Name)
	default:
		b.setSelect(items)
	}
}

func parseEntry(entry Item, scope expr.Scope) ([]expr.Item, error) {
	if entry.Name == "" {
		return expr.ParseItems(entry.Text, scope)
	}
	e, err := expr.Parse(entry.Text, scope)
	return []expr.Item{{Name: entry.Name, Expr: e}}, err
}

func (b *binding) setSelect(items []expr.Item) {
	op := b.op
	op.Fields, op.Select = make(field.Schema, len(items)), make([]*expr.Expr, len(items))
	for i, item := range items {
		op.Fields[i], op.Select[i] = field.Field{Name: item.Name, Type: item.Expr.Type}, item.Expr
	}
	if op.Fields.Equal(b.inputs[0]) {
		op.Fields = b.inputs[0]
	}
	op.Forwards = ForwardsOf(op.Select, len(b.inputs))
}

func (b *binding) declaredPair() {
	d, op := b.def, b.op
	scope := expr.OverPair(b.inputs[Left], b.inputs[Right])
	scope.Find = b.find
	scope.Using = d.Keys
	for i, name := range d.LeftKeys {
		if i < len(d.RightKeys) && d.RightKeys[i] == name {
			scope.Using = append(slices.Clip(scope.Using), name)
		}
	}
	if !b.soundKeys() {
		return
	}
	// Pairs that reach the condition agree on the keys, so nothing is padded yet.
	if b.where(scope) && d.Kind == Join && d.Where != "" && len(op.Keys[Left]) == 0 {
		b.keysFromWhere()
	}
	scope.Pads = [2]bool{op.JoinType.Pads(Left), op.JoinType.Pads(Right)}
	scope.LeftOnly = op.JoinType.Filters()
	b.selectFrom(scope)
}

// soundKeys reports whether the keys that are written were all found, and can be compared.
func (b *binding) soundKeys() bool {
	d, keys := b.def, b.op.Keys
	if 2*len(keys[Left]) != 2*len(d.Keys)+len(d.LeftKeys)+len(d.RightKeys) {
		return false
	}
	for i, l := range keys[Left] {
		if r := keys[Right][i]; l == field.None || r == field.None || !b.inputs[Left][l].Type.Joins(b.inputs[Right][r].Type) {
			return false
		}
	}
	return true
}

// keysFromWhere takes the equalities between a field of each side out of the condition.
func (b *binding) keysFromWhere() {
	op := b.op
	var rest []*expr.Expr
	for _, c := range op.Where.Conjuncts() {
		if c.Op != expr.Equal || !b.mayBeKey(c.Args[0]) || !b.mayBeKey(c.Args[1]) ||
			c.Args[0].Side == c.Args[1].Side || !c.Args[0].Type.Joins(c.Args[1].Type) {
			rest = append(rest, c)
			continue
		}
		for _, column := range c.Args {
			op.Keys[column.Side] = append(op.Keys[column.Side], column.Col)
		}
	}
	if op.Where = expr.NewAnd(rest...); len(op.Keys[Left]) == 0 && !b.def.misread {
		b.refuse(b.at("where"), "compute the keys in a map first, or use a cross",
			`needs "keys", or an equality between a left and a right field of one type in its "where"`)
	}
}

// mayBeKey reports whether e is a field, and for a solution set one of its keys.
func (b *binding) mayBeKey(e *expr.Expr) bool {
	return e.Op == expr.Column && (b.probed[e.Side] == nil || slices.Contains(b.probed[e.Side], e.Col))
}

func (b *binding) aggregate() {
	d, op, input := b.def, b.op, b.inputs[0]
	before := b.report.Len()
	fields := make(field.Schema, 0, len(d.Keys)+len(d.Aggregates))
	for _, key := range op.Keys[0] {
		if key != field.None {
			fields = append(fields, input[key])
		}
	}
	op.Combinable = true
	for i, item := range d.Aggregates {
		if b.report.Full() || (item.Text == "" && d.misread) {
			return
		}
		aggregate, err := expr.ParseAggregate(item.Text, b.scope())
		switch {
		case err != nil:
			b.badExpression(b.at("aggregates").Index(i), err)
		case item.Name == "":
			b.refuse(b.at("aggregates").Index(i), "", "has an aggregate without a name")
		default:
			op.Aggregates, fields = append(op.Aggregates, aggregate), append(fields, field.Field{Name: item.Name, Type: aggregate.Type()})
			op.Combinable = op.Combinable && aggregate.Combinable()
		}
	}
	if b.report.Len() > before || d.misread || slices.Contains(op.Keys[0], field.None) {
		return
	}
	if i := repeated(fields, func(f field.Field) string { return f.Name }); i >= len(d.Keys) {
		b.refuse(b.at("aggregates").Index(i-len(d.Keys)).Key(), "its keys are part of its output", "outputs %q twice", fields[i].Name)
	} else if i < 0 {
		op.Fields, op.Forwards = fields, noForwards(1, len(fields))
		copy(op.Forwards[0], op.Keys[0])
	}
}
