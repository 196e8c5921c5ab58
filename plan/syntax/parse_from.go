package syntax

// from reads the tables of a FROM clause.
func (p *parser) from() Table {
	first := p.joins(p.table())
	var joins []Join
	for p.at(",") && p.continuesList() && !p.at("select") {
		at := p.token.Span
		joins = append(joins, Join{Span: at, Right: p.joins(p.table())})
	}
	if joins == nil {
		return first
	}
	return &JoinedTable{First: first, Joins: joins}
}

// joins reads the joins that follow a table.
func (p *parser) joins(first Table) Table {
	var joins []Join
	for {
		join, cross, found := p.joinKeywords()
		if !found {
			break
		}
		join.Right = p.table()
		if !cross && !join.Natural {
			// In `a JOIN b JOIN c ON x ON y`, the second join is the right side of the first.
			p.descend()
			join.Right = p.joins(join.Right)
			p.ascend()
			p.joinCondition(&join)
		}
		joins = append(joins, join)
	}
	if joins == nil {
		return first
	}
	return &JoinedTable{First: first, Joins: joins}
}

var joinKinds = [...]string{InnerJoin: "inner", LeftJoin: "left", RightJoin: "right", FullJoin: "full", SemiJoin: "semi", AntiJoin: "anti"}

func (p *parser) joinKeywords() (join Join, cross, found bool) {
	p.refuse("asof", "ASOF JOIN")
	p.refuse("positional", "POSITIONAL JOIN")
	start := p.token.Start
	cross = p.accept("cross")
	join.Natural = !cross && p.accept("natural")
	for kind, word := range joinKinds {
		if !cross && p.accept(word) {
			join.Kind = JoinKind(kind)
			break
		}
	}
	switch {
	case join.Kind == LeftJoin && p.accept("semi"):
		join.Kind = SemiJoin
	case join.Kind == LeftJoin && p.accept("anti"):
		join.Kind = AntiJoin
	case join.Kind == LeftJoin, join.Kind == RightJoin, join.Kind == FullJoin:
		p.accept("outer")
	}
	if p.token.Start == start && !p.at("join") {
		return join, false, false
	}
	p.expect("join")
	join.Span = p.since(start)
	return join, cross, true
}

func (p *parser) joinCondition(join *Join) {
	switch {
	case p.accept("on"):
		join.On = p.expression()
	case p.accept("using"):
		join.Using = p.nameList()
	default:
		p.failWith(join.Span, "write CROSS JOIN to pair each row with each", "this join needs ON or USING, but %s follows its table", p.describe(p.token))
	}
}

func (p *parser) table() Table {
	table := p.tableWithAlias()
	p.refuse("tablesample", "TABLESAMPLE")
	p.refuse("pivot", "PIVOT")
	p.refuse("unpivot", "UNPIVOT")
	return table
}

func (p *parser) tableWithAlias() Table {
	if p.accept("lateral") {
		p.refuse("view", "LATERAL VIEW")
	}
	at := p.token.Span
	switch {
	case p.token.kind == stringToken:
		return &FileTable{Path: p.stringLiteral(), Span: at, Alias: p.tableAlias()}
	case p.at("("):
		return p.withAlias(p.parenthesizedTable())
	case p.at("values") && p.startsQuery():
		p.advance()
		return p.withAlias(&DerivedTable{Query: &Query{Body: p.values(at), Span: at}})
	case !p.atName():
		p.unexpected("a table")
	}
	path := p.path()
	if len(path) == 1 && p.at("(") {
		return p.tableFunction(path[0])
	}
	return p.namedTable(path, p.tableAlias())
}

func (p *parser) namedTable(path []Name, alias Alias) *NamedTable {
	if len(path) == 1 && p.defined[path[0].Key] == 0 {
		p.tables = append(p.tables, path[0])
	}
	return &NamedTable{path, alias}
}

// define makes a name that of a CTE or view.
func (p *parser) define(name Name) {
	if p.defined == nil {
		p.defined = map[string]int{}
	}
	p.defined[name.Key]++
}

// parenthesizedTable reads a subquery or a join in parentheses.
func (p *parser) parenthesizedTable() Table {
	isQuery := p.atQueryInParentheses()
	p.descend()
	p.expect("(")
	var table Table
	if isQuery {
		table = &DerivedTable{Query: p.query()}
	} else {
		table = p.joins(p.table())
	}
	p.expect(")")
	p.ascend()
	return table
}

// withAlias reads the alias, if any, after a table in parentheses.
func (p *parser) withAlias(table Table) Table {
	alias := p.tableAlias()
	if alias.Name.Text == "" {
		return table
	}
	if derived, ok := table.(*DerivedTable); ok && derived.Alias.Name.Text == "" {
		derived.Alias = alias
		return derived
	}
	return &JoinedTable{First: table, Alias: alias}
}

func (p *parser) tableAlias() Alias {
	alias := Alias{Name: p.alias()}
	if alias.Name.Text != "" && p.at("(") {
		alias.Columns = p.nameList()
	}
	return alias
}

func (p *parser) tableFunction(name Name) *TableFunction {
	if name.Key == "unnest" {
		p.fail(name.Span, "UNNEST is not supported")
	}
	call := &TableFunction{Name: name}
	p.expect("(")
	for more := !p.at(")"); more; more = p.continuesList() {
		if next := p.peek().word; p.token.kind == wordToken && (next == "=" || next == ":=" || next == "=>") {
			option := Option{Name: p.label()}
			p.advance()
			option.Values = p.optionValues()
			call.Options = append(call.Options, option)
		} else {
			call.Args = append(call.Args, p.expression())
		}
	}
	p.expect(")")
	call.Span = p.since(name.Span.Start)
	call.Alias = p.tableAlias()
	return call
}

// optionValues reads one value, or several in brackets or parentheses.
func (p *parser) optionValues() []*Expr {
	closing := ")"
	if p.accept("[") {
		closing = "]"
	} else if !p.accept("(") {
		return []*Expr{p.expression()}
	}
	values := p.expressions()
	p.expect(closing)
	return values
}
