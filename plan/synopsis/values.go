package synopsis

import (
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
}

type question struct {
	about     topic
	columns   [maxTogether]*Column
	low, high field.Value
}

type topic uint8

const (
	commonestValue topic = iota
	shareWithin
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
		rows := leaf.weigh().cells
		hashes, numbers, counts := keyHashes([]*Column{c}), newNumbering(len(rows)), make([]float64, len(rows)+1)
		for _, row := range rows {
			number := numbers.add(hashes[row])
			counts[number]++
			if number > 0 && counts[number] > best.number {
				best.number, best.row = counts[number], int(row)
			}
		}
		if best.number < LeastCommon(c.values.Len()) || !Nameable(c.values.Value(best.row).Text) {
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

// Within returns the share of the rows, after the table's own conditions, whose value lies between two others.
func (r Ref) Within(low, high int64, guess float64) float64 {
	leaf, typ := r.View.leaf, r.Column.typ
	q := question{about: shareWithin, columns: [maxTogether]*Column{r.Column}}
	q.low, q.high = field.Value{Type: typ, Valid: true, Int: low}, field.Value{Type: typ, Valid: true, Int: high}
	return leaf.remember(&q, func() answer {
		value := expr.NewColumn(0, 0, typ)
		between := expr.NewAnd(expr.New(expr.GreaterEqual, value, expr.NewLiteral(q.low)), expr.New(expr.LessEqual, value, expr.NewLiteral(q.high)))
		if f, ok := leaf.Test(between, func(*expr.Expr) Ref { return r }, guess); ok {
			return answer{number: f.Value}
		}
		return answer{number: guess}
	}).number
}

// Type is that of the column's values.
func (r Ref) Type() field.Type { return r.Column.typ }
