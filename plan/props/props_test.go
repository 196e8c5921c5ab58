package props

import (
	"slices"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

type cols = []field.Col

const none = field.None

func operator(kind plan.Kind, forwards ...cols) *plan.Operator {
	return &plan.Operator{Kind: kind, Fields: make(field.Schema, len(forwards[0])), Forwards: forwards}
}

func join(joinType plan.JoinType, left, right cols) *plan.Operator {
	op := operator(plan.Join, left, right)
	op.JoinType, op.Keys = joinType, [2]cols{{0}, {0}}
	return op
}

func classesOf(f Facts, columns int) cols {
	classes := make(cols, columns)
	for col := range classes {
		classes[col] = f.Class(field.Col(col))
	}
	return classes
}

func TestEqualFields(t *testing.T) {
	plain, twins := &Facts{}, &Facts{same: cols{0, 0, 2}}
	wide := make(cols, 600)
	for i := range wide {
		wide[i] = field.Col(i % 599)
	}
	for name, test := range map[string]struct {
		op     *plan.Operator
		inputs []*Facts
		want   cols
	}{
		"forwarded twice":      {operator(plan.Map, cols{1, none, 1}), []*Facts{plain}, cols{0, 1, 0}},
		"renamed":              {operator(plan.Map, cols{2, 1, 0}), []*Facts{twins}, cols{0, 1, 1}},
		"in a wide row":        {operator(plan.Map, wide), []*Facts{plain}, wide},
		"inner join keys":      {join(plan.Inner, cols{0, none}, cols{none, 0}), []*Facts{plain, plain}, cols{0, 0}},
		"through a lost key":   {join(plan.Inner, cols{1, none}, cols{none, 1}), []*Facts{twins, twins}, cols{0, 0}},
		"outer join keys":      {join(plan.LeftOuter, cols{0, none}, cols{none, 0}), []*Facts{plain, plain}, cols{0, 1}},
		"in all of a union":    {operator(plan.Union, cols{0, 1, 2}, cols{1, 0, 2}), []*Facts{twins, twins}, cols{0, 0, 2}},
		"in a part of a union": {operator(plan.Union, cols{0, 1, 2}, cols{0, 2, 1}), []*Facts{twins, twins}, cols{0, 1, 2}},
	} {
		if got := classesOf(Derive(test.op, test.inputs), len(test.want)); !slices.Equal(got, test.want) {
			t.Errorf("%s: classes %v, want %v", name, got, test.want)
		}
	}
}

func TestUniqueKeys(t *testing.T) {
	keyed, other, plain := &Facts{Unique: []cols{{0}}}, &Facts{Unique: []cols{{1}}}, &Facts{}
	left, right := cols{1, none}, cols{none, 1}
	for name, test := range map[string]struct {
		op     *plan.Operator
		inputs []*Facts
		on     cols
		want   bool
	}{
		"map":                 {operator(plan.Map, cols{none, 0}), []*Facts{keyed}, cols{1}, true},
		"flat_map":            {operator(plan.FlatMap, cols{0}), []*Facts{keyed}, cols{0}, false},
		"one partner":         {join(plan.Inner, left, right), []*Facts{other, keyed}, cols{0}, true},
		"many partners":       {join(plan.Inner, left, right), []*Facts{other, plain}, cols{0}, false},
		"padded side":         {join(plan.RightOuter, left, right), []*Facts{other, keyed}, cols{0}, false},
		"semi, many partners": {join(plan.Semi, cols{1}, cols{none}), []*Facts{other, plain}, cols{0}, true},
		"union":               {operator(plan.Union, cols{0}, cols{0}), []*Facts{keyed, keyed}, cols{0}, false},
	} {
		if facts := Derive(test.op, test.inputs); facts.UniqueOn(test.on) != test.want {
			t.Errorf("%s: unique on %v should be %v", name, test.on, test.want)
		}
	}
}

func TestPartitioningGroups(t *testing.T) {
	var table Table
	facts := &Facts{same: cols{0, 1, 0}}
	for _, test := range []struct {
		by, keys cols
		want     bool
	}{
		{cols{0}, cols{1, 0}, true},
		{cols{0, 1}, cols{0}, false},
		{cols{1, 0}, cols{0, 1}, true},
		{cols{0}, cols{2}, true},
		{cols{1}, cols{2}, false},
	} {
		if got := table.Groups(table.Shuffle(facts, test.by, "", 4), facts, test.keys); got != test.want {
			t.Errorf("hash%v groups %v: %v", test.by, test.keys, got)
		}
	}
}

func TestOrderingGroups(t *testing.T) {
	for _, test := range []struct {
		sorted, keys, within cols
		want                 bool
	}{
		{cols{1, 0, 2}, cols{0, 1}, nil, true},
		{cols{1, 0, 2}, cols{0, 1}, cols{2}, true},
		{cols{0, 2, 1}, cols{0, 1}, nil, false},
		{cols{0}, cols{0, 1}, nil, false},
		{cols{0, 1}, cols{0}, cols{2}, false},
	} {
		ordering := Ordering{Order: field.Ascending(test.sorted)}
		if got := ordering.Groups(&Facts{}, test.keys, field.Ascending(test.within)); got != test.want {
			t.Errorf("sorted%v groups %v within %v: %v", test.sorted, test.keys, test.within, got)
		}
	}
}
