// Package aggregate computes aggregate functions for many groups at once.
package aggregate

import (
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// Step is the part of an aggregation that an operator does.
type Step uint8

// A Partial step turns rows into partial results, one column each and two for an avg. A Final one reads those.
const (
	Whole Step = iota
	Partial
	Final
)

// Set holds the running results of some aggregates, by group.
type Set struct {
	step  Step
	parts []part
}

// part is an aggregate, or the sum or the count of an avg.
type part struct {
	accumulator
	input *expr.Expr // nil for count(*)
	// divides marks the count of an avg, which follows its sum.
	divides bool
}

type accumulator interface {
	// add folds each value into its group. The ids are below groups.
	add(ids []int32, groups int, values *column.Vector)
	result(groups int) (column.Vector, error)
	memory() int64
}

// New starts an aggregation. In a Final step, the partial results begin at the column first.
func New(aggregates []expr.Aggregate, step Step, first field.Col) *Set {
	s := &Set{step: step}
	add := func(a expr.Aggregate, divides bool) {
		input := a.Arg
		if step == Final {
			input = expr.NewColumn(0, first+field.Col(len(s.parts)), a.Type())
		}
		s.parts = append(s.parts, part{newAccumulator(a, step), input, divides})
	}
	for _, a := range aggregates {
		if a.Reducer == expr.Avg {
			add(expr.Aggregate{Reducer: expr.Sum, Arg: expr.NewCast(a.Arg, field.Double)}, false)
			add(expr.Aggregate{Reducer: expr.Count, Arg: a.Arg}, true)
		} else {
			add(a, false)
		}
	}
	return s
}

func newAccumulator(a expr.Aggregate, step Step) accumulator {
	switch {
	case a.Reducer == expr.Count:
		return &count{merges: step == Final}
	case a.Reducer == expr.CountDistinct:
		return &countDistinct{}
	case a.Reducer == expr.Min:
		return &extreme{best: column.Vector{Type: a.Type()}, sign: -1}
	case a.Reducer == expr.Max:
		return &extreme{best: column.Vector{Type: a.Type()}, sign: 1}
	case a.Type() == field.Double:
		return &doubleSum{}
	default:
		return &integerSum{}
	}
}

// Add folds each row into the group with its id. The ids are below groups.
func (s *Set) Add(rows *column.Batch, ids []int32, groups int) error {
	for _, p := range s.parts {
		var values column.Vector
		if p.input != nil {
			var err error
			if values, err = p.input.Eval(rows); err != nil {
				return err
			}
		}
		p.add(ids, groups, &values)
	}
	return nil
}

// Results ends the aggregation, and returns its columns.
func (s *Set) Results(groups int) ([]column.Vector, error) {
	var columns []column.Vector
	for _, p := range s.parts {
		v, err := p.result(groups)
		if err != nil {
			return nil, err
		}
		if !p.divides || s.step == Partial {
			columns = append(columns, v)
			continue
		}
		sums := columns[len(columns)-1].Doubles
		for i, n := range v.Ints {
			sums[i] /= float64(n)
		}
	}
	return columns, nil
}

// Memory is about what the results take, in bytes.
func (s *Set) Memory() (total int64) {
	for _, p := range s.parts {
		total += p.memory()
	}
	return total
}
