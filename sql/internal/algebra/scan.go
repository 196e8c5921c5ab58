package algebra

import (
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// scan reads an operator that the program has already. All scans of a table share its source.
type scan struct {
	leaf
	ref plan.Ref
}

// Scan reads the fields of an operator, as new columns.
func (g *Graph) Scan(ref plan.Ref, fields field.Schema) *Node {
	// Tables are wide, so room for several spares most of the copying as the list grows.
	const tablesAhead = 6
	if g.columns == nil {
		g.columns = make([]column, 0, len(fields)*tablesAhead)
	}
	columns := make([]Column, len(fields))
	for i, f := range fields {
		columns[i] = g.NewColumn(f.Name, f.Type)
	}
	return g.add(&scan{ref: ref}, columns)
}

func (op *scan) lower(l *lowering, n *Node) output {
	out := output{ref: op.ref}
	for i, c := range n.Columns {
		if l.isWanted(c, n) {
			out.places = append(out.places, place{c, field.Col(i)})
		}
	}
	return out
}
