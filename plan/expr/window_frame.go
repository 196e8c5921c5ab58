package expr

import (
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/syntax"
)

// Frame says which rows of its partition a window function sees, for each current row.
type Frame struct {
	Unit       syntax.FrameUnit // Rows or Range
	Start, End Bound
}

// The units of a frame. Under Range, CurrentRow includes the rows that tie with it in the window's order.
const (
	Rows  = syntax.Rows
	Range = syntax.Range
)

// The kinds of bound, from the first row to the last.
const (
	UnboundedPreceding = syntax.UnboundedPreceding
	Preceding          = syntax.Preceding
	CurrentRow         = syntax.CurrentRow
	Following          = syntax.Following
	UnboundedFollowing = syntax.UnboundedFollowing
)

// Bound is one end of a frame.
type Bound struct {
	Kind syntax.BoundKind
	// Rows is how far a Preceding or Following bound of a Rows frame lies from the current row. It is never negative.
	Rows int64
	// Offset is the distance of a Preceding or Following bound as SQL, in a frame of either unit.
	Offset string

	// edge is what Edge returns, over a column that stands for the key.
	edge *Expr
}

// maxRowsOffset is beyond any partition, and can be added to a position without overflow.
const maxRowsOffset = 1 << 60

// Edge returns the value at which a Preceding or Following bound of a Range frame lies, given the current
// row's only sort key: day - INTERVAL 3 DAY, or for a descending order day + INTERVAL 3 DAY. Its type may
// be wider than the key's. It returns nil for any other bound.
func (b Bound) Edge(key *Expr) *Expr {
	if b.edge == nil {
		return nil
	}
	return b.edge.Substitute(func(*Expr) *Expr { return key })
}

// DefaultFrame runs from the partition's first row to the last that ties with the current one.
func DefaultFrame() Frame {
	return Frame{Unit: Range, Start: Bound{Kind: UnboundedPreceding}, End: Bound{Kind: CurrentRow}}
}

// Equal reports whether two frames of one window are the same.
func (f Frame) Equal(other Frame) bool {
	same := func(a, b Bound) bool { return a.Kind == b.Kind && a.Rows == b.Rows && a.Offset == b.Offset }
	return f.Unit == other.Unit && same(f.Start, other.Start) && same(f.End, other.End)
}

// Suits reports whether the frame can be found in a window that is sorted by an order over some fields.
func (f Frame) Suits(order field.Order, fields field.Schema) bool {
	for _, bound := range [...]Bound{f.Start, f.End} {
		for key := range bound.edge.Columns() {
			if len(order) != 1 || fields[order[0].Col].Type != key.Type {
				return false
			}
		}
	}
	return f.Start.Kind != UnboundedFollowing && f.End.Kind != UnboundedPreceding && f.Start.Kind <= f.End.Kind
}

func (f Frame) String() string {
	unit := "ROWS"
	if f.Unit == Range {
		unit = "RANGE"
	}
	return unit + " BETWEEN " + f.Start.String() + " AND " + f.End.String()
}

func (b Bound) String() string {
	return b.Offset + [...]string{"UNBOUNDED PRECEDING", " PRECEDING", "CURRENT ROW", " FOLLOWING", "UNBOUNDED FOLLOWING"}[b.Kind]
}

func (b binder) frame(written *syntax.Frame, order []OrderKey) Frame {
	switch {
	case written == nil:
		return DefaultFrame()
	case written.Unit == syntax.Groups:
		panic(adviceAt(written.Span, "use RANGE over a dense_rank()", "a frame of GROUPS is not supported"))
	case written.Exclude != syntax.ExcludeNothing:
		panic(errorAt(written.Span, "a frame with EXCLUDE is not supported"))
	case written.Start.Kind == UnboundedFollowing || written.End.Kind == UnboundedPreceding || written.Start.Kind > written.End.Kind:
		panic(errorAt(written.Span, "the frame ends before it starts"))
	}
	bound := func(end syntax.FrameBound) Bound {
		switch {
		case end.Offset == nil:
			return Bound{Kind: end.Kind}
		case written.Unit == Rows:
			rows := min(constantOffset(b.wholeNumber(end.Offset, "ROWS"), end.Offset).Value.Int, maxRowsOffset)
			return Bound{Kind: end.Kind, Rows: rows, Offset: strconv.FormatInt(rows, 10)}
		case len(order) != 1:
			panic(adviceAt(written.Span, "order by the key that the offset is of, and no other", "RANGE with an offset needs an order of exactly one key"))
		default:
			return b.rangeBound(end, order[0])
		}
	}
	return Frame{Unit: written.Unit, Start: bound(written.Start), End: bound(written.End)}
}

func (b binder) rangeBound(end syntax.FrameBound, order OrderKey) Bound {
	at, bound := checker{end.Offset.Span}, Bound{Kind: end.Kind, edge: NewColumn(0, 0, order.Expr.Type)}
	backward := (end.Kind == Preceding) != order.Desc
	switch key := bound.edge.Type; {
	case isInterval(end.Offset) && key.Temporal():
		var parts []string
		for _, s := range monthsFirst(b.steps(end.Offset)) {
			count := constantOffset(s.count, end.Offset)
			parts = append(parts, "INTERVAL "+strconv.FormatInt(count.Value.Int, 10)+" "+strings.ToUpper(s.unit.name))
			if backward {
				count = newInteger(-count.Value.Int)
			}
			bound.edge = at.check(typedCall(AddInterval, []*Expr{newString(s.unit.name), count, bound.edge}))
		}
		bound.Offset = strings.Join(parts, " + ")
	case !isInterval(end.Offset) && (key.Numeric() || key == field.Date):
		offset, op := constantOffset(b.operand(end.Offset), end.Offset), Add
		if backward {
			op = Subtract
		}
		if key == field.Int { // the edge of the greatest int is no int
			bound.edge = NewCast(bound.edge, field.Long)
		}
		bound.edge, bound.Offset = at.check(typed(op, []*Expr{bound.edge, offset})), FormatValue(offset.Value)
	default:
		panic(adviceAt(end.Offset.Span, "a number needs a number, and a date or timestamp an interval",
			"this offset does not suit an order by %s", aType(key)))
	}
	return bound
}

// constantOffset folds a frame's offset to a number that is not negative.
func constantOffset(e *Expr, written *syntax.Expr) *Expr {
	e = Fold(e)
	if e.Op != Literal || !e.Value.Valid || !e.Type.Numeric() || !(NewCast(e, field.Double).Value.Double >= 0) {
		panic(errorAt(written.Span, "a frame's offset must be a constant that is neither negative nor null"))
	}
	return e
}
