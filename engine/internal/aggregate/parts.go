package aggregate

import (
	"slices"

	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// newPart deals with the clauses of a call one at a time: FILTER, then DISTINCT, then ORDER BY.
func newPart(call expr.Aggregate) part {
	switch filter := call.Filter; {
	case filter != nil:
		call.Filter = nil
		return &filtered{newPart(call), filter}
	case call.Distinct:
		inputs, rest := overOwnColumns(call)
		rest.Distinct = false
		return &distinct{nested: nest(rest), inputs: inputs}
	case len(call.Order) > 0:
		inputs, rest := overOwnColumns(call)
		o := &ordered{inputs: inputs}
		for _, key := range rest.Order {
			o.order = append(o.order, field.SortKey{Col: key.Expr.Col, Desc: key.Desc, NullsFirst: key.NullsFirst})
		}
		rest.Order = nil
		o.nested = nest(rest)
		return o
	default:
		return newPlain(call)
	}
}

// overOwnColumns returns the different values that a call computes for a row, and the call over a batch of those.
func overOwnColumns(call expr.Aggregate) (inputs []*expr.Expr, rest expr.Aggregate) {
	rest = call.Map(func(e *expr.Expr) *expr.Expr {
		if e.Op == expr.Literal {
			return e
		}
		at := slices.IndexFunc(inputs, e.Equal)
		if at < 0 {
			at, inputs = len(inputs), append(inputs, e)
		}
		return expr.NewColumn(0, field.Col(at), e.Type)
	})
	return inputs, rest
}

func pickIDs(ids, rows []int32) []int32 {
	picked := make([]int32, len(rows))
	for i, row := range rows {
		picked[i] = ids[row]
	}
	return picked
}

// plain feeds the arguments of a call to an accumulator.
type plain struct {
	accumulator
	args []*expr.Expr
}

func (p *plain) add(rows *column.Batch, ids []int32, groups int) error {
	args, err := expr.Project(p.args, rows)
	if err == nil {
		p.accumulate(ids, groups, args.Columns)
	}
	return err
}

// filtered passes on the rows that meet a condition.
type filtered struct {
	part
	condition *expr.Expr
}

func (f *filtered) add(rows *column.Batch, ids []int32, groups int) error {
	kept, err := f.condition.Filter(rows)
	if err != nil {
		return err
	}
	if len(kept) < rows.Rows {
		rows, ids = rows.Gather(kept), pickIDs(ids, kept)
	}
	return f.part.add(rows, ids, groups)
}

// nested is a whole aggregate as a part of another Set.
type nested struct{ set *Set }

func nest(a expr.Aggregate) nested { return nested{New([]expr.Aggregate{a}, Whole, 0)} }

func (n nested) result(groups int) (column.Vector, error) {
	columns, err := n.set.Results(groups)
	if err != nil {
		return column.Vector{}, err
	}
	return columns[0], nil
}

// distinct passes on the first row of each group that has some values.
type distinct struct {
	nested
	inputs []*expr.Expr
	seen   keyed.Table
}

func (d *distinct) add(rows *column.Batch, ids []int32, groups int) error {
	values, err := expr.Project(d.inputs, rows)
	if err != nil {
		return err
	}
	group := column.Make(field.Long, len(ids))
	for row, id := range ids {
		group.Ints[row] = int64(id)
	}
	_, added := d.seen.Insert(&column.Batch{Rows: len(ids), Columns: append(slices.Clip(values.Columns), group)})
	return d.set.Add(values.Gather(added), pickIDs(ids, added), groups)
}

func (d *distinct) memory() int64 { return d.set.Memory() + d.seen.Memory() }

// ordered holds all rows back, and passes them on sorted.
type ordered struct {
	nested
	inputs []*expr.Expr
	order  field.Order
	held   heldRows
}

func (o *ordered) add(rows *column.Batch, ids []int32, _ int) error {
	values, err := expr.Project(o.inputs, rows)
	if err == nil {
		o.held.add(values, ids)
	}
	return err
}

func (o *ordered) result(groups int) (column.Vector, error) {
	for rows := range slices.Chunk(o.held.sorted(o.order), column.BatchRows) {
		if err := o.set.Add(o.held.values.Gather(rows), pickIDs(o.held.ids, rows), groups); err != nil {
			return column.Vector{}, err
		}
	}
	return o.nested.result(groups)
}

func (o *ordered) memory() int64 { return o.held.memory() }

// heldRows keeps rows, each with the id of its group.
type heldRows struct {
	values *column.Batch
	ids    []int32
	bytes  int64
}

func (h *heldRows) add(values *column.Batch, ids []int32) {
	if h.values == nil {
		h.values = values.Gather(nil)
	}
	h.values.Append(values)
	h.ids = append(h.ids, ids...)
	h.bytes += values.Memory()
}

func (h *heldRows) sorted(order field.Order) []int32 {
	if len(h.ids) == 0 {
		return nil
	}
	return keyed.Sort(h.values, order)
}

func (h *heldRows) memory() int64 { return h.bytes + int64(len(h.ids))*(4+keyed.SortMemory) }
