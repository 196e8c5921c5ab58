package rewrite

import (
	"math"
	"slices"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

const (
	// A reduction must save this much more than it ships, since it adds operators and rests on an estimate.
	sieveMargin   = 1.1
	sieveOverhead = 16e3
	// leastFolded is the size of a broadcast from which integer keys travel as one int.
	leastFolded = 128e3
)

// A sieve is a semi join that cuts one side of a join by the other's keys before it is shipped.
type sieve struct {
	// keys are positions among the join's keys. There are none where no sieve is possible.
	keys []int
	// share is the part of the rows that pass, and price the bytes that the keys ship.
	share, price float64
	// values counts the different keys, and repeats reports that it pays to send each once.
	values  float64
	repeats bool
	// folded reports that the keys are sent as one int that they hash to. The join drops what then passes by chance.
	folded bool
	// within holds the bytes that the side ships before the join, and that the sieve cuts too.
	within float64
}

// saves is what a sieve gains on a side that would ship so many bytes.
func (s *sieve) saves(shipped float64) float64 {
	if s.keys == nil {
		return 0
	}
	return max(shipped*(1-s.share)-s.price*sieveMargin-sieveOverhead, 0)
}

var firstKeys = [...]int{0, 1, 2, 3, 4, 5, 6, 7}

// sieveFor returns the best sieve for a side of a join: on one of the keys, or on all.
// The side would ship atJoin bytes to the join, and t is its table, where that is written already.
func (p *planner) sieveFor(j *pairing, side int, t table, atJoin float64) (best sieve) {
	large, small, count := j.sides[side], j.sides[1-side], min(len(j.keys[0]), len(firstKeys))
	if j.join.Pads(1-side) || (j.join == plan.Anti && side == plan.Left) || !small.known || small.rounds != large.rounds {
		return best
	}
	try := func(from, to int) {
		columns := [2][]cost.Column{j.columns[side][from:to], j.columns[1-side][from:to]}
		s := sieve{keys: firstKeys[from:to], share: cost.Matching([2]float64{large.rows, small.rows}, columns).Found[0]}
		if s.share > 0.95 {
			return
		}
		width, integers := 0.0, true
		for i := range columns[1] {
			width, integers = width+columns[1][i].Width, integers && j.keys[1-side][from+i].Type.Integer()
		}
		var known bool
		if s.values, known = cost.Groups(columns[1], small.rows); !known {
			s.values = small.rows
		}
		once := min(small.rows, s.values*p.tasks) + s.values*p.tasks
		s.repeats = once*sieveMargin < small.rows*p.tasks
		sent, held := small.rows*p.tasks, small.rows
		if s.repeats {
			sent, held = once, s.values
		}
		if s.folded = integers && width > field.Int.Width() && sent*width >= leastFolded; s.folded {
			width = field.Int.Width()
		}
		s.price, s.within = sent*width, p.shippedBy(t, j.keys[side], s.keys)
		if p.fits(true, held*width) && s.saves(atJoin+s.within) > best.saves(atJoin+best.within) {
			best = s
		}
	}
	for i := range count {
		try(i, i+1)
	}
	if count > 1 {
		try(0, count)
	}
	return best
}

// shippedBy returns what a table ships on its way that a sieve on some of a join's keys would cut.
func (p *planner) shippedBy(t table, vars []*variable, keys []int) float64 {
	if t.node == nil || !t.porous(p.root.site()) {
		return 0
	}
	cols := t.colsOf(vars, keys)
	if slices.Contains(cols, field.None) {
		return 0
	}
	total := 0.0
	path, _ := descend(t.node, cols, p.root.site())
	for _, c := range path {
		total += c.reader.shipped[c.side]
	}
	return total
}

func (t table) colsOf(vars []*variable, keys []int) []field.Col {
	cols := make([]field.Col, len(keys))
	for i, key := range keys {
		cols[i] = field.Col(slices.Index(t.vars, vars[key]))
	}
	return cols
}

// porous reports whether a sieve for a node's only reader may stand before the node.
func (n *node) porous(at site) bool {
	return !n.shared && n.kept == nil && n.site == at && n.Kind != plan.Partition && (n.Stats == nil || n.Stats.Planned)
}

// descend follows columns towards the sources for as long as whole rows or groups go with their values.
// It returns the channels down to the last that is shuffled, and what the columns are there.
func descend(n *node, cols []field.Col, at site) (path []channel, there []field.Col) {
	var walked []channel
	for there = cols; len(walked) < maxWalk && n.porous(at); {
		side, found := -1, []field.Col(nil)
		for s, in := range n.inputs {
			if from := sourcesOf(n, s, cols); from != nil && (side < 0 || in.estimate.Bytes > n.inputs[side].estimate.Bytes) {
				side, found = s, from
			}
		}
		if side < 0 {
			break
		}
		walked, cols = append(walked, channel{n, side}), found
		if n.shipped[side] > 0 {
			path, there = walked, cols
		}
		n = n.inputs[side]
	}
	return path, there
}

// sourcesOf returns the columns of an input that hold the values of some of a node's, or nil.
func sourcesOf(n *node, side int, cols []field.Col) []field.Col {
	if n.JoinType.Pads(side) || (side == plan.Right && n.JoinType != plan.Inner) {
		return nil
	}
	from := pick(n.Forwards[side], cols)
	for i, c := range cols {
		if from[i] == field.None && n.Kind == plan.Join && n.JoinType == plan.Inner {
			if key := slices.Index(n.Keys[1-side], n.Forwards[1-side][c]); key >= 0 {
				from[i] = n.Keys[side][key]
			}
		}
		if from[i] == field.None {
			return nil
		}
	}
	return from
}

// reduce puts a sieve before the first shuffle of a large table, and returns the table's new node.
func (p *planner) reduce(s *sieve, origin *plan.Operator, large, small *node, cols, smallCols []field.Col) *node {
	at := p.root.site()
	path, cols := descend(large, cols, at)
	in := large
	if len(path) > 0 {
		in = path[len(path)-1].from()
	}
	small.shared = true
	op := &plan.Operator{ID: p.added(origin, "reduced"), Kind: plan.Join, JoinType: plan.Semi}
	p.record(reduceByKeys, []string{origin.ID, op.ID}, in.ID, small.ID, display.Percent(s.share))

	items, keys := p.itemsOf(in, firstCols(len(in.Fields))), p.itemsOf(small, smallCols)
	rows := in.estimate.Rows * s.share
	if s.folded {
		tested := append(slices.Clip(items), folded(pick(items, cols)))
		in = p.addMap(p.added(origin, "hashed"), origin, site{in.parallelism, at.within}, in, tested)
		cols, keys = []field.Col{field.Col(len(items))}, []expr.Item{folded(keys)}
	}
	op.Keys = [2][]field.Col{cols, firstCols(len(cols))}
	if s.folded || !slices.Equal(smallCols, firstCols(len(small.Fields))) {
		small = p.addMap(p.added(origin, "keys"), origin, site{small.parallelism, at.within}, small, keys)
	}
	if s.repeats {
		small = p.addDistinct(p.added(origin, "distinct"), origin, at, small)
		small.expect(s.values)
	}
	selects(op, items, 2)
	sifted := p.add(op, origin, at, in, small)
	sifted.expect(rows)
	for _, c := range slices.Backward(path) {
		n, rows := c.reader, c.reader.estimate.Rows*s.share
		n.inputs[c.side], n.shipped[c.side], n.Stats = sifted, n.shipped[c.side]*s.share, nil
		n.size(n.inputs)
		n.expect(max(rows, 1))
		sifted = n
	}
	return sifted
}

// folded hashes integer keys to an int, in a way that cannot overflow.
func folded(keys []expr.Item) expr.Item {
	const multiplier = 1_000_003
	wrap := func(e *expr.Expr) *expr.Expr { return expr.New(expr.Modulo, e, integer(math.MaxInt32)) }
	hash := wrap(keys[0].Expr)
	for _, key := range keys[1:] {
		hash = wrap(expr.New(expr.Add, expr.New(expr.Multiply, expr.NewCast(hash, field.Long), integer(multiplier)), wrap(key.Expr)))
	}
	return expr.Item{Name: "key_hash", Expr: expr.NewCast(hash, field.Int)}
}
