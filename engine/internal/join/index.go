package join

import (
	"github.com/dagc/dagc/engine/internal/batches"
	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Built is the side of a join that is held in memory.
type Built interface {
	// Rows returns all of its rows.
	Rows() *column.Batch
	// find returns the rows that may be partners of a batch's. A pair may be in several spans.
	find(batch *column.Batch) []spans
}

// Spec says how to index one side of a join.
type Spec struct {
	// Side is the one to index.
	Side   int
	Fields [2]field.Schema
	// Keys are the columns that the index matches, and NullsMatch says for each whether nulls equal each other.
	Keys       [2][]field.Col
	NullsMatch func(key int) bool
	// Condition is what a Matcher will test the pairs against. It may be nil.
	Condition *expr.Expr
	// Crowded is how many rows must share a key before the index also uses the condition to tell them apart.
	Crowded int
}

// Index holds the rows of a built side, and finds them by key. Tasks may share it.
type Index struct {
	rows   *column.Batch
	byKeys *lookup
	// byCondition has a lookup for each path in the condition, where keys alone leave many rows to try.
	byCondition []*lookup
}

// NewIndex indexes some batches. It empties the list that it is given.
func NewIndex(spec Spec, parts []*column.Batch) *Index {
	x := &Index{rows: batches.Concat(parts, spec.Fields[spec.Side])}
	clear(parts)
	var own path
	for i := range spec.Keys[spec.Side] {
		k := key{nullsMatch: spec.NullsMatch(i)}
		for side, cols := range spec.Keys {
			k.sides[side] = expr.NewColumn(side, cols[i], spec.Fields[side][cols[i]].Type)
		}
		own.keys = append(own.keys, k)
	}
	x.byKeys, _ = newLookup(own, spec.Side, x.rows) // Columns cannot fail.
	if spec.Condition == nil || x.byKeys.crowding() <= float64(spec.Crowded) {
		return x
	}
	for _, p := range pathsOf(spec.Condition, own, spec.Side) {
		l, err := newLookup(p, spec.Side, x.rows)
		if err != nil { // The condition as a whole may well guard the part that failed.
			x.byCondition = nil
			break
		}
		x.byCondition = append(x.byCondition, l)
	}
	return x
}

// Rows implements Built.
func (x *Index) Rows() *column.Batch { return x.rows }

// Memory is about what the index takes, in bytes.
func (x *Index) Memory() int64 {
	total := x.rows.Memory() + x.byKeys.memory()
	for _, l := range x.byCondition {
		total += l.memory()
	}
	return total
}

func (x *Index) find(batch *column.Batch) (found []spans) {
	for _, l := range x.byCondition {
		s, err := l.find(batch)
		if err != nil {
			found = nil
			break
		}
		found = append(found, s)
	}
	if found == nil {
		s, _ := x.byKeys.find(batch)
		found = []spans{s}
	}
	return found
}

// Solution is a task's part of a solution set: one row for each key. It may change only while nobody reads it.
type Solution struct {
	rows  *column.Batch
	keys  []field.Col
	ids   keyed.Table
	texts int64 // bytes
}

// NewSolution returns one without rows.
func NewSolution(fields field.Schema, keys []field.Col) *Solution {
	return &Solution{rows: column.NewBatch(fields), keys: keys}
}

// Rows returns all of its rows.
func (s *Solution) Rows() *column.Batch { return s.rows }

// Memory is about what the rows and their keys take, in bytes.
func (s *Solution) Memory() int64 { return keyed.Capacity(s.rows) + s.texts + s.ids.Memory() }

// Put adds rows, in place of those with their keys. It returns one of them that changed a row, or -1.
func (s *Solution) Put(batch *column.Batch) (changed int) {
	ids, added := s.ids.Insert(batch.Pick(s.keys))
	s.rows.AppendRows(batch, added)
	s.texts += keyed.TextBytes(s.rows.Slice(s.rows.Rows-len(added), s.rows.Rows))
	changed = -1
	for row, id := range ids {
		if len(added) > 0 && int(added[0]) == row {
			added = added[1:]
			continue
		}
		if !keyed.Equal(batch, row, s.rows, int(id)) {
			changed = row
		}
		for c := range batch.Columns { // even if they are equal, as 0.0 and -0.0 are
			s.rows.Columns[c].Set(int(id), batch.Columns[c].Value(row))
		}
	}
	return changed
}

// ProbedBy returns the solution as the built side of a join. cols are the probing side's columns for its keys.
// Nulls find each other, so the join's condition must rule them out where they do not match.
func (s *Solution) ProbedBy(cols []field.Col) Built { return probedSolution{s, cols} }

type probedSolution struct {
	*Solution
	cols []field.Col
}

func (s probedSolution) find(batch *column.Batch) []spans {
	return []spans{spansOf(s.ids.Find(batch.Pick(s.cols)), nil)}
}
