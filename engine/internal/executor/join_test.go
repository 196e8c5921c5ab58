package executor

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/dagc/dagc/engine/internal/keyed"
	"github.com/dagc/dagc/engine/internal/spill"
	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
)

var joined = field.Schema{{Name: "k", Type: field.Long}, {Name: "lo", Type: field.Long}, {Name: "hi", Type: field.Long}}

// joinNode joins two inputs on their first column, if byKey, and yields all columns that its type allows.
func joinNode(kind plan.JoinType, strategy plan.Strategy, byKey bool, where string) *physical.Node {
	op := &plan.Operator{Kind: plan.Join, JoinType: kind}
	for side := range 2 {
		for col := 0; col < len(joined) && (side == plan.Left || !kind.Filters()); col++ {
			op.Select = append(op.Select, expr.NewColumn(side, field.Col(col), field.Long))
		}
	}
	if byKey {
		op.Keys = [2][]field.Col{{0}, {0}}
	}
	if where != "" {
		op.Where = must(expr.Parse(where, expr.OverPair(joined, joined)))
	}
	input := physical.Channel{From: &physical.Node{Operator: &plan.Operator{Fields: joined}}}
	return &physical.Node{Operator: op, Strategy: strategy, Inputs: []physical.Channel{input, input}}
}

// everyPair is the join by its definition.
func everyPair(n *physical.Node, left, right *column.Batch) (rows []string) {
	condition := wholeCondition(n)
	add := func(l, r int32) {
		rows = append(rows, differential.Spell(must(expr.Project(n.Select, left.Gather([]int32{l}), right.Gather([]int32{r}))).Row(0)))
	}
	rightMatched := make([]bool, right.Rows)
	for l := range int32(left.Rows) {
		partners := must(condition.Filter(left.Gather(slices.Repeat([]int32{l}, right.Rows)), right))
		for _, r := range partners {
			rightMatched[r] = true
			if !n.JoinType.Filters() {
				add(l, r)
			}
		}
		if n.JoinType.Preserves(plan.Left) && (len(partners) > 0) == (n.JoinType == plan.Semi) {
			add(l, -1)
		}
	}
	for r, matched := range rightMatched {
		if !matched && n.JoinType.Preserves(plan.Right) {
			add(-1, int32(r))
		}
	}
	slices.Sort(rows)
	return rows
}

func TestEveryStrategyGivesEveryPair(t *testing.T) {
	conditions := []string{
		"left.lo <> right.lo", "left.lo < right.lo", "left.k BETWEEN right.lo AND right.hi",
		"right.k > left.lo - 2 AND right.k <= left.lo + 2", "left.lo <= right.hi AND right.lo <= left.hi",
		"left.lo = right.lo OR left.hi = right.hi", "left.lo = right.lo OR left.lo IS NULL OR right.lo IS NULL",
		"left.lo + 1 = right.hi AND right.lo > 2", "left.lo / 2 = right.hi", "(left.lo = right.lo AND left.hi > 3) OR left.hi > right.hi + 5",
		"left.lo = 0 AND right.lo = 0 AND left.lo * 9000000000000000000 = right.lo * 9000000000000000000",
	}
	strategies := []plan.Strategy{plan.HashBuildLeft, plan.HashBuildRight, plan.Merge, plan.NestedLoopBuildLeft, plan.NestedLoopBuildRight}
	random := rand.New(rand.NewPCG(3, 4))
	pick := func(choices ...int) int { return choices[random.IntN(len(choices))] }
	memories := []*spill.Holder{memoryOf(t, 1<<30), memoryOf(t, 1<<30), memoryOf(t, 4000), memoryOf(t, 0)}
	for range 2500 {
		task := &fakeTask{batchRows: pick(1, 3, 64, 4096), order: field.Order{{Desc: pick(0, 1) == 1}}, memory: memories[pick(0, 1, 2, 3)]}
		keys, spread := pick(1, 4, 100), pick(1, 1e12)
		for range 2 {
			rows := column.NewBatch(joined)
			for range pick(0, 1, 9, 25) {
				row := []field.Value{long(spread * (random.IntN(keys) - 1)), long(random.IntN(9)), long(random.IntN(9))}
				row[random.IntN(3)].Valid = pick(0, 1, 1) == 1
				rows.AppendRow(row...)
			}
			task.inputs = append(task.inputs, rows.Gather(keyed.Sort(rows, task.order)))
		}
		kind, strategy := plan.JoinType(random.IntN(len(plan.JoinTypes))), random.IntN(len(strategies))
		byKey, where := strategy < 3 || pick(0, 0, 1) == 1, conditions[random.IntN(len(conditions))]
		if byKey && pick(0, 0, 1) == 1 {
			where = ""
		}
		n := joinNode(kind, strategies[strategy], byKey, where)
		if byKey {
			n.NullSafe = []bool{pick(0, 1) == 1}
		}
		if err := Join(task, n); err != nil {
			t.Fatal(err)
		}
		task.memory.Release()
		var got []string
		for _, row := range task.out {
			got = append(got, differential.Spell(row))
		}
		slices.Sort(got)
		if want := everyPair(n, task.inputs[0], task.inputs[1]); !slices.Equal(got, want) {
			t.Fatalf("%s join by %s on %q, with a key: %t\n got %q\nwant %q", kind, n.Strategy, where, byKey, got, want)
		}
	}
}

func TestJoinsDoNotTryEveryPair(t *testing.T) {
	const rows, batchRows = 20_000, 1000
	input := column.NewBatch(joined)
	for i := range rows {
		input.AppendRow(long(7), long(10*i), long(10*i+9))
	}
	for _, c := range []struct {
		kind  plan.JoinType
		byKey bool
		where string
		want  int
	}{
		{plan.Semi, true, "left.lo <> right.lo", rows},
		{plan.Anti, true, "", 0},
		{plan.Inner, true, "left.lo BETWEEN right.lo AND right.hi", rows},
		{plan.LeftOuter, false, "left.hi - 1 BETWEEN right.lo AND right.hi", rows},
		{plan.Inner, false, "left.lo = right.lo OR left.hi = right.hi + 10", 2*rows - 1},
		{plan.Anti, false, "left.lo = right.hi OR left.lo IS NULL OR right.hi IS NULL", rows},
	} {
		strategies := []plan.Strategy{plan.NestedLoopBuildLeft, plan.NestedLoopBuildRight}
		if c.byKey {
			strategies = []plan.Strategy{plan.HashBuildLeft, plan.HashBuildRight}
		}
		for _, strategy := range strategies {
			t.Run(fmt.Sprint(c.kind, " ", strategy, " ", c.where), func(t *testing.T) {
				task := &fakeTask{inputs: []*column.Batch{input, input}, batchRows: batchRows, memory: memoryOf(t, 1<<30)}
				if err := Join(task, joinNode(c.kind, strategy, c.byKey, c.where)); err != nil {
					t.Fatal(err)
				}
				if len(task.out) != c.want || task.emits > 10*rows/batchRows {
					t.Errorf("got %d rows, want %d; it tested %d batches of pairs", len(task.out), c.want, task.emits)
				}
			})
		}
	}
}
