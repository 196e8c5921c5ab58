package engine

import (
	"slices"
	"sync"
	"time"

	"github.com/dagc/dagc/engine/internal/join"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/table"
)

// Shortcuts tell a scan which rows will be dropped later, so that it need not decode them: those that fail the filter
// right after it, and those whose keys the built side of a hash join further on does not have.

// onlyReader returns the link to the one node that reads n, unless n must see all rows to check a promise.
func (n *node) onlyReader() *link {
	if len(n.out) != 1 || n.Dynamic || n.out[0].cached || (n.Stats != nil && len(n.Stats.Unique) > 0) {
		return nil
	}
	return n.out[0]
}

// wanted returns a condition that holds of all rows which matter to a source's readers, or nil.
func (n *node) wanted() *expr.Expr {
	var conditions []*expr.Expr
	for _, l := range n.out {
		if l.reader.Kind != plan.Filter {
			return nil
		}
		conditions = append(conditions, l.reader.Where)
	}
	if len(conditions) == 0 {
		return nil
	}
	return expr.NewOr(conditions...)
}

func (j *job) takeShortcuts() {
	for i := range j.nodes {
		switch n := &j.nodes[i]; {
		case n.source != nil:
			n.filterInScan()
			n.skipUnusedColumns()
		case n.Strategy.HashJoins() && !n.Dynamic:
			j.passKeys(n)
		}
	}
}

// filterInScan has a source test what its filter would, but for conditions that can fail.
func (n *node) filterInScan() {
	l := n.onlyReader()
	if l == nil || l.reader.Kind != plan.Filter {
		return
	}
	var moved, left []*expr.Expr
	for _, conjunct := range l.reader.Where.Conjuncts() {
		if conjunct.CanFail() {
			left = append(left, conjunct)
		} else {
			moved = append(moved, conjunct)
		}
	}
	if moved == nil {
		return
	}
	n.source.selection.Where = expr.NewAnd(moved...)
	l.reader.condition = expr.NewAnd(left...)
}

// skipUnusedColumns finds the columns of a source that nothing after its scan looks at.
func (n *node) skipUnusedColumns() {
	used, l := make([]bool, len(n.Fields)), n.onlyReader()
	for ; l != nil && l.reader.Kind == plan.Filter && l.passesAnyValues(); l = l.reader.onlyReader() {
		for c := range l.reader.condition.Columns() {
			used[c.Col] = true
		}
	}
	if l == nil || !l.passesAnyValues() || n.source.layout != nil {
		return
	}
	reader := l.reader.Node
	if reader.Kind == plan.Combine {
		reader = reader.Of
	}
	known := reader.Reads(slices.Repeat([]bool{true}, len(reader.Fields)), func(side int, col field.Col) {
		if side < len(l.reader.in) && l.reader.in[side] == l {
			used[col] = true
		}
	})
	for col := range used {
		if known && !used[col] {
			n.source.selection.Unused = append(n.source.selection.Unused, field.Col(col))
		}
	}
}

// passesAnyValues reports whether the channel itself looks at no column.
func (l *link) passesAnyValues() bool { return len(l.Keys) == 0 && l.Local == physical.NoLocal }

// blanked puts zeros, which all batches share, in the place of the columns that a scan has left out.
func (s *source) blanked(batch *column.Batch) *column.Batch {
	if len(s.selection.Unused) == 0 {
		return batch
	}
	batch = &column.Batch{Rows: batch.Rows, Columns: slices.Clone(batch.Columns)}
	for _, col := range s.selection.Unused {
		t := s.fields[col].Type
		batch.Columns[col] = blanks()[t.Storage()].Slice(0, batch.Rows)
		batch.Columns[col].Type = t
	}
	return batch
}

var blanks = sync.OnceValue(func() map[field.Storage]*column.Vector {
	byStorage := map[field.Storage]*column.Vector{}
	for _, t := range []field.Type{field.Long, field.Double, field.String, field.HugeInt} {
		v := column.Make(t, table.BatchRows)
		byStorage[t.Storage()] = &v
	}
	return byStorage
})

// builtKeys gathers one key of a join's built side from all of its tables.
type builtKeys struct {
	col field.Col
	// mostRows is how many keys are worth it.
	mostRows float64
	ready    chan struct{}
	// set is nil if there is none, or not yet.
	set *join.KeySet

	mutex   sync.Mutex
	vectors []*column.Vector
}

// scanKey says that a value, which is computed from one column of a source, must be among a join's built keys.
type scanKey struct {
	*builtKeys
	value *expr.Expr
}

func (j *job) passKeys(n *node) {
	built, _ := n.Strategy.BuildSide()
	if n.JoinType.Preserves(1-built) && n.JoinType != plan.Semi {
		return
	}
	for i, col := range n.Keys[1-built] {
		t := n.Inputs[1-built].From.Fields[col].Type
		if t.Storage() != field.Ints || n.NullsMatch(i) {
			continue
		}
		keys := &builtKeys{col: n.Keys[built][i], ready: make(chan struct{})}
		j.passKey(n.in[1-built], scanKey{keys, expr.NewColumn(0, col, t)})
		if keys.mostRows > 0 {
			n.builtKeys = append(n.builtKeys, keys)
		}
	}
}

