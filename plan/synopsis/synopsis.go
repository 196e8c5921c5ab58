// Package synopsis knows how a table's values go together, and so what share of its rows a condition or a join keeps.
//
// A table's rows are divided into cells, within which the columns are taken as independent. There are two kinds.
// A model (histogram.go) has a few dozen cells and a histogram of each column in each. It holds no rows, and is
// what statistics files carry. A sample (sample.go) has a cell for each of some rows of the files.
//
// A View gives each cell a weight: how much of a data set stems from it. A condition changes the weights, and so does
// a join, by the partners that each cell finds across a bridge (bridge.go). Views of joined tables refer to each
// other, which is belief propagation: as far as the cells tell, it is exact where the joins form a tree (join.go).
package synopsis

import (
	"sync"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// Table is some columns of a source, whose rows are divided into the same cells. Goroutines may share it.
type Table struct {
	// Rows is how many the source had when it was looked at.
	Rows float64
	// sizes counts the rows in each cell of a model, and sample is nil for one.
	sizes   []float32
	sample  *sample
	encoded string
	// columns counts those that a model has been given.
	columns field.Col

	all        selection
	lock       sync.Mutex
	selections []*selection
}

// Column is one column of a Table.
type Column struct {
	table *Table
	typ   field.Type
	// histogram is a model's. It returns nil where that is damaged.
	histogram func() *Histogram
	encoded   string
	// place tells the table's columns apart. A sample's is that among the source's fields, and it has values once they are read.
	place  field.Col
	values *column.Vector
	// drifts reports that rows which lie close together in the files have like values.
	drifts bool

	// bins describes a model's bins. Bridges and figures hold what has been worked out with other columns.
	bins             func() *binSide
	bridges, figures sync.Map
}

// Table returns the table that the column belongs to.
func (c *Column) Table() *Table { return c.table }

// Encoded returns the text that a model's column was made from, and that of its cells. Both are empty for a sample.
func (c *Column) Encoded() (histogram, cells string) { return c.encoded, c.table.encoded }

// partial reports whether the cells are only some of the table's rows.
func (t *Table) partial() bool { return t.sample != nil && !t.sample.Whole }

// everything weighs each cell by its rows. A sample must have been read.
func (t *Table) everything() weights {
	if t.sample != nil {
		return allRows(t.sample.rows)
	}
	w := weights{cells: counting(len(t.sizes)), of: t.sizes}
	for _, size := range t.sizes {
		w.total += float64(size)
	}
	return w
}
