package document

import (
	"errors"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dagc/dagc/plan/diag"
)

// maxValues is how many values a file may hold, and how many its aliases may stand for.
const maxValues = 20_000_000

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

// roughValues counts the marks that set values apart. It refuses a file before the parser spends
// some 200 bytes on each value.
func roughValues(text string) (count int) {
	for _, mark := range [...]string{":", ",", "[", "\n", "- -"} {
		count += strings.Count(text, mark)
	}
	return count
}

func (d *document) parseYAML() *yaml.Node {
	if len(d.file.Text) > maxValues && roughValues(d.file.Text) > maxValues {
		d.fail(diag.Span{}, "", "the file is over the limit of 20 million values")
		return nil
	}
	if root := d.parseWithoutLongWords(); root != nil {
		return root
	}
	return d.parseText()
}

func (d *document) parseText() *yaml.Node {
	if root := d.parseInPieces(min(runtime.GOMAXPROCS(0), len(d.file.Text)/leastPiece)); root != nil {
		return root
	}
	return d.parseWhole()
}

func (d *document) parseWhole() (root *yaml.Node) {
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
	if t.aliased += size.values; t.aliased > maxValues {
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
