package expr

import (
	"hash/maphash"
	"iter"
	"math"
	"slices"

	"github.com/dagc/dagc/plan/field"
)

// Equal reports whether two expressions, which may be nil, have the same structure.
func (e *Expr) Equal(other *Expr) bool {
	if e == other || e == nil || other == nil {
		return e == other
	}
	a, b := e.Value, other.Value
	sameDouble := math.Float64bits(a.Double) == math.Float64bits(b.Double) || (math.IsNaN(a.Double) && math.IsNaN(b.Double))
	return e.Op == other.Op && e.Type == other.Type && e.Func == other.Func && e.Side == other.Side && e.Col == other.Col &&
		a.Valid == b.Valid && a.Units() == b.Units() && a.Text == b.Text && sameDouble &&
		slices.EqualFunc(e.Args, other.Args, (*Expr).Equal)
}

var hashSeed = maphash.MakeSeed()

// Hash is the same for expressions that are Equal. It differs from one process to the next, so nothing may be
// ordered by it.
func (e *Expr) Hash() uint64 {
	type shallow struct {
		op       Op
		function Func
		side     uint8
		t        field.Type
		col      field.Col
		bits     uint64
	}
	bits := uint64(e.Value.Int)
	if !math.IsNaN(e.Value.Double) {
		bits ^= math.Float64bits(e.Value.Double)
	}
	hash := maphash.Comparable(hashSeed, shallow{e.Op, e.Func, e.Side, e.Type, e.Col, bits})
	if e.Value.Text != "" {
		hash ^= maphash.String(hashSeed, e.Value.Text)
	}
	for _, arg := range e.Args {
		hash = hash*31 + arg.Hash()
	}
	return hash
}

// Find returns the first node at or under e, which may be nil, that matches, or nil.
func (e *Expr) Find(matches func(*Expr) bool) *Expr {
	if e == nil || matches(e) {
		return e
	}
	for _, arg := range e.Args {
		if found := arg.Find(matches); found != nil {
			return found
		}
	}
	return nil
}

// Replace puts with(node) in the place of each node of e for which that is not nil, from the root down, and does not
// look under a node that it replaced. Otherwise it is as Substitute.
func (e *Expr) Replace(with func(node *Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	if replacement := with(e); replacement != nil {
		return NewCast(replacement, e.Type)
	}
	return e.mapArgs(func(arg *Expr) *Expr { return arg.Replace(with) })
}

// Columns yields each Column node of e, which may be nil, in the order written and with repeats.
func (e *Expr) Columns() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) { _ = e == nil || e.eachColumn(yield) }
}

func (e *Expr) eachColumn(yield func(*Expr) bool) bool {
	if e.Op == Column {
		return yield(e)
	}
	for _, arg := range e.Args {
		if !arg.eachColumn(yield) {
			return false
		}
	}
	return true
}

// Reads reports whether e, which may be nil, reads a column of an input.
func (e *Expr) Reads(side int) bool {
	return e != nil && !e.eachColumn(func(c *Expr) bool { return int(c.Side) != side })
}

// Substitute puts with(c) in the place of each Column node c of e, which may be nil. A replacement of
// another type is cast. Parts that do not change are shared. Repeated substitution can multiply Size and
// add up Depth, so a caller that repeats it must watch both.
func (e *Expr) Substitute(with func(column *Expr) *Expr) *Expr {
	if e == nil {
		return nil
	}
	e, _ = e.substitute(with)
	return e
}

// substitute also reports whether each column has become another of its type. Then nothing needs to be typed again.
func (e *Expr) substitute(with func(column *Expr) *Expr) (_ *Expr, onlyMoved bool) {
	if e.Op == Column {
		replacement := NewCast(with(e), e.Type)
		return replacement, replacement.Op == Column
	}
	onlyMoved = true
	args := mapped(e.Args, func(arg *Expr) *Expr {
		arg, moved := arg.substitute(with)
		onlyMoved = onlyMoved && moved
		return arg
	})
	switch {
	case slices.Equal(args, e.Args):
		return e, onlyMoved
	case onlyMoved:
		moved := *e
		moved.Args = args
		return &moved, true
	default:
		return e.WithArgs(args), false
	}
}

