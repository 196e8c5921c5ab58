// Package syntax reads SQL text into a tree. It knows no fields, tables or types: a binder gives the
// tree its meaning, so that a SELECT list can be read before the FROM clause that it refers to.
//
// The parser is recursive descent, with precedence climbing for operators. Its depth is bounded by
// MaxDepth, so every walk over a tree may be recursive.
package syntax

import "iter"

// MaxDepth is how deeply an expression may nest. A list of ANDs, ORs or IN values is one level.
const MaxDepth = 1000

// Span is a stretch of the text, in bytes. End is exclusive.
type Span struct{ Start, End int32 }

// Of returns the part of text that s covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Name is an identifier. The zero Name stands for one that was left out.
type Name struct {
	Text string // as written, without quotes
	Key  string // Text with A to Z in lower case, which is how SQL compares names
	Span Span
}

// Kind is the form of an expression.
type Kind uint8

// The forms of expression, each with the fields of Expr that it uses. Those from IsNull to SimilarTo may be Negated.
const (
	Column    Kind = iota // Path
	Number                // Text, as written
	String                // Text, without quotes
	Bool                  // Text: "true" or "false"
	Null                  //
	Parameter             // Text, without the $
	Star                  // Path, which is the qualifier, and perhaps Modifiers
	Row                   // Args: two or more values in parentheses

	Unary  // Op, one argument
	Binary // Op, two arguments
	And    // two or more arguments
	Or     // likewise
	Not    // one argument

	IsNull     // one argument
	IsTrue     // one argument
	IsFalse    // one argument
	IsDistinct // two arguments
	In         // the tested value, then the list
	Between    // the tested value, the low and the high bound
	Like       // the text, the pattern, and perhaps an escape character
	ILike      // likewise
	SimilarTo  // the text, and a regular expression for all of it

	Case       // condition, result, …, and always an else
	SimpleCase // the tested value, then value, result, …, and always an else
	Cast       // one argument, and Type; a typed literal such as DATE '2024-01-31' is one too
	TryCast    // likewise
	Interval   // one argument, and the unit in Text, which is empty in INTERVAL '3 days'
	Call       // the name in Text, in lower case; Args; perhaps Clauses. count(*) has a Star as its argument

	Subquery // Query, which gives one value
	Exists   // Query
	Any      // one argument, Op and Query. x IN (query) is x = ANY (query), and NOT IN is a Not around it
	All      // likewise
)

// Operator is the symbol of a Unary, Binary, Any or All.
type Operator uint8

// The operators.
const (
	Equal Operator = iota
	NotEqual
	Less
	LessEqual
	Greater
	GreaterEqual
	Plus
	Minus
	Times
	Divide
	IntegerDivide
	Modulo
	Power
	Concat
	BitAnd
	BitOr
	BitNot
	ShiftLeft
	ShiftRight
)

func (op Operator) String() string {
	return [...]string{"=", "<>", "<", "<=", ">", ">=", "+", "-", "*", "/", "//", "%", "**", "||", "&", "|", "~", "<<", ">>"}[op]
}

// Compares reports whether op is one of the six comparisons.
func (op Operator) Compares() bool { return op <= GreaterEqual }

// Expr is an expression as it was written. Forms that only spell a function in another way, such as
// EXTRACT(year FROM d) and t AT TIME ZONE z, are calls.
type Expr struct {
	Kind    Kind
	Op      Operator
	Negated bool
	depth   int16
	Span    Span
	Text    string
	Args    []*Expr

	Path      []Name
	Type      *TypeName
	Clauses   *CallClauses
	Modifiers *StarModifiers
	Query     *Query
}

// TypeName is a type as it was written.
type TypeName struct {
	Name string // in lower case, with one space between its words: "double precision"
	Args []int  // 12 and 2 in decimal(12, 2)
	Span Span
}

// CallClauses is what only the call of an aggregate or window function may have.
type CallClauses struct {
	Distinct    bool
	IgnoreNulls bool
	// OrderBy stood among the arguments or, with WithinGroup, in WITHIN GROUP (ORDER BY …).
	OrderBy     []SortItem
	WithinGroup bool
	Filter      *Expr
	Over        *Window
}

