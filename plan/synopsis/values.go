package synopsis

import (
	"sync"
	"unicode/utf8"

	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// LeastCommon is how many of some rows must hold a value before statistics or a plan may name it.
func LeastCommon(rows int) float64 {
	const leastRows, leastShare = 20, 0.002
	return max(leastRows, leastShare*float64(rows))
}

// Nameable reports whether a common text is short and plain enough to be named.
func Nameable(text string) bool { return len(text) <= 64 && utf8.ValidString(text) }

// An answer is something that was worked out for a view.
type answer struct {
	question question
	number   float64
	row      int
	view     *View
}

type question struct {
	about     topic
	columns   [maxTogether]*Column
	low, high int64
}

type topic uint8

const (
	commonestValue topic = iota
	rowsWithin
	distinctValues
)

// maxTogether is the most columns whose values are counted together.
const maxTogether = 8

// remember works out the answer to a question only once.
func (v *View) remember(q *question, work func() answer) *answer {
	for i := range v.answers {
		if a := &v.answers[i]; a.question.columns == q.columns && a.question == *q {
			return a
		}
	}
	a := work()
	a.question = *q
	v.answers = append(v.answers, a)
	return &v.answers[len(v.answers)-1]
}

// Commonest returns the most frequent value in a sample of the column after its table's own conditions, with its
// share of the rows. The share is 0 where no value is common enough to be named.
func (r Ref) Commonest() (field.Value, float64) {
	leaf, c := r.View.leaf, r.Column
	if c.table.sample == nil || !c.table.sample.load(c) {
		return field.Value{}, 0
	}
	a := leaf.remember(&question{about: commonestValue, columns: [maxTogether]*Column{c}}, func() (best answer) {
		const enough = 4096 // for any value that is common enough to matter
		all := leaf.weigh().cells
		rows := make([]int32, min(len(all), enough))
		for i := range rows {
			rows[i] = all[i*len(all)/len(rows)]
		}
		numbers, counts := newNumbering(len(rows)), make([]int32, len(rows)+1)
		eachKey(batchOf([]*Column{c}).Gather(rows), func(i int, hash uint64) {
			number := numbers.add(hash)
			counts[number]++
			if float64(counts[number]) > best.number {
				best.number, best.row = float64(counts[number]), int(rows[i])
			}
		})
		if best.number < LeastCommon(len(rows)) || best.number*float64(len(all)) < LeastCommon(c.values.Len())*float64(len(rows)) || !Nameable(c.values.Value(best.row).Text) {
			return answer{}
		}
		best.number /= float64(len(rows))
		return best
	})
	if a.number == 0 {
		return field.Value{}, 0
	}
	return c.values.Value(a.row), a.number
}

// A Cut narrows a view to the rows whose key lies within another table's bounds.
type Cut struct{ all, within *View }

// Cut returns the cut to the values from one to another. It reads nothing yet.
func (r Ref) Cut(low, high int64) Cut {
	all, typ := r.View.certain(), r.Column.typ
	q := question{about: rowsWithin, columns: [maxTogether]*Column{r.Column}, low: low, high: high}
	return Cut{all, all.remember(&q, func() answer {
		return answer{view: all.cut(sync.OnceValue(func() weights {
			compare := func(op expr.Op, bound int64) *expr.Expr {
				return expr.New(op, expr.NewColumn(0, 0, typ), expr.NewLiteral(field.Value{Type: typ, Valid: true, Int: bound}))
			}
			between := expr.NewAnd(compare(expr.GreaterEqual, low), compare(expr.LessEqual, high))
			if s := all.table.test(between, func(*expr.Expr) Ref { return r }); !s.failed {
				return s.passed
			}
			return allRows(len(all.table.everything().cells))
		}))}
	}).view}
}

// Share is the part of the rows that the cut keeps.
func (c Cut) Share() float64 { return ratio(c.within.weigh().total, c.all.weigh().total) }

// Apply returns any view of the same data set as it is after the cut.
func (c Cut) Apply(v *View) *View {
	if c.all == nil {
		return v
	}
	return v.change(func(part *View) *View {
		if part == c.all {
			return c.within
		}
		return nil
	})
}
