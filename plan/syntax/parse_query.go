package syntax

import "strings"

// startsQuery reports whether the next token is a keyword that begins a query.
func (p *parser) startsQuery() bool {
	switch p.token.word {
	case "select", "with", "from":
		return !p.standalone
	case "values":
		return !p.standalone && p.peek().word == "("
	default:
		return false
	}
}

// query reads a query, which may begin with a parenthesis.
func (p *parser) query() *Query {
	p.descend()
	q := &Query{Span: p.token.Span}
	if p.accept("with") {
		q.Recursive = p.accept("recursive")
		for more := true; more; more = p.accept(",") && !p.startsQuery() {
			q.With = append(q.With, p.cte(q.Recursive))
		}
	}
	q.Body = p.setOperation(p.intersection(p.queryTerm()))
	q.OrderAt = p.token.Span
	if p.acceptPair("order", "by") {
		q.OrderAt = p.since(q.OrderAt.Start)
		q.OrderBy = p.orderBy()
	}
	p.limit(q)
	q.Span = p.since(q.Span.Start)
	for _, cte := range q.With {
		p.defined[cte.Name.Key]--
	}
	p.ascend()
	return q
}

func (p *parser) cte(recursive bool) CTE {
	cte := CTE{Alias: Alias{Name: p.name()}}
	if p.at("(") {
		cte.Columns = p.nameList()
	}
	p.refuse("using", "USING KEY")
	p.expect("as")
	// Whether a CTE is computed once is the optimizer's choice.
	if !p.accept("materialized") {
		p.acceptPair("not", "materialized")
	}
	p.expect("(")
	if recursive {
		p.define(cte.Name)
	} else {
		defer p.define(cte.Name)
	}
	cte.Query = p.query()
	p.expect(")")
	return cte
}

// nameList reads names in parentheses.
func (p *parser) nameList() []Name {
	p.expect("(")
	var names []Name
	for more := true; more; more = p.continuesList() {
		names = append(names, p.name())
	}
	p.expect(")")
	return names
}

// refuse fails where the next token begins something that DuckDB has and dagc has not.
func (p *parser) refuse(word, what string) {
	if p.at(word) {
		p.fail(p.token.Span, "%s is not supported", what)
	}
}

func (p *parser) setOperation(first Body) Body {
	var steps []SetStep
	for p.at("union") || p.at("except") {
		step := p.setOperator()
		step.Right = p.intersection(p.queryTerm())
		steps = append(steps, step)
	}
	if steps == nil {
		return first
	}
	return &SetOperation{first, steps}
}

// intersection reads what follows a term as far as INTERSECT goes, which binds more tightly than UNION and EXCEPT.
func (p *parser) intersection(first Body) Body {
	var steps []SetStep
	for p.at("intersect") {
		step := p.setOperator()
		step.Right = p.queryTerm()
		steps = append(steps, step)
	}
	if steps == nil {
		return first
	}
	return &SetOperation{first, steps}
}

func (p *parser) setOperator() SetStep {
	var step SetStep
	start := p.token.Start
	switch {
	case p.at("intersect"):
		step.Op = Intersect
	case p.at("except"):
		step.Op = Except
	}
	p.advance()
	step.All = p.accept("all")
	if !step.All {
		p.accept("distinct")
	}
	step.ByName = step.Op == Union && p.acceptPair("by", "name")
	step.Span = p.since(start)
	return step
}

func (p *parser) queryTerm() Body {
	start := p.token.Span
	switch {
	case p.at("select"), p.at("from"):
		return p.selectBody()
	case p.accept("values"):
		return p.values(start)
	case p.accept("table"):
		return &Select{Items: p.everyColumn(start), From: p.namedTable(p.path(), Alias{}), Span: start}
	case p.accept("("):
		q := p.query()
		p.expect(")")
		return q
	}
	for _, word := range [...]string{"pivot", "unpivot", "describe", "summarize", "show"} {
		p.refuse(word, strings.ToUpper(word))
	}
	p.unexpected(`"SELECT"`)
	return nil
}

// everyColumn is the select list of a query that has none.
func (p *parser) everyColumn(at Span) []SelectItem {
	return []SelectItem{{Expr: &Expr{Kind: Star, Span: at}}}
}

