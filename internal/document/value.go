package document

import (
	"fmt"
	"slices"
	"strconv"
	"unicode/utf8"

	"gopkg.in/yaml.v3"

	"github.com/dagc/dagc/plan/diag"
)

// Value is a scalar, list or mapping in a document. The zero Value is nowhere, and so are its parts.
type Value struct {
	doc *document
	// key is the nearest key above the value, if any.
	key, node *yaml.Node
}

func (d *document) value(key, node *yaml.Node) Value {
	if node.Kind == yaml.AliasNode {
		node = node.Alias
	}
	return Value{d, key, node}
}

// Exists reports whether the value stands in a document.
func (v Value) Exists() bool { return v.node != nil }

func (v Value) is(kind yaml.Kind) bool { return v.node != nil && v.node.Kind == kind }

// IsScalar reports whether the value is text, a number or the like.
func (v Value) IsScalar() bool { return v.is(yaml.ScalarNode) }

// IsMapping reports whether the value has keys.
func (v Value) IsMapping() bool { return v.is(yaml.MappingNode) }

// IsSingleQuoted reports whether the value is text in the quotes that SQL has for strings.
func (v Value) IsSingleQuoted() bool {
	return v.node != nil && v.node.Style&yaml.SingleQuotedStyle != 0
}

// IsNull reports whether the value is a null, or is left empty.
func (v Value) IsNull() bool { return v.IsScalar() && v.node.Tag == "!!null" }

func quoted(n *yaml.Node) bool { return n.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0 }

func plain(n *yaml.Node) bool { return n.Kind == yaml.ScalarNode && n.Style == 0 }

// blank reports whether nothing at all was written for a node.
func blank(n *yaml.Node) bool { return plain(n) && n.Value == "" }

// Key returns the key that the value stands under.
func (v Value) Key() Value { return Value{v.doc, nil, v.key} }

// Or returns the value, or another where it is nowhere.
func (v Value) Or(other Value) Value {
	if v.Exists() {
		return v
	}
	return other
}

// Raw is a scalar as written, without quotes. It is "" for anything else.
func (v Value) Raw() string {
	if !v.IsScalar() {
		return ""
	}
	return v.node.Value
}

// Text returns a scalar as written, whatever YAML takes it for, and reports anything else.
func (v Value) Text() (string, bool) {
	if !v.IsScalar() {
		v.Expected("a single value")
	}
	return v.Raw(), v.IsScalar()
}

// Span is where the value stands. For a list or mapping it is where it begins.
func (v Value) Span() diag.Span {
	switch {
	case v.node == nil:
		return diag.Span{}
	case v.key != nil && (blank(v.node) || (!v.IsScalar() && v.node.Line != v.key.Line)):
		return spanOf(v.key)
	default:
		return spanOf(v.node)
	}
}

func spanOf(n *yaml.Node) diag.Span {
	length := max(utf8.RuneCountInString(n.Value), 1)
	if quoted(n) {
		length += 2
	} else if n.Kind == yaml.AliasNode {
		length++
	}
	return diag.Span{Line: int32(n.Line), Column: int32(n.Column), Length: int32(length)}
}

// File is the text that holds the value, or nil.
func (v Value) File() *diag.File {
	if v.node == nil {
		return nil
	}
	return v.doc.file
}

// Message returns an error that points at the value.
func (v Value) Message(fix, format string, args ...any) diag.Message {
	return diag.Message{File: v.File(), Span: v.Span(), Text: fmt.Sprintf(format, args...), Fix: fix}
}

// Fail reports an error at the value, which must exist.
func (v Value) Fail(fix, format string, args ...any) {
	v.doc.report.Add(v.Message(fix, format, args...))
}

// Errors is the number of errors that the value's report holds.
func (v Value) Errors() int { return v.doc.report.Len() }

// Expected reports that the value should have been something else.
func (v Value) Expected(what string) { v.expected(what, "") }

func (v Value) expected(what, fix string) {
	found := "a list"
	switch {
	case v.IsMapping():
		found = "a mapping"
	case blank(v.node):
		found = "empty"
	case v.IsScalar():
		found = strconv.Quote(v.node.Value)
	}
	v.Fail(fix, "%s must be %s, not %s", v.subject(), what, found)
}

func (v Value) subject() string {
	if v.key == nil {
		return "the document"
	}
	return strconv.Quote(v.key.Value)
}

// Amend replaces the fix of the error that was last reported.
func (v Value) Amend(fix string) {
	if report := v.doc.report; !report.Full() {
		report.errors[len(report.errors)-1].Fix = fix
	}
}

// IsAnchored reports whether the value, or one directly in it, has an anchor.
func (v Value) IsAnchored() bool {
	return v.node.Anchor != "" || slices.ContainsFunc(v.node.Content, func(n *yaml.Node) bool { return n.Anchor != "" })
}

// NamedBy returns the value as if it stood under another as its key, for messages about all of it.
func (v Value) NamedBy(name Value) Value {
	v.key = name.Or(v.Key()).node
	return v
}
