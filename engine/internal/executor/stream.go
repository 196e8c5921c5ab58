package executor

import (
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/physical"
)

// Pass hands on its input as it is. It serves the operators whose work is done by the channel into them.
func Pass(t Task, _ *physical.Node) error {
	for batch := range t.Input(0) {
		t.Emit(batch)
	}
	return nil
}

// Map computes the node's Select for each row.
func Map(t Task, n *physical.Node) error {
	for batch := range t.Input(0) {
		out, err := expr.Project(n.Select, batch)
		if err != nil {
			return err
		}
		t.Emit(out)
	}
	return nil
}

// Filter keeps the rows for which the node's Where is true.
func Filter(t Task, n *physical.Node) error {
	for batch := range t.Input(0) {
		rows, err := n.Where.Filter(batch)
		if err != nil {
			return err
		}
		if len(rows) < batch.Rows {
			batch = batch.Gather(rows)
		}
		t.Emit(batch)
	}
	return nil
}

// Expand yields a row for each of the node's lists and each row of its input.
func Expand(t Task, n *physical.Node) error {
	for batch := range t.Input(0) {
		for _, list := range n.Rows {
			out, err := expr.Project(list, batch)
			if err != nil {
				return err
			}
			t.Emit(out)
		}
	}
	return nil
}

// Values yields the node's constant rows.
func Values(t Task, n *physical.Node) error {
	out := column.NewBatch(n.Fields)
	for _, list := range n.Rows {
		row, err := expr.Project(list, &column.Batch{Rows: 1})
		if err != nil {
			return err
		}
		out.Append(row)
	}
	t.Emit(out)
	return nil
}
