package synopsis

import (
	"slices"
	"sync"

	"github.com/dagc/dagc/plan/expr"
)

// A selection is a table's rows that meet one condition, or all of them. The table keeps it with what has been worked
// out from it, since the passes of the optimizer, and the variants that advice compiles, ask the same again.
type selection struct {
	// condition reads the columns by their places.
	condition *expr.Expr
	hash      uint64
	// passed is the share of each cell that meets it, and rows is that times the cell's size.
	passed, rows weights
	// slack is how much of the table a sample may have skipped, if one of the columns drifts.
	slack float64
	// failed reports that the condition cannot be tested.
	failed bool

	messages sync.Map // by route
}

// A route is a crossing, for a message or for a reach.
type route struct {
	crossing
	reach bool
}

// maxSelections bounds what a table of a long-lived catalog remembers.
const maxSelections = 64

// test returns the selection by a condition.
func (t *Table) test(condition *expr.Expr, columnOf func(*expr.Expr) Ref) *selection {
	var columns []*Column
	byPlace := condition.Substitute(func(c *expr.Expr) *expr.Expr {
		read := columnOf(c).Column
		columns = append(columns, read)
		return expr.NewColumn(0, read.place, read.typ)
	})
	hash := byPlace.Hash()
	t.lock.Lock()
	defer t.lock.Unlock()
	for _, s := range t.selections {
		if s.hash == hash && s.condition.Equal(byPlace) {
			return s
		}
	}
	s := &selection{condition: byPlace, hash: hash}
	if t.sample != nil {
		s.onSample(t.sample, columns)
	} else {
		s.onModel(t, t.testModel(condition, columnOf))
	}
	t.selections = append(t.selections[len(t.selections)/maxSelections:], s)
	return s
}

func (s *selection) onSample(rows *sample, columns []*Column) {
	passed, ok := rows.test(s.condition, columns)
	s.passed, s.rows, s.failed = passed, passed, !ok
	if ok && slices.ContainsFunc(columns, func(c *Column) bool { return c.drifts }) {
		s.slack = rows.Gap
	}
}

func (s *selection) onModel(t *Table, shares []float32) {
	s.passed, s.failed = room(len(shares)), shares == nil
	for cell, share := range shares {
		if share > 0 {
			s.passed.add(int32(cell), min(share, 1))
		}
	}
	s.rows = t.everything().and(s.passed)
}

// carry returns a view's message, or its reach.
func (c crossing) carry(from *View, reach bool) message {
	send := c.bridge.carry
	if reach {
		send = c.bridge.reach
	}
	if from.selection == nil {
		return send(c.to, from.weigh())
	}
	known, ok := from.selection.messages.Load(route{c, reach})
	if !ok {
		known, _ = from.selection.messages.LoadOrStore(route{c, reach}, send(c.to, from.weigh()))
	}
	return known.(message)
}
