package table

import (
	"io"
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// WriteStats prints statistics as the YAML that `stats:` can name, with the fields in a comment above.
func WriteStats(out io.Writer, fields field.Schema, stats *plan.Stats) error {
	types, columns := mapping(yaml.FlowStyle), mapping(0)
	for i, f := range fields {
		put(types, f.Name, text(f.Type.String()))
		if stats.Columns[i].Distinct.Known {
			put(columns, f.Name, columnNode(f.Type, &stats.Columns[i]))
		}
	}
	comment, err := yaml.Marshal(types)
	if err != nil {
		return err
	}
	root := mapping(0)
	root.HeadComment = "fields: " + strings.TrimSpace(string(comment))
	put(root, "rows", number(stats.Rows))
	put(root, "size", number(stats.Size))
	put(root, "columns", columns)
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := encoder.Encode(root); err != nil {
		return err
	}
	return encoder.Close()
}

func columnNode(t field.Type, stats *plan.ColumnStats) *yaml.Node {
	node := mapping(yaml.FlowStyle)
	put(node, "distinct", number(stats.Distinct))
	if stats.Min.Valid {
		put(node, "min", bound(stats.Min))
		put(node, "max", bound(stats.Max))
	}
	put(node, "nulls", number(stats.Nulls))
	if t == field.String {
		put(node, "width", number(stats.Width))
	}
	return node
}

func bound(value field.Value) *yaml.Node {
	if value.Type != field.String {
		return &yaml.Node{Kind: yaml.ScalarNode, Value: column.Format(value)}
	}
	const enough = 64 // to place a text in a range
	runes := []rune(value.Text)
	node := text(string(runes[:min(len(runes), enough)]))
	node.Style = yaml.DoubleQuotedStyle
	return node
}

func mapping(style yaml.Style) *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode, Style: style} }

func put(mapping *yaml.Node, key string, value *yaml.Node) {
	mapping.Content = append(mapping.Content, text(key), value)
}

func text(value string) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: value}
}

func number(amount plan.Amount) *yaml.Node {
	return &yaml.Node{Kind: yaml.ScalarNode, Value: strconv.FormatFloat(amount.Value, 'f', -1, 64)}
}
