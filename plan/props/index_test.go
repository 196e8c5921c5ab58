package props

import (
	"math/rand/v2"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

func TestAnIndexedFlowGivesTheSameAnswers(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 5))
	const width = 2 * field.ShortList
	some := func(count int) cols {
		list := make(cols, count)
		for i := range list {
			list[i] = field.Col(random.IntN(width))
		}
		return list
	}
	for range 200 {
		op := join(plan.JoinType(random.IntN(2)), some(width), some(width))
		for out := range width {
			op.Forwards[random.IntN(2)][out], op.Forwards[random.IntN(2)][out] = none, none
			if op.Forwards[plan.Left][out] != none {
				op.Forwards[plan.Right][out] = none
			}
		}
		keys := 1 + random.IntN(width)
		op.Keys = [2]cols{some(keys), some(keys)}
		plain := &Flow{Op: op, Forwards: [2]cols(op.Forwards), MayCombine: random.IntN(3) == 0}
		for side := range plain.In {
			groups := some(width)
			plain.In[side] = &Facts{same: classify(width, func(col int) (field.Col, bool) { return groups[col], true })}
		}
		plain.Derive()
		indexed := plain.forClasses(width)
		for side := range 2 {
			if plain.MayCombine && side > 0 {
				break
			}
			for class := range field.Col(width) {
				if plain.Down(side, class) != indexed.Down(side, class) && !plain.MayCombine || plain.forwarded(side, class) != indexed.forwarded(side, class) ||
					plain.Up(side, class) != indexed.Up(side, class) {
					t.Fatalf("class %d of side %d moves differently through %+v", class, side, op)
				}
			}
		}
	}
}
