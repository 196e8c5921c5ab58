package syntax

// Query is a SELECT.
type Query struct{}

// startsQuery reports whether the next token is a keyword that begins a query.
func (p *parser) startsQuery() bool { return !p.standalone && (p.at("select") || p.at("with")) }

// query reads a query, which may begin with a parenthesis.
func (p *parser) query() *Query {
	p.fail(p.token.Span, "a subquery is not allowed here")
	return nil
}
