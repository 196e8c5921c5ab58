package document

import (
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dagc/dagc/plan/diag"
)

// maxAliased is how many values all aliases together may stand for.
const maxAliased = 20_000_000

// YAML parses the file's one document. Where that fails, it reports why and returns no value.
func YAML(file *diag.File, report *Report) Value {
	d := &document{file, report}
	before := report.Len()
	root := d.parseYAML()
	if root != nil {
		tree := treeCheck{document: d, sizes: map[*yaml.Node]extent{}, bangs: loneBangs(file)}
		tree.measure(root, 0)
	}
	if report.Len() > before {
		return Value{}
	}
	return d.value(nil, root)
}

func (d *document) parseYAML() (root *yaml.Node) {
	decoder := yaml.NewDecoder(strings.NewReader(d.file.Text))
	for {
		var next yaml.Node
		switch err := decoder.Decode(&next); {
		case errors.Is(err, io.EOF):
			if root == nil {
				d.fail(diag.Span{Line: 1, Column: 1}, "", "the file is empty")
			}
			return root
		case err != nil:
			d.syntaxError(decoder, err)
			return nil
		case blank(next.Content[0]): // a stray `---`
		case root != nil:
			d.fail(spanOf(&next), "a file holds one document", "a second document begins here")
			return nil
		default:
			root = next.Content[0]
		}
	}
}

const quoteIt = "if this is an expression, put double quotes around all of it"

// syntaxErrors rewords yaml.v3's problems, by how they begin.
var syntaxErrors = []struct{ problem, text, fix string }{
	{"found character that cannot start any token", "YAML does not allow this character here", "indent with spaces, and quote text that begins with % @ or `"},
	{"found a tab character", "YAML does not allow tabs in indentation", "indent with spaces"},
	{"mapping values are not allowed", `YAML takes this ": " for the end of a key`, "check the indentation, or put the value in quotes"},
	{"did not find expected ',' or '}'", `YAML expects "," or "}" here`, "close the { before it, or " + quoteIt},
	{"did not find expected ',' or ']'", `YAML expects "," or "]" here`, "close the [ before it, or " + quoteIt},
	{"did not find expected key", "YAML expects a key here", "check the indentation; " + quoteIt},
	{"did not find expected alphabetic or numeric", "YAML takes a leading * or & for an alias or anchor", `put it in quotes, as in "*"`},
	{"did not find expected whitespace or line break", `YAML takes a leading "!" for a tag`, notFix},
	{"invalid leading UTF-8", notText, saveAsText},
	{"invalid trailing UTF-8", notText, saveAsText},
	{"incomplete UTF-8", notText, saveAsText},
	{"control characters", "YAML does not allow control characters", saveAsText},
	{"exceeded max depth", tooDeep, ""},
}

const (
	notText    = "the file is not UTF-8 text"
	saveAsText = "save the file as UTF-8"
	notFix     = "write NOT, or put the value in quotes"
	tooDeep    = "lists and mappings nest more than 100 deep"
)

func (d *document) syntaxError(decoder *yaml.Decoder, err error) {
	problem := strings.TrimPrefix(err.Error(), "yaml: ")
	if strings.HasPrefix(problem, "line ") {
		_, problem, _ = strings.Cut(problem, ": ")
	}
	at := d.whereStopped(decoder, problem)
	for _, known := range syntaxErrors {
		if strings.HasPrefix(problem, known.problem) {
			d.fail(at, known.fix, known.text)
			return
		}
	}
	d.fail(at, "", "invalid YAML: "+problem)
}

// whereStopped looks into the decoder, whose errors have no column and often name the line on which
// the enclosing block began. yaml.v3 is frozen, so its fields will stay.
func (d *document) whereStopped(decoder *yaml.Decoder, problem string) diag.Span {
	state := reflect.ValueOf(decoder).Elem().FieldByName("parser").Elem()
	parser := state.FieldByName("parser")
	mark := parser.FieldByName("problem_mark")
	const noError, readerError = 0, 2
	switch kind := parser.FieldByName("error").Int(); {
	case kind == readerError:
		return d.file.Cursor().Seek(int(parser.FieldByName("problem_offset").Int()))
	case kind == noError: // an unknown anchor
		mark = state.FieldByName("event").FieldByName("start_mark")
	case strings.Contains(problem, "end of stream") || strings.Contains(problem, "expected ':'"):
		mark = parser.FieldByName("context_mark")
	}
	return diag.Span{Line: int32(mark.FieldByName("line").Int()) + 1, Column: int32(mark.FieldByName("column").Int()) + 1}
}

// treeCheck refuses tags, and trees that are too deep or too large once aliases are followed.
type treeCheck struct {
	*document
	sizes   map[*yaml.Node]extent // of the anchors that have ended
	aliased int
	bangs   map[diag.Span]bool
	stopped bool
}

type extent struct{ values, depth int }

var standardTags = []string{"!!str", "!!int", "!!float", "!!bool", "!!null", "!!timestamp", "!!seq", "!!map", "!!merge"}

func (t *treeCheck) measure(n *yaml.Node, depth int) extent {
	size := extent{values: 1 + len(n.Value)/16} // long text costs as much as many values
	if n.Kind == yaml.AliasNode {
		size = t.follow(n)
	}
	if depth+size.depth > maxDepth {
		t.stop(n, tooDeep)
	}
	start := diag.Span{Line: int32(n.Line), Column: int32(n.Column), Length: 1}
	if (n.Style&yaml.TaggedStyle != 0 && !slices.Contains(standardTags, n.Tag)) || (t.bangs != nil && t.bangs[start]) {
		t.fail(start, notFix, `YAML takes a leading "!" for a tag`)
	}
	for _, child := range n.Content {
		if t.stopped {
			break
		}
		inner := t.measure(child, depth+1)
		size = extent{size.values + inner.values, max(size.depth, inner.depth+1)}
	}
	if n.Anchor != "" {
		t.sizes[n] = size
	}
	return size
}

func (t *treeCheck) follow(alias *yaml.Node) extent {
	size, ended := t.sizes[alias.Alias]
	if !ended {
		t.stop(alias, fmt.Sprintf("the alias *%s is inside what it stands for", alias.Value))
	}
	if t.aliased += size.values; t.aliased > maxAliased {
		t.stop(alias, "aliases stand for more than 20 million values")
	}
	return size
}

func (t *treeCheck) stop(at *yaml.Node, why string) {
	if !t.stopped {
		t.fail(spanOf(at), "", why)
	}
	t.stopped = true
}

// loneBangs finds each "! ". At the start of a value it is a tag that leaves no trace in the tree,
// so that `where: ! done` would mean the opposite of what it says.
func loneBangs(file *diag.File) (found map[diag.Span]bool) {
	cursor := file.Cursor()
	for offset := 0; ; offset++ {
		skip := strings.IndexByte(file.Text[offset:], '!')
		if skip < 0 {
			return found
		}
		if offset += skip; strings.IndexAny(file.Text[offset:min(offset+2, len(file.Text))], whitespace) == 1 {
			if found == nil {
				found = map[diag.Span]bool{}
			}
			found[cursor.Seek(offset)] = true
		}
	}
}