func (e *Expr) mapArgs(change func(*Expr) *Expr) *Expr {
	if args := mapped(e.Args, change); !slices.Equal(args, e.Args) {
		return e.WithArgs(args)
	}
	return e
}

// mapped changes each of a list, and copies the list only if that makes a difference.
func mapped(list []*Expr, change func(*Expr) *Expr) []*Expr {
	shared := true
	for i, e := range list {
		if changed := change(e); changed != e {
			if shared {
				list, shared = slices.Clone(list), false
			}
			list[i] = changed
		}
	}
	return list
}

// Conjuncts returns the conditions that e joins with AND, and none for nil. The caller must not change them.
func (e *Expr) Conjuncts() []*Expr { return e.split(And) }

func (e *Expr) split(op Op) []*Expr {
	switch {
	case e == nil:
		return nil
	case e.Op == op:
		return e.Args
	default:
		return []*Expr{e}
	}
}

// Strict reports whether e's own operation gives null wherever any of its arguments is null.
func (e *Expr) Strict() bool {
	switch e.Op {
	case And, Or, IsNull, In, Case:
		return false
	default:
		return e.Op != Call || !functions()[e.Func].seesNulls
	}
}

// CanFail reports whether some row could make e, which may be nil, an error at run time.
// A constant part counts too, until it is folded.
func (e *Expr) CanFail() bool {
	return e != nil && (e.failsItself() || slices.ContainsFunc(e.Args, (*Expr).CanFail))
}

func (e *Expr) failsItself() bool {
	if e.Type.IsDecimal() && e.decimalOverflows() {
		return true
	}
	switch e.Op {
	case Add, Subtract, Multiply, Negate:
		return e.Type == field.Date || (e.Type.Integer() && e.magnitude() >= limitOf(e.Type))
	case Cast:
		from := e.Args[0].Type
		return from == field.String || (from == field.Double && e.Type == field.Float) ||
			(e.Type.Integer() && e.Args[0].magnitude() >= limitOf(e.Type))
	case Like:
		return len(e.Args) > 2 // the pattern may end in its escape character
	case Call:
		overflows := e.Func == Abs || (e.Func == Round && len(e.Args) > 1)
		def := &functions()[e.Func]
		return def.fails || (def.failsOn != nil && def.failsOn(e.Args)) || (overflows && e.Type.Integer())
	default:
		return false
	}
}

// limitOf is the least magnitude that an integer type cannot hold.
func limitOf(t field.Type) float64 {
	if t == field.Int {
		return 1 << 31
	}
	return 1 << 63
}

// magnitude bounds the absolute value of a number.
func (e *Expr) magnitude() float64 {
	const slack = 1 + 1e-12 // for rounding
	switch {
	case e.Type == field.Bool:
		return 1
	case e.Type.Floating():
		return math.Inf(1)
	case e.Type.IsDecimal():
		return math.Pow10(wholeDigits(e.tightType()))
	case e.Op == Literal:
		return math.Abs(float64(e.Value.Int))
	case e.Type == field.Date, e.Op == Call && (e.Func.Extracts() || e.Func == Length || e.Func == Strpos):
		return 1 << 32
	case e.Op == Add || e.Op == Subtract:
		return (e.Args[0].magnitude() + e.Args[1].magnitude()) * slack
	case e.Op == Multiply:
		return e.Args[0].magnitude() * e.Args[1].magnitude() * slack
	case e.Op == Modulo:
		return e.Args[1].magnitude()
	case e.Op == Negate, e.Op == Cast && (e.Args[0].Type.Integer() || e.Args[0].Type == field.Bool):
		return e.Args[0].magnitude()
	default:
		return limitOf(e.Type)
	}
}
