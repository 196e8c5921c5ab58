package search

import (
	"slices"

	"github.com/dagc/dagc/internal/dag"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

// A wantedOrder stands for all the orders that would spare a reader its sort. It is a list of classes, cut
// into groups. The classes of one group may stand in any order, as the keys of a grouping may.
//
//	PARTITION BY a, b ORDER BY c DESC   wants   {a, b}, c DESC
//	PARTITION BY b ORDER BY a           wants   {b}, a ASC
//	and one sort serves both:                   {b}, a ASC, c DESC
type wantedOrder []wantedKey

type wantedKey struct {
	field.SortKey
	// directed says that the direction matters, and opensGroup that the key may not change places with the one before it.
	directed, opensGroup bool
}

// maxWantedKeys bounds the orders that are merged, which takes quadratic time.
const maxWantedKeys = 64

// ownOrder returns what a node wants of one input for its own sake.
func ownOrder(n *dag.Node, side int) wantedOrder {
	keys, within := n.Op.Keys[side], n.Op.SortBy[side]
	own := make(wantedOrder, 0, len(keys)+len(within))
	for i, key := range keys {
		own = append(own, wantedKey{SortKey: field.SortKey{Col: n.In[side].Class(key)}, opensGroup: i == 0})
	}
	for _, key := range within {
		own = append(own, wantedKey{key.On(n.In[side].Class(key.Col)), true, true})
	}
	return own
}

// up restates an order of a node's output over one input, as far as its first keys come from there.
func (w wantedOrder) up(n *dag.Node, side int) (up wantedOrder, whole bool) {
	up = slices.Clone(w)
	for i := range up {
		up[i].Col = n.Up(side, up[i].Col)
		if up[i].Col == field.None {
			return up[:i], false
		}
	}
	return up, true
}

// firstGroup counts the keys that may come first.
func (w wantedOrder) firstGroup() int {
	size := 1
	for size < len(w) && !w[size].opensGroup {
		size++
	}
	return size
}

// merge returns the orders that serve both, or w if there are none.
func (w wantedOrder) merge(other wantedOrder) wantedOrder {
	if len(other) == 0 || len(w)+len(other) > maxWantedKeys {
		return w
	}
	a, b := slices.Clone(w), slices.Clone(other)
	var both wantedOrder
	for len(a) > 0 && len(b) > 0 {
		// The next group is what the first groups of both have in common.
		start, groupA, groupB := len(both), a.firstGroup(), b.firstGroup()
		for i := 0; i < groupA; i++ {
			at := slices.IndexFunc(b[:groupB], a[i].suits)
			if at < 0 {
				continue
			}
			key := a[i]
			if b[at].directed {
				key = b[at]
			}
			key.opensGroup = len(both) == start
			both, a, b = append(both, key), slices.Delete(a, i, i+1), slices.Delete(b, at, at+1)
			i, groupA, groupB = i-1, groupA-1, groupB-1
		}
		if len(both) == start {
			return w
		}
	}
	rest := append(a, b...)
	if len(rest) > 0 {
		rest[0].opensGroup = true
	}
	return append(both, rest...)
}

func (k wantedKey) suits(other wantedKey) bool {
	return k.Col == other.Col && (!k.directed || !other.directed || k.SortKey == other.SortKey)
}

// sortKeys returns one of the orders.
func (w wantedOrder) sortKeys() field.Order {
	order := make(field.Order, len(w))
	for i, key := range w {
		order[i] = key.SortKey
	}
	return order
}

// servedBy reports whether rows are in one of the orders.
func (w wantedOrder) servedBy(have props.Ordering, facts *props.Facts) bool {
	var buffer [8]field.Col
	keys := buffer[:0]
	for len(keys) < len(w) && !w[len(keys)].directed {
		keys = append(keys, w[len(keys)].Col)
	}
	return have.Groups(facts, keys, w[len(keys):].sortKeys())
}

// findInterestingOrders tells each node into which order a reader will sort its rows unless they come so.
// Only forward channels keep an order, so this follows the choice of ship strategies.
func (s *Search) findInterestingOrders() {
	s.wantedOrders = dag.PerNode(s.g, s.wantedOrders)
	for _, n := range slices.Backward(s.g.Nodes) {
		sorts := sortsByDefault(n.Op)
		relays := s.wantedOrders[n.ID] != nil && passesOrderOn(n)
		if !sorts && !relays {
			continue
		}
		for side := range n.Inputs {
			edge := &n.Inputs[side]
			if !keepsOrder(edge) {
				continue
			}
			if sorts {
				s.wantedOrders[edge.From.ID] = sharedOrder(n, side, s.wantedOrders[n.ID])
			} else if up, whole := s.wantedOrders[n.ID].up(n, side); whole {
				s.wantedOrders[edge.From.ID] = up
			}
		}
	}
}

// sharedOrder returns the orders of an input that serve a node, and if possible its reader too.
func sharedOrder(n *dag.Node, side int, wanted wantedOrder) wantedOrder {
	own := ownOrder(n, side)
	if up, whole := wanted.up(n, side); whole && passesOrderOn(n) {
		return own.merge(up)
	}
	return own
}

// passesOrderOn reports whether a node's rows leave in the order in which they came. The order in which an
// operator sees rows that tie is its own business, unless it is there to arrange them.
func passesOrderOn(n *dag.Node) bool {
	return n.Op.Kind.RecordWise() || n.Op.Kind == plan.Window || n.Helper == dag.SharedShuffle
}

func keepsOrder(edge *dag.Edge) bool { return edge.Ship == plan.Forward && !edge.Combine }

// sortsByDefault reports whether an operator's usual strategy needs sorted rows.
func sortsByDefault(op *plan.Operator) bool {
	if len(op.Keys[0]) == 0 {
		return len(op.SortBy[0]) > 0 && op.Kind == plan.Window
	}
	usual := op.Strategies(false)[0]
	return usual == plan.SortedGroup || usual == plan.Merge
}
