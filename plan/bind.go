package plan

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/plan/field"
)

// bind resolves a definition against its inputs' fields. After an error, only the result's Fields can
// be trusted, and they may be nil. A source's file is sampled for statistics only where it is wanted.
func (b *binder) bind(d *Def, inputs []field.Schema, wanted bool) *Operator {
	op := &Operator{
		ID: d.ID, Kind: d.Kind, JoinType: d.Type, Fn: d.Fn, Partitioner: d.Partitioner, MaxIterations: d.MaxIterations,
		At: d.src.Key().Span(),
	}
	if d.Kind == 0 {
		return op
	}
	bound := binding{b, d, inputs, op}
	var sampled *Stats
	switch {
	case d.Kind == Source:
		sampled = bound.source(wanted)
	case d.Kind.Pairs():
		bound.pairKeys()
	case d.Kind == DeltaIteration:
		op.Keys[0] = bound.keys(names{inputs[0], " in its solution", d.src.Get("solution"), "keys"}, d.Solution.Keys)
	case d.Kind == Partition:
		bound.partition()
	case oneInput.has(d.Kind):
		bound.unary()
	}
	bound.output()
	bound.stats(sampled)
	bound.hints()
	return op
}

// output sets the operator's Fields and Forwards.
func (b *binding) output() {
	switch d, op := b.def, b.op; {
	case d.Kind == Source:
	case d.Kind == Union:
		b.union()
	case d.Kind.Iterates():
		op.Fields = b.inputs[0]
	case op.Opaque() || onlyOpaque.has(d.Kind):
		b.opaque()
	case opaque.has(d.Kind) || d.Kind == Aggregate:
		b.declared()
	default:
		b.passThrough()
	}
}

func (b *binding) passThrough() {
	b.op.Fields, b.op.Forwards = b.inputs[0], b.identity(len(b.inputs[0]))
}

func (b *binding) unary() {
	d, op := b.def, b.op
	op.Keys[0] = b.keys(b.ofInput(0, "keys"), d.Keys)
	op.SortBy[0] = b.order(b.ofInput(0, "sort_by"), d.SortBy)
	if d.Limit != nil {
		op.Limit, op.Limited = *d.Limit, true
	}
	op.Combinable = d.Combinable || d.Kind == Reduce || d.Kind == Distinct || op.Limited
	switch {
	case d.Kind == Sink:
		op.File = b.sinkFile()
	case d.Kind == Distinct && len(d.Keys) == 0:
		op.Keys[0] = b.identity(len(b.inputs[0]))[0]
	case sorts.has(d.Kind) && len(d.SortBy) == 0:
		b.lacks("", `a field in its "sort_by"`)
	case d.Partitioner != "" && len(d.Keys) == 0:
		b.lacks("", `"keys" for its partitioner`)
	}
}

func (b *binding) partition() {
	d, op := b.def, b.op
	if op.Method = cmp.Or(d.Method, Hash); d.Method == 0 && d.Partitioner != "" {
		op.Method = Custom
	}
	switch {
	case op.Method == Rebalance && len(d.Keys) > 0:
		b.refuseKey("keys", "", "rebalances, and so takes no keys")
	case op.Method != Rebalance && len(d.Keys) == 0:
		b.lacks("or method: rebalance", `"keys"`)
	case op.Method == Custom && d.Partitioner == "":
		b.lacks("", `a "partitioner" for its custom method`)
	case op.Method != Custom && d.Partitioner != "":
		b.refuseKey("partitioner", "that needs method: custom", "has a partitioner, but partitions by %s", op.Method)
	case op.Method == Range:
		op.SortBy[0] = b.order(b.ofInput(0, "keys"), d.Keys)
		op.Keys[0] = op.SortBy[0].Cols()
	default:
		op.Keys[0] = b.columns(b.ofInput(0, "keys"), d.Keys)
	}
}

func (b *binding) pairKeys() {
	d, op := b.def, b.op
	lists, keys := [2][]string{d.LeftKeys, d.RightKeys}, [2]string{"left_keys", "right_keys"}
	if d.Kind == CoGroup {
		op.JoinType = FullOuter
		op.SortBy[Left] = b.order(b.ofInput(Left, "left_sort_by"), d.LeftSortBy)
		op.SortBy[Right] = b.order(b.ofInput(Right, "right_sort_by"), d.RightSortBy)
	}
	switch {
	case len(d.Keys) > 0 && len(d.LeftKeys)+len(d.RightKeys) > 0:
		b.refuseKey("keys", "", `takes either "keys", or "left_keys" and "right_keys"`)
		return
	case len(d.Keys) > 0:
		lists, keys = [2][]string{d.Keys, d.Keys}, [2]string{"keys", "keys"}
	case len(d.LeftKeys) != len(d.RightKeys):
		if !d.misread {
			b.refuse(d.src.Get("right_keys").Or(b.at("left_keys")), "it needs as many on each side",
				"has %d left_keys and %d right_keys", len(d.LeftKeys), len(d.RightKeys))
		}
		return
	case len(d.LeftKeys) == 0 && d.Kind != Cross && (d.Where == "" || op.Opaque()):
		b.lacks("to pair every row with every other, use a cross", `"keys", or "left_keys" and "right_keys"`)
	}
	for side := range lists {
		op.Keys[side] = b.columns(b.ofInput(side, keys[side]), lists[side])
	}
	b.checkKeyTypes(keys[Right])
}

func (b *binding) checkKeyTypes(key string) {
	for i, l := range b.op.Keys[Left] {
		r := b.op.Keys[Right][i]
		if l == field.None || r == field.None || b.report.Full() {
			continue
		}
		if left, right := b.inputs[Left][l], b.inputs[Right][r]; !left.Type.Joins(right.Type) {
			b.refuse(b.at(key).Index(i), "cast one of them in a map", "has keys of different types: %q is %s on the left, and %q is %s on the right",
				left.Name, left.Type, right.Name, right.Type)
		}
	}
}

func (b *binding) union() {
	if len(b.inputs) < 2 {
		if !b.def.misread {
			b.refuse(b.at("inputs"), "", "needs two or more inputs")
		}
		return
	}
	fields := b.inputs[0]
	b.op.Fields, b.op.Forwards = fields, make([][]field.Col, len(b.inputs))
	for i, input := range b.inputs {
		switch fault := b.difference(fields, input); {
		case b.report.Full():
			return
		case fault != "":
			b.refuse(b.at("inputs").Index(i), "", "needs the fields of %q in each input, but %q %s", b.def.Inputs[0], b.def.Inputs[i], fault)
		case fields.Equal(input):
			b.op.Forwards[i] = b.identity(len(fields))[0]
		default:
			b.op.Forwards[i] = fields.In(input)
		}
	}
}

// statedFields returns the definition's fields, or nil where they are faulty.
func (b *binding) statedFields() field.Schema {
	d := b.def
	switch {
	case len(d.Fields) == 0:
		if !d.misread {
			b.refuse(b.at("fields"), "", "needs at least one field")
		}
		return nil
	case slices.ContainsFunc(d.Fields, func(f field.Field) bool { return f.Type == field.Null }):
		return nil
	case d.src.Exists(): // reading has checked the names
		return d.Fields
	case slices.ContainsFunc(d.Fields, func(f field.Field) bool { return f.Name == "" }):
		b.refuse(d.src, "", "has a field without a name")
	case repeated(d.Fields, func(f field.Field) string { return f.Name }) >= 0:
		b.refuse(d.src, "", "has two fields of one name")
	}
	return slices.Clone(d.Fields)
}
