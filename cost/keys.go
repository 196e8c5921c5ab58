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
	// fewNulls is a share of nulls that makes no difference to a join.
	fewNulls = 0.02
)

// Groups estimates how many different values the keys hold together in a data set, and reports
// whether statistics tell. Keys that began in one data set have no more values than it had rows.
func Groups(keys []Column, rows float64) (count float64, known bool) {
	type origin struct {
		rows, product, most float64
		// named says that one key picks a row of the data set, so that its other keys add nothing.
		named bool
	}
	origins := make([]origin, 0, 8)
	count, known = 1, true
	for i := range keys {
		key := &keys[i]
		values := key.Distinct
		if values == 0 {
			values, known = max(min(rows/rowsPerGroup, key.Origin), 1), false
		}
		from := key.Origin
		if key.names > 0 && len(keys) <= mostKeys && slices.ContainsFunc(keys, func(other Column) bool { return other.Origin == key.names }) {
			from = key.names
		}
		at := slices.IndexFunc(origins, func(o origin) bool { return o.rows == from })
		if at < 0 {
			at, origins = len(origins), append(origins, origin{rows: from, product: 1, most: from})
		}
		switch o := &origins[at]; {
		case from == key.names && key.Distinct > 0:
			if o.named { // of another use of the data set
				values = max(values, o.most)
			}
			o.product, o.most, o.named = values, values, true
		case !o.named:
			o.product, o.most = min(o.product*values, MaxRows), max(o.most, values)
		}
	}
	largest := 1.0
	for _, o := range origins {
		count, largest = min(count*min(o.product, o.most), MaxRows), max(largest, min(o.product, o.most))
	}
	if known && len(origins) > 1 { // rows meet the combinations at random, and miss some
		count = max(drawn(count, rows), largest)
	}
	if !known {
		count = min(count, max(rows/rowsPerGroup, slices.MaxFunc(keys, byDistinct).Distinct))
	}
	return min(max(count, 1), rows), known
}

// drawn is how many different values so many draws yield, from values that are all as likely.
func drawn(values, draws float64) float64 { return values * -math.Expm1(-draws/max(values, 1e-9)) }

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
	// Measured reports that the pairs were measured on the keys' synopses, and doubt how well.
	Measured bool
	doubt    doubt
	// unique says that a side's keys find at most one row in it.
	unique [2]bool
	// nulls is the share of each side's rows where the key with the most nulls has one.
	nulls [2]float64
	after *afterJoin
}

// Matching estimates a join on the given keys of each side, or without any a cross. It is quick, because it takes
// the joins that made either side as independent of this one.
func Matching(rows [2]float64, keys [2][]Column) Match {
	m := byFormula(rows, keys)
	if len(keys[0]) > 0 {
		m.measure(keys, false)
	}
	return m
}

// Joining is Matching for a join whose output will be described. It also asks how an inner join's keys depend on the
// earlier joins: users with many posts have many badges too.
func Joining(join plan.JoinType, rows [2]float64, keys [2][]Column) Match {
	m := byFormula(rows, keys)
	if len(keys[0]) > 0 {
		m.measure(keys, !join.Filters() || (join == plan.Semi && m.unique[plan.Right]))
	}
	return m
}

func byFormula(rows [2]float64, keys [2][]Column) Match {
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
			m.unique[side], m.nulls[side] = m.unique[side] || rows[side] <= 1 && keys[side][i].Origin <= 1 || keys[side][i].unique, max(m.nulls[side], keys[side][i].Nulls)
		}
	}
	return m
}

// sharedDomain counts the values that both sides' keys are drawn from. Where statistics are silent, and for
// several keys that each side takes from one data set, it supposes that the larger refers to the smaller.
func sharedDomain(keys [2][]Column) (domain float64, known bool) {
	domain, known = 1, true
	largest := 1.0
	for i := range keys[0] {
		left, right := &keys[0][i], &keys[1][i]
		values := max(left.Domain, right.Domain)
		if values == 0 {
			values, known = min(left.Origin, right.Origin), false
		}
		domain, largest = min(domain*max(values, 1), MaxRows), max(largest, values)
	}
	if fromOneTable(keys) || !known {
		domain = max(min(domain, keys[0][0].Origin, keys[1][0].Origin), largest)
	}
	return domain, known
}

