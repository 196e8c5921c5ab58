// Package algebra holds a script as relational operators, between binding and the program.
//
// A plan's operators read columns by position. Here a column has one id in the whole script, so a subquery can
// read the columns of the query around it, and an operator can be moved without renumbering anything. [Graph.Apply]
// removes such a correlation as soon as the subquery is joined to its query, and [Graph.Lower] turns what is left
// into the operators of a program.
//
// Each operator has a file, with its constructor and the methods of [operator].
package algebra

import (
	"slices"

	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Column identifies a column in a Graph. An expression holds it in the place of a position.
type Column = field.Col

// Graph holds the nodes and columns of a script.
type Graph struct {
	// Origin is given to each node that is made.
	Origin Origin

	// nodes are in the order made, so each comes after its inputs.
	nodes   []*Node
	columns []column
	marks   int32
}

// Origin says which part of the script a node comes from.
type Origin struct {
	// Owner names the CTE, view or aliased subquery. It is empty in a script's last query.
	Owner string
	At    diag.Span
}

type column struct {
	field.Field
	// table is the name or alias of its table, which tells it from other columns of its name.
	table string
	// firstReader is the least index of a node that could read it.
	firstReader int32
	// mark equals Graph.marks while the column is in the set that was marked last.
	mark int32
}

// Node is an operator with its inputs. A node may have several readers, but the two inputs of a join have no
// column in common: [Graph.Copy] gives a second reader columns of its own.
type Node struct {
	Columns []Column

	op     operator
	inputs []*Node
	origin Origin
	// name is the user's name for the node's result, and table that by which a FROM clause reads it.
	name, table string
	// broadcast is where a hint asks for the node's rows to be broadcast, if one does.
	broadcast diag.Span
	// hintName is what a hint would call the node.
	hintName string
	index    int32
}

// operator is what each kind of node must be able to do.
type operator interface {
	// reads calls read with the input columns that it takes to compute the wanted columns of n.
	reads(n *Node, wanted func(Column) bool, read func(Column))
	// decorrelate rewrites n, which depends on outer columns, so that it is computed for all their values at once.
	decorrelate(d *decorrelation, n *Node) decorrelated
	// lower adds n's operators to the program, whose inputs are there already.
	lower(l *lowering, n *Node) output
}

func (g *Graph) add(op operator, columns []Column, inputs ...*Node) *Node {
	n := &Node{Columns: columns, op: op, inputs: inputs, origin: g.Origin, index: g.Size()}
	g.nodes = append(g.nodes, n)
	return n
}

// Size is the number of nodes.
func (g *Graph) Size() int32 { return int32(len(g.nodes)) }

// NameResult gives the user's name for a result to the last operator that it takes, if that has no name yet, and was
// made since the graph had some size.
func (g *Graph) NameResult(n *Node, since int32, name string) {
	for n.index >= since && n.name == "" {
		if _, copies := n.op.(*copyColumns); !copies {
			n.name = name
			return
		}
		n = n.inputs[0]
	}
}

// Alias records the name by which a FROM clause reads a node.
func (n *Node) Alias(table string) { n.table = table }

// NewColumn makes a column. Its id is greater than that of any earlier one.
func (g *Graph) NewColumn(name string, t field.Type) Column {
	g.columns = append(g.columns, column{Field: field.Field{Name: name, Type: t}, firstReader: g.Size()})
	return g.NextColumn() - 1
}

// NextColumn is the id that the next column will get.
func (g *Graph) NextColumn() Column { return Column(len(g.columns)) }

// Field returns a column's name and type.
func (g *Graph) Field(c Column) field.Field { return g.columns[c].Field }

// Read returns the expression for a column's value. A column of bare NULLs stays one, so it takes any type.
func (g *Graph) Read(c Column) *expr.Expr {
	if t := g.columns[c].Type; t != field.Null {
		return expr.NewColumn(0, c, t)
	}
	return expr.NewLiteral(field.Value{})
}

// ReadAll is Read for each of some columns.
func (g *Graph) ReadAll(columns []Column) []*expr.Expr {
	values := make([]*expr.Expr, len(columns))
	for i, c := range columns {
		values[i] = g.Read(c)
	}
	return values
}

// twins makes a new column like each of some others.
func (g *Graph) twins(columns []Column) []Column {
	twins := make([]Column, len(columns))
	for i, c := range columns {
		twins[i] = g.NewColumn(g.columns[c].Name, g.columns[c].Type)
		g.columns[twins[i]].table = g.columns[c].table
	}
	return twins
}

// mark makes some columns the set that marked tests for, in place of the last one.
func (g *Graph) mark(columns []Column) {
	g.marks++
	for _, c := range columns {
		g.columns[c].mark = g.marks
	}
}

func (g *Graph) marked(c Column) bool { return g.columns[c].mark == g.marks }

// readAll calls read with each column of e, which may be nil.
func readAll(e *expr.Expr, read func(Column)) {
	for c := range e.Columns() {
		read(c.Col)
	}
}

func readEach(columns []Column, read func(Column)) {
	for _, c := range columns {
		read(c)
	}
}

// withAll returns some columns, followed by those of others that are not among them.
func withAll(columns, others []Column) []Column {
	columns = slices.Clip(columns)
	for _, c := range others {
		if !slices.Contains(columns, c) {
			columns = append(columns, c)
		}
	}
	return columns
}
