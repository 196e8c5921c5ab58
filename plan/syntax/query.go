package syntax

// Query is a whole query: its CTEs, its body, and how the body's rows are ordered and cut.
type Query struct {
	With      []CTE
	Recursive bool
	Body      Body
	// OrderBy is a single Star for ORDER BY ALL.
	OrderBy       []SortItem
	Limit, Offset *Expr
	// OrderAt is where ORDER BY stands, or else LIMIT or OFFSET.
	OrderAt Span
	Span    Span
}

// CTE is an entry of WITH.
type CTE struct {
	Alias
	Query *Query
}

// Alias names a table, and perhaps its first columns.
type Alias struct {
	Name    Name
	Columns []Name
}

// Body is a *Select, *Values or *SetOperation, or a *Query in parentheses.
type Body interface{ isBody() }

func (*Select) isBody()       {}
func (*Values) isBody()       {}
func (*SetOperation) isBody() {}
func (*Query) isBody()        {}

// Select is a SELECT up to its ORDER BY. A clause that is left out is nil.
type Select struct {
	Hints      []Hint
	Distinct   bool
	DistinctOn []*Expr
	Items      []SelectItem
	From       Table
	Where      *Expr
	GroupBy    *GroupBy
	Having     *Expr
	Windows    []NamedWindow
	Qualify    *Expr
	// Span covers SELECT and its list.
	Span Span
}

// NamedWindow is an entry of a WINDOW clause.
type NamedWindow struct {
	Name   Name
	Window *Window
}

// GroupBy is a GROUP BY clause. Its grouping sets are the product of those of its elements.
type GroupBy struct {
	All      bool
	Elements []Grouping
	Span     Span
}

// Grouping is an element of GROUP BY.
type Grouping struct {
	Kind GroupingKind
	// Keys belong to a plain grouping, and Elements to the others.
	Keys     []*Expr
	Elements []Grouping
}

// GroupingKind says which sets of keys a Grouping stands for.
type GroupingKind uint8

// The kinds of grouping.
const (
	PlainGrouping GroupingKind = iota
	Rollup
	Cube
	GroupingSets
)

// Values is a list of rows.
type Values struct {
	Rows [][]*Expr
	Span Span
}

// SetOperation combines queries from left to right.
type SetOperation struct {
	First Body
	Steps []SetStep
}

// SetStep combines the result so far with another query.
type SetStep struct {
	Op          SetOperator
	All, ByName bool
	Right       Body
	// Span covers the operator's keywords.
	Span Span
}

// SetOperator is UNION, INTERSECT or EXCEPT.
type SetOperator uint8

// The set operators.
const (
	Union SetOperator = iota
	Intersect
	Except
)

func (op SetOperator) String() string { return [...]string{"UNION", "INTERSECT", "EXCEPT"}[op] }

// Table is an item of FROM: a *NamedTable, *FileTable, *DerivedTable, *TableFunction or *JoinedTable.
type Table interface{ isTable() }

func (*NamedTable) isTable()    {}
func (*FileTable) isTable()     {}
func (*DerivedTable) isTable()  {}
func (*TableFunction) isTable() {}
func (*JoinedTable) isTable()   {}

// NamedTable is a CTE, a view or a table of the catalog.
type NamedTable struct {
	Path  []Name
	Alias Alias
}

// FileTable is a path in single quotes.
type FileTable struct {
	Path  string
	Alias Alias
	Span  Span
}

// DerivedTable is a subquery in FROM. It may read the tables before it, whether or not LATERAL is written.
type DerivedTable struct {
	Query *Query
	Alias Alias
}

// TableFunction is a call in FROM, such as read_csv('a.csv', delim = ';').
type TableFunction struct {
	Name    Name
	Args    []*Expr
	Options []Option
	Alias   Alias
	Span    Span
}

// Option is a named argument of a table function, or an option of COPY. It has no values where it is a flag, and
// may have several in brackets.
type Option struct {
	Name   Name
	Values []*Expr
}

// JoinedTable joins tables from left to right. A comma is a cross join that binds less tightly than JOIN.
type JoinedTable struct {
	First Table
	Joins []Join
	// Alias follows the parentheses around a join, and hides the names inside.
	Alias Alias
}

// Join joins the tables so far with another. A cross join is an inner one without On, Using and Natural.
type Join struct {
	Kind    JoinKind
	Natural bool
	Right   Table
	On      *Expr
	Using   []Name
	// Span covers the join's keywords, or for a comma the start of its table.
	Span Span
}

// JoinKind says which rows a join keeps.
type JoinKind uint8

// The kinds of join.
const (
	InnerJoin JoinKind = iota
	LeftJoin
	RightJoin
	FullJoin
	SemiJoin
	AntiJoin
)