// fromOneTable reports whether each side's keys began in one data set.
func fromOneTable(keys [2][]Column) bool {
	for side := range 2 {
		for i := range keys[side] {
			if keys[side][i].Origin != keys[side][0].Origin {
				return false
			}
		}
	}
	return true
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

// Column describes one of a side's columns after the join, unless it is a Key.
func (m *Match) Column(join plan.JoinType, side int, c Column) Column {
	c = c.Thinned(m.Rows[side], m.Kept(join, side))
	c.unique = c.unique && (m.unique[1-side] || join.Filters())
	if join.Pads(side) {
		c.padded = true
		return c.detached()
	}
	if m.after != nil && (join == plan.Inner || join == plan.Semi) {
		c.ref.View = m.after.apply(side, c.ref.View)
		if m.after.within[side] > 0 {
			c.within = m.after.within[side]
		}
	}
	// Just as many nulls as the key has are most likely the same ones, as where the key was computed from the column.
	if c.Nulls > 0 && c.Nulls == m.nulls[side] && (join == plan.Inner || join == plan.Semi) {
		c.Nulls = 0
		if m.after == nil {
			c = c.detached()
		}
	}
	return c
}

// Key describes one of a side's keys after an inner or semi join with the other's.
func (m *Match) Key(join plan.JoinType, side int, own, other Column) Column {
	c := own
	if domain := max(own.Domain, other.Domain); own.Distinct > 0 && other.Distinct > 0 && domain > 0 {
		c.Distinct, c.Domain = max(own.Distinct*other.Distinct/domain, 1), min(own.Domain, other.Domain)
	} else {
		c.Distinct, c.Domain = max(own.Distinct, other.Distinct), domain
	}
	switch {
	case own.unique:
		c.Distinct = max(min(m.Rows[side]*m.Found[side], own.Distinct), 1)
	case other.unique:
		c.Distinct = max(min(m.Rows[1-side]*m.Found[1-side], other.Distinct), 1)
	}
	c.names = max(own.names, other.names)
	if c.Domain > 0 {
		c.Domain = max(c.Domain, c.Distinct)
	}
	if c.Spread == Stepped && other.Spread == Stepped && max(c.Low, other.Low) <= min(c.High, other.High) {
		c.Low, c.High = max(c.Low, other.Low), min(c.High, other.High)
	}
	c.Origin, c.Nulls, c.nullsCounted = max(own.Origin, other.Origin), 0, true
	c.unique = own.unique && (m.unique[1-side] || join.Filters())
	if m.after == nil {
		return c
	}
	// A model knows the key best in the table whose own key it is.
	if domain, ok := m.after.join.Domain(own.ref); ok {
		c.ref = domain
	} else if other.ref.View != nil && other.ref.IsDomain() && own.ref.View != nil && !own.ref.IsDomain() {
		c.ref, c.alone = other.ref, other.alone
		c.ref.View = m.after.apply(1-side, c.ref.View)
	} else {
		c.ref.View = m.after.apply(side, c.ref.View)
	}
	return c
}

// NullSafe describes a key whose nulls find partners as any other value does.
func (c Column) NullSafe() Column {
	if c.Nulls > fewNulls { // a synopsis lets no nulls match
		c = c.detached()
	}
	c.Nulls = 0
	return c
}

// IsNullAfter is the share of a left join's rows that have a null in a column of its right side, given that side's own share.
// A condition that asks for them expects some.
func (m *Match) IsNullAfter(own float64) float64 {
	padded := min(m.Rows[plan.Left]*(1-m.Found[plan.Left])/max(m.Output(plan.LeftOuter), 1), 1)
	return max(padded+(1-padded)*own, leastUnmatched)
}