// passKey follows a key, over the rows of a link, back to the sources from which it comes.
func (j *job) passKey(l *link, key scanKey) {
	n := &j.nodes[l.From.Index]
	if l.Exchange == physical.Batch || n.onlyReader() == nil { // A join starts only when its batch inputs have ended.
		return
	}
	if n.source != nil {
		n.source.keys, key.mostRows = append(n.source.keys, key), max(key.mostRows, n.Estimate.Rows, 1)
		return
	}
	if n.Limited || n.Offset > 0 || n.Kind.Iterates() || n.Kind == plan.Expand || n.Kind == plan.Sink {
		return
	}
	for side := range n.Inputs {
		value := n.origin(columnIn(key.value), side)
		if value == nil || columnIn(value) == nil {
			continue
		}
		if value.Op == expr.Column || (key.value.Op == expr.Column && value.Find(seesNulls) == nil && !value.CanFail()) {
			j.passKey(n.in[side], scanKey{key.builtKeys, key.value.Substitute(func(*expr.Expr) *expr.Expr { return value })})
		}
	}
}

func seesNulls(e *expr.Expr) bool { return !e.Strict() }

// columnIn returns the one column that an expression reads, or nil.
func columnIn(e *expr.Expr) (only *expr.Expr) {
	for c := range e.Columns() {
		if only != nil && !only.Equal(c) {
			return nil
		}
		only = c
	}
	return only
}

// origin returns what an output column is in the rows of an input, if leaving out the rows with some value of that
// would remove the outputs with the value and change no other. Otherwise it returns nil.
func (n *node) origin(out *expr.Expr, side int) *expr.Expr {
	if n.Kind == plan.Map {
		return n.Select[out.Col]
	}
	col := n.Forwards[side][out.Col]
	switch {
	case n.Kind.Pairs() && n.JoinType.Pads(side):
		return nil
	case n.Kind.Pairs() && col == field.None && (n.JoinType == plan.Inner || n.JoinType == plan.Semi):
		if key := slices.Index(n.Keys[1-side], n.Forwards[1-side][out.Col]); key >= 0 && out.Type.EqualMeansIdentical() {
			col = n.Keys[side][key]
		}
	case n.Kind.Groups() || n.Kind == plan.Combine || n.Kind == plan.Window:
		key := slices.Index(n.Keys[0], col)
		if key < 0 || !out.Type.EqualMeansIdentical() {
			return nil
		}
		col = n.InputKeys(0)[key]
	}
	if col == field.None || n.Inputs[side].From.Fields[col].Type != out.Type {
		return nil
	}
	return expr.NewColumn(0, col, out.Type)
}

// add takes the keys of one of some tables.
func (b *builtKeys) add(built *join.Table, tables int, memory *spill.Holder) {
	b.mutex.Lock()
	defer b.mutex.Unlock()
	if b.vectors = append(b.vectors, built.Column(b.col)); len(b.vectors) < tables {
		return
	}
	if !slices.Contains(b.vectors, nil) {
		b.set = join.NewKeySet(b.vectors, b.mostRows, memory)
	}
	b.vectors = nil
	close(b.ready)
}

// awaitKeys waits for the keys of all joins that have some for the source. The plan does not know of this wait, so the
// task gives it up if no other works meanwhile.
func (t *task) awaitKeys() {
	const patience = 5 * time.Millisecond
	if len(t.source.keys) == 0 {
		return
	}
	t.pause()
	defer t.resume()
	ticks := time.NewTicker(patience)
	defer ticks.Stop()
	for keys, turns := t.source.keys, int64(-1); len(keys) > 0; {
		select {
		case <-keys[0].ready:
			keys = keys[1:]
		case <-ticks.C:
			if len(t.job.cores) == 0 && turns == t.job.turns.Load() {
				return
			}
			turns = t.job.turns.Load()
		}
	}
}

// selected returns what the scan knows by now of the rows that are of use.
func (s *source) selected() table.Selection {
	selection := s.selection
	for _, key := range s.keys {
		select {
		case <-key.ready:
			if key.set != nil {
				selection.Keys = append(selection.Keys, key.filter())
			}
		default:
		}
	}
	return selection
}

func (k scanKey) filter() table.KeyFilter {
	read := columnIn(k.value)
	filter := table.KeyFilter{Col: read.Col, Keep: k.set.Keep}
	if k.value.Op == expr.Column {
		filter.Min, filter.Max = k.set.Range(read.Type)
		return filter
	}
	value := k.value.Substitute(func(*expr.Expr) *expr.Expr { return expr.NewColumn(0, 0, read.Type) })
	filter.Keep = func(v *column.Vector, rows []int32) []int32 {
		values, err := value.Eval(&column.Batch{Rows: v.Len(), Columns: []column.Vector{*v}})
		if err != nil {
			return rows
		}
		return k.set.Keep(&values, rows)
	}
	return filter
}
