package syntax

// ParseExpression reads an expression that is no part of a query, as a YAML program holds it. A field may
// have the name of a keyword there, and comments and subqueries are refused. An error is an *Error.
func ParseExpression(text string) (*Expr, error) { return parseAll(text, true, (*parser).expression) }

// ParseSelectItem is ParseExpression for one entry of a select list. An alias needs its AS.
func ParseSelectItem(text string) (SelectItem, error) {
	return parseAll(text, true, func(p *parser) SelectItem {
		item := SelectItem{Expr: p.expression()}
		named := item.Expr.Kind != Star && p.accept("as")
		if named {
			item.Alias = p.label()
		}
		switch {
		case p.at(","):
			p.failWith(p.token.Span, "write a list in brackets, as in [a, b]", "an entry of a select is one output")
		case !named && p.token.kind == wordToken:
			p.failWith(p.token.Span, "put AS before an output's name",
				"expected an operator or AS, but found %s", p.describe(p.token))
		}
		return item
	})
}