// Window is what follows OVER, or the AS of a WINDOW clause.
type Window struct {
	Base        Name // the named window that this one is, or extends
	PartitionBy []*Expr
	OrderBy     []SortItem
	Frame       *Frame
	Span        Span
}

// Frame says which rows of its partition a window function sees.
type Frame struct {
	Unit       FrameUnit
	Start, End FrameBound
	Exclude    FrameExclusion
	Span       Span
}

// FrameUnit is what a frame's offsets count.
type FrameUnit uint8

// The units of a frame.
const (
	Rows FrameUnit = iota
	Range
	Groups
)

// FrameBound is one end of a frame.
type FrameBound struct {
	Kind   BoundKind
	Offset *Expr // for Preceding and Following
}

// BoundKind says where a frame starts or ends.
type BoundKind uint8

// The kinds of bound, from the first row to the last.
const (
	UnboundedPreceding BoundKind = iota
	Preceding
	CurrentRow
	Following
	UnboundedFollowing
)

// FrameExclusion is a frame's EXCLUDE clause.
type FrameExclusion uint8

// The rows that a frame may exclude.
const (
	ExcludeNothing FrameExclusion = iota
	ExcludeCurrentRow
	ExcludeGroup
	ExcludeTies
)

// SortItem is an entry of ORDER BY. Nulls come last in both directions, unless NullsFirst is set.
type SortItem struct {
	Expr       *Expr
	Descending bool
	NullsFirst bool
}

// SelectItem is an entry of a select list. Its Expr may be a Star.
type SelectItem struct {
	Expr  *Expr
	Alias Name
}

// StarModifiers is what may follow a star.
type StarModifiers struct {
	Exclude [][]Name // each perhaps qualified
	Replace []SelectItem
	Rename  []Renaming
}

// Renaming gives a column, whose name is perhaps qualified, another name.
type Renaming struct {
	Path []Name
	To   Name
}

// Hint is the text inside a /*+ … */ comment.
type Hint struct {
	Text string
	Span Span
}

// NameSpan returns the span of the name of a call, and that of all of any other expression.
func (e *Expr) NameSpan() Span {
	if e.Kind != Call {
		return e.Span
	}
	return Span{e.Span.Start, min(e.Span.Start+int32(len(e.Text)), e.Span.End)}
}

// Window returns the OVER clause of a call, or nil.
func (e *Expr) Window() *Window {
	if e.Clauses == nil {
		return nil
	}
	return e.Clauses.Over
}

// Children yields the expressions directly under e: its arguments, then those of its clauses.
// It does not enter a Query.
func (e *Expr) Children() iter.Seq[*Expr] {
	return func(yield func(*Expr) bool) {
		for _, children := range [...][]*Expr{e.Args, e.inClauses()} {
			for _, child := range children {
				if !yield(child) {
					return
				}
			}
		}
	}
}

// Find returns the first node at or under e that matches, or nil. It does not enter a Query.
func (e *Expr) Find(matches func(*Expr) bool) *Expr {
	if matches(e) {
		return e
	}
	for child := range e.Children() {
		if found := child.Find(matches); found != nil {
			return found
		}
	}
	return nil
}

func (e *Expr) inClauses() []*Expr {
	if e.Clauses == nil && e.Modifiers == nil {
		return nil
	}
	var all []*Expr
	add := func(e *Expr) {
		if e != nil {
			all = append(all, e)
		}
	}
	if e.Modifiers != nil {
		for _, item := range e.Modifiers.Replace {
			add(item.Expr)
		}
		return all
	}
	for _, item := range e.Clauses.OrderBy {
		add(item.Expr)
	}
	add(e.Clauses.Filter)
	if w := e.Clauses.Over; w != nil {
		all = append(all, w.PartitionBy...)
		for _, item := range w.OrderBy {
			add(item.Expr)
		}
		if w.Frame != nil {
			add(w.Frame.Start.Offset)
			add(w.Frame.End.Offset)
		}
	}
	return all
}
