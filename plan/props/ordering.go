package props

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// Ordering says how rows follow each other within a task, in classes. The zero Ordering promises nothing.
type Ordering struct {
	Order field.Order
	// Grouped is a set of classes whose equal rows are adjacent, in no known order.
	Grouped []field.Col
}

// Sorted returns the ordering that sorting by some columns gives.
func Sorted(facts *Facts, order field.Order) Ordering {
	if facts.same != nil {
		order = slices.Clone(order)
		for i := range order {
			order[i].Col = facts.Class(order[i].Col)
		}
	}
	return Ordering{Order: order}
}

// SortedBy reports whether the keys that follow the first skip are those of order.
func (o Ordering) SortedBy(facts *Facts, order field.Order, skip int) bool {
	if len(o.Order) < skip+len(order) {
		return false
	}
	for i, key := range order {
		if o.Order[skip+i] != key.On(facts.Class(key.Col)) {
			return false
		}
	}
	return true
}

// Groups reports whether rows with equal keys are adjacent, and sorted by within.
//
//	sorted(b, a, c) groups {a, b}, also within c
//	sorted(a, c, b) does not group {a, b}
func (o Ordering) Groups(facts *Facts, keys []field.Col, within field.Order) bool {
	if facts.UniqueOn(keys) {
		return true
	}
	var buffer [8]field.Col
	classes := buffer[:0]
	for _, key := range keys {
		classes = append(classes, facts.Class(key))
	}
	if len(within) == 0 && len(o.Grouped) > 0 && facts.covers(keys, o.Grouped) && facts.covers(o.Grouped, classes) {
		return true
	}
	// Each class is counted at its first key, and crossed out there once the order has reached it.
	places, missing := field.PositionsIn(classes), 0
	var reachedBuffer [8]bool
	reached := append(reachedBuffer[:0], make([]bool, len(keys))...)
	for i, class := range classes {
		if places.Of(class) == i {
			missing++
		}
	}
	for n := 0; missing > 0 || !o.SortedBy(facts, within, n); n++ {
		if n == len(o.Order) || !places.Has(o.Order[n].Col) {
			return false
		}
		if i := places.Of(o.Order[n].Col); !reached[i] {
			reached[i] = true
			missing--
		}
	}
	return true
}

// SortedAlike reports whether both inputs begin with their keys, paired and directed alike, and go on
// with their group orders.
func (f *Flow) SortedAlike(in [2]Ordering) bool {
	keys := f.Op.Keys
	n := len(keys[plan.Left])
	for side := range in {
		if !in[side].SortedBy(f.In[side], f.Op.SortBy[side], n) {
			return false
		}
	}
	// The orders must begin with just the pairs of classes that the keys make.
	var placedBuffer, keyedBuffer [8]int64
	placed, keyed := placedBuffer[:0], keyedBuffer[:0]
	pair := func(left, right field.Col) int64 { return int64(left)<<32 | int64(right) }
	for i := range n {
		left, right := in[plan.Left].Order[i], in[plan.Right].Order[i]
		if left.On(right.Col) != right {
			return false
		}
		placed = append(placed, pair(left.Col, right.Col))
		keyed = append(keyed, pair(f.In[plan.Left].Class(keys[plan.Left][i]), f.In[plan.Right].Class(keys[plan.Right][i])))
	}
	slices.Sort(placed)
	slices.Sort(keyed)
	return slices.Equal(slices.Compact(placed), slices.Compact(keyed))
}

// Ordering returns how the output is ordered under a strategy.
func (f *Flow) Ordering(strategy plan.Strategy, in [2]Ordering) Ordering {
	switch kind := f.Op.Kind; {
	case kind == plan.Source && f.Op.Layout != nil:
		return Ordering{f.Op.Layout.SortedBy, f.Op.Layout.GroupedBy}
	case kind == plan.Combine:
	case strategy == plan.SortedGroup:
		return f.kept(0, in[0], !kind.Descriptor().KeepsOrder)
	case f.Op.Limited:
		return Sorted(&f.Out, f.Op.SortBy[0])
	case strategy == plan.Merge:
		side := plan.Left
		if !f.carries(plan.Left) || kind == plan.CoGroup && !slices.ContainsFunc(f.Op.Keys[plan.Left], field.PositionsIn(f.Forwards[plan.Left]).Has) {
			side = plan.Right
		}
		return Ordering{Order: f.kept(side, in[side], true).Order}
	case strategy == plan.NestedLoopBuildLeft || strategy == plan.NestedLoopBuildRight:
		built, _ := strategy.BuildSide()
		return Ordering{Order: f.kept(1-built, in[1-built], false).Order}
	case kind.Descriptor().KeepsOrder:
		return f.kept(0, in[0], false)
	}
	return Ordering{}
}

// kept returns what remains of an input's ordering, perhaps of that on its keys alone.
func (f *Flow) kept(side int, in Ordering, keysOnly bool) (out Ordering) {
	f = f.forClasses(len(in.Order) + len(in.Grouped))
	down := func(class field.Col) field.Col {
		if keysOnly && f.keyOf(side, class) < 0 {
			return field.None
		}
		return f.Down(side, class)
	}
	out.Order = in.Order
	for i, key := range in.Order {
		moved := down(key.Col)
		if moved == field.None {
			out.Order = out.Order[:i]
			break
		}
		if moved != key.Col {
			if &out.Order[0] == &in.Order[0] {
				out.Order = slices.Clone(in.Order)
			}
			out.Order[i].Col = moved
		}
	}
	for _, class := range in.Grouped {
		out.Grouped = append(out.Grouped, down(class))
	}
	if slices.Contains(out.Grouped, field.None) {
		out.Grouped = nil
	}
	return out
}

// Known reports whether the ordering promises anything.
func (o *Ordering) Known() bool { return len(o.Order) > 0 || len(o.Grouped) > 0 }
