package cost

import (
	"cmp"
	"math"
	"slices"

	"github.com/dagc/dagc/plan"
)

// Rules of thumb for keys that no statistics describe.
const (
	rowsPerGroup = 10
	// leastUnmatched keeps an anti join from being taken for empty.
	leastUnmatched = 0.1
)

// Groups estimates how many different values the keys hold together in a data set, and reports
// whether statistics tell. Keys that began in one data set have no more values than it had rows.
func Groups(keys []Column, rows float64) (count float64, known bool) {
	type origin struct{ rows, product, most float64 }
	origins := make([]origin, 0, 8)
	count, known = 1, true
	for i := range keys {
		key := &keys[i]
		values := key.Distinct
		if values == 0 {
			values, known = max(min(rows/rowsPerGroup, key.Origin), 1), false
		}
		at := slices.IndexFunc(origins, func(o origin) bool { return o.rows == key.Origin })
		if at < 0 {
			at, origins = len(origins), append(origins, origin{key.Origin, 1, key.Origin})
		}
		o := &origins[at]
		o.product, o.most = min(o.product*values, MaxRows), max(o.most, values)
	}
	for _, o := range origins {
		count = min(count*min(o.product, o.most), MaxRows)
	}
	if !known {
		count = min(count, max(rows/rowsPerGroup, slices.MaxFunc(keys, byDistinct).Distinct))
	}
	return min(max(count, 1), rows), known
}

func byDistinct(a, b Column) int { return cmp.Compare(a.Distinct, b.Distinct) }

// Match describes how the rows of two data sets pair up on equal keys.
type Match struct {
	// Rows counts each side's rows.
	Rows [2]float64
	// Pairs counts the pairs that match.
	Pairs float64
	// Found is the share of each side's rows that have a partner.
	Found [2]float64
	// Known reports that statistics describe all the keys.
	Known bool
}

// Matching estimates a join on the given keys of each side, or without any a cross.
func Matching(rows [2]float64, keys [2][]Column) Match {
	m := Match{Rows: rows, Pairs: rows[0] * rows[1], Found: [2]float64{1, 1}, Known: true}
	if len(keys[0]) == 0 {
		return m
	}
	domain, known := sharedDomain(keys)
	m.Pairs, m.Known = m.Pairs/domain, known
	for side := range 2 {
		values, known := Groups(keys[1-side], rows[1-side])
		if !known {
			values = rows[1-side]
		}
		m.Found[side] = min(values/domain, 1)
		for i := range keys[side] {
			m.Pairs *= 1 - keys[side][i].Nulls
			m.Found[side] *= 1 - keys[side][i].Nulls
		}
	}
	return m
}

// sharedDomain counts the values that both sides' keys are drawn from. Where statistics are silent, and for
// several keys that each side takes from one data set, it supposes that the larger refers to the smaller.
func sharedDomain(keys [2][]Column) (domain float64, known bool) {
	domain, known = 1, true
	largest, together := 1.0, true
	for i := range keys[0] {
		left, right := &keys[0][i], &keys[1][i]
		values := max(left.Domain, right.Domain)
		if values == 0 {
			values, known = min(left.Origin, right.Origin), false
		}
		domain, largest = min(domain*max(values, 1), MaxRows), max(largest, values)
		together = together && left.Origin == keys[0][0].Origin && right.Origin == keys[1][0].Origin
	}
	if together || !known {
		domain = max(min(domain, keys[0][0].Origin, keys[1][0].Origin), largest)
	}
	return domain, known
}

// Where returns the match once only a share of its pairs pass a further condition.
func (m Match) Where(share float64) Match {
	for side, found := range m.Found {
		if partners := m.Pairs / (m.Rows[side] * found); partners > 0 && share < 1 && share > 0 {
			m.Found[side] *= -math.Expm1(max(partners, 1) * math.Log1p(-share))
		} else if share == 0 {
			m.Found[side] = 0
		}
	}
	m.Pairs *= share
	return m
}

// Kept is the share of a side's rows that reach the output of a join.
func (m Match) Kept(join plan.JoinType, side int) float64 {
	switch {
	case join == plan.Anti:
		return max(1-m.Found[side], leastUnmatched)
	case join.Pads(1 - side):
		return 1
	default:
		return m.Found[side]
	}
}

// Output counts the rows that a join yields.
func (m Match) Output(join plan.JoinType) float64 {
	if join.Filters() {
		return atLeastOne(m.Rows[plan.Left]*m.Kept(join, plan.Left), m.Rows[plan.Left])
	}
	rows := m.Pairs
	for side := range 2 {
		if join.Pads(1 - side) {
			rows = max(rows+m.Rows[side]*(1-m.Found[side]), m.Rows[side])
		}
	}
	return atLeastOne(min(rows, MaxRows), m.Rows[0]*m.Rows[1])
}

// atLeastOne keeps an estimate from vanishing, unless what it rests on is empty.
func atLeastOne(rows, input float64) float64 { return max(rows, min(input, 1)) }

// Meet describes a key after an inner join with another.
func (c Column) Meet(other Column) Column {
	if domain := max(c.Domain, other.Domain); c.Distinct > 0 && other.Distinct > 0 && domain > 0 {
		c.Distinct, c.Domain = max(c.Distinct*other.Distinct/domain, 1), min(c.Domain, other.Domain)
	} else {
		c.Distinct, c.Domain = max(c.Distinct, other.Distinct), domain
	}
	c.Origin, c.Nulls, c.nullsCounted = max(c.Origin, other.Origin), 0, true
	return c
}
