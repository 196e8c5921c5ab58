package syntax

// wordClass says where a word may be a name without quotes.
type wordClass uint8

const (
	ordinary wordClass = iota // anywhere
	needsAS                   // anywhere but as an alias without AS, where it would continue a clause
	reserved                  // only after AS or a dot
)

// classOf classifies a word in lower case. It reserves only words that DuckDB does.
func classOf(word string) wordClass {
	switch word {
	case "all", "and", "any", "as", "asc", "both", "case", "cast", "collate", "create", "cross", "desc", "distinct", "else",
		"end", "except", "false", "fetch", "for", "from", "full", "group", "having", "ilike", "in", "inner", "intersect",
		"into", "is", "isnull", "join", "lateral", "leading", "like", "limit", "natural", "not", "notnull", "null", "offset",
		"on", "or", "order", "outer", "qualify", "select", "similar", "some", "table", "then", "to", "trailing", "true",
		"union", "using", "when", "where", "window", "with":
		return reserved
	case "anti", "asof", "between", "glob", "left", "pivot", "positional", "right", "semi", "tablesample", "unpivot":
		return needsAS
	default:
		return ordinary
	}
}

// IsKeyword reports whether a word has a meaning of its own in an expression, in any letter case.
func IsKeyword(word string) bool {
	switch lowerASCII(word) {
	case "and", "or", "not", "between", "in", "like", "ilike", "escape", "is", "null", "true", "false", "case", "when",
		"then", "else", "end", "as", "from", "for", "distinct", "interval", "select":
		return true
	default:
		return false
	}
}

// IsPlainName reports whether a name can stand in an expression without quotes, in any SQL dialect.
func IsPlainName(name string) bool {
	for i := range len(name) {
		if name[i] > 'z' {
			return false
		}
	}
	return name != "" && !isDigit(name[0]) && wordLength(name) == len(name) && !IsKeyword(name)
}