func (p *parser) values(keyword Span) *Values {
	values := &Values{Span: keyword}
	for more := true; more; more = p.continuesList() {
		start := p.token.Start
		p.expect("(")
		row := p.expressions()
		p.expect(")")
		if len(values.Rows) > 0 && len(row) != len(values.Rows[0]) {
			p.fail(p.since(start), "this row has %d values, but the first has %d", len(row), len(values.Rows[0]))
		}
		values.Rows = append(values.Rows, row)
	}
	return values
}

func (p *parser) selectBody() *Select {
	s := &Select{Span: p.token.Span}
	if p.accept("from") {
		s.From = p.from()
	}
	if p.at("select") {
		p.selectList(s)
	} else {
		s.Items = p.everyColumn(s.Span)
	}
	p.refuse("into", "SELECT INTO")
	if s.From == nil && p.accept("from") {
		s.From = p.from()
	}
	if p.accept("where") {
		s.Where = p.expression()
	}
	if p.at("group") {
		s.GroupBy = p.groupBy()
	}
	if p.accept("having") {
		s.Having = p.expression()
	}
	if p.accept("window") {
		for more := true; more; more = p.continuesList() {
			name := p.name()
			p.expect("as")
			s.Windows = append(s.Windows, NamedWindow{name, p.window()})
		}
	}
	if p.accept("qualify") {
		s.Qualify = p.expression()
	}
	p.refuse("using", "USING SAMPLE")
	return s
}

func (p *parser) selectList(s *Select) {
	start := p.token.Start
	p.expect("select")
	s.Hints = p.hints
	s.Distinct = p.accept("distinct")
	if !s.Distinct {
		p.accept("all")
	} else if p.accept("on") {
		p.expect("(")
		s.DistinctOn = p.expressions()
		p.expect(")")
	}
	s.Items = p.selectItems()
	s.Span = p.since(start)
}

func (p *parser) groupBy() *GroupBy {
	start := p.token.Start
	p.expect("group")
	p.expect("by")
	clause := &GroupBy{All: p.accept("all") || p.accept("*")}
	if !clause.All {
		clause.Elements = p.groupings()
	}
	// Spark's spelling.
	if p.acceptPair("with", "rollup") {
		clause.Elements = []Grouping{{Kind: Rollup, Elements: clause.Elements}}
	} else if p.acceptPair("with", "cube") {
		clause.Elements = []Grouping{{Kind: Cube, Elements: clause.Elements}}
	}
	clause.Span = p.since(start)
	return clause
}

func (p *parser) groupings() []Grouping {
	var list []Grouping
	for more := true; more; more = p.continuesList() {
		list = append(list, p.grouping())
	}
	return list
}

func (p *parser) grouping() Grouping {
	var kind GroupingKind
	switch {
	case p.acceptPair("(", ")"):
		return Grouping{}
	case p.acceptPair("rollup", "("):
		kind = Rollup
	case p.acceptPair("cube", "("):
		kind = Cube
	case p.acceptPair("grouping", "sets"):
		kind = GroupingSets
		p.expect("(")
	default:
		key := p.expression()
		if key.Kind == Row {
			return Grouping{Keys: key.Args}
		}
		return Grouping{Keys: []*Expr{key}}
	}
	p.descend()
	elements := p.groupings()
	p.ascend()
	p.expect(")")
	return Grouping{Kind: kind, Elements: elements}
}

func (p *parser) orderBy() []SortItem {
	at := p.token.Span
	if p.accept("all") || p.accept("*") {
		return []SortItem{p.sortDirection(&Expr{Kind: Star, Span: at})}
	}
	return p.sortItems()
}

// limit reads LIMIT, OFFSET and FETCH, in any order.
func (p *parser) limit(q *Query) {
	for limited := false; ; {
		switch {
		case !limited && p.accept("limit"):
			limited = true
			if !p.accept("all") {
				q.Limit = p.expression()
			}
			p.refuse("percent", "a LIMIT in percent")
		case !limited && (p.acceptPair("fetch", "first") || p.acceptPair("fetch", "next")):
			limited = true
			q.Limit = &Expr{Kind: Number, Text: "1", Span: p.token.Span}
			if !p.acceptRows() {
				q.Limit = p.expression()
				p.acceptRows()
			}
			p.refuse("with", "FETCH WITH TIES")
			p.expect("only")
		case q.Offset == nil && p.accept("offset"):
			q.Offset = p.expression()
			p.acceptRows()
		default:
			return
		}
	}
}

func (p *parser) acceptRows() bool { return p.accept("rows") || p.accept("row") }
