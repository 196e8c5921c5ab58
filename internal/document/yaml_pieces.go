package document

import (
	"errors"
	"io"
	"strings"
	"sync"

	"gopkg.in/yaml.v3"
)

// Parsing is most of the time that a large program takes, and nearly all of such a file is one block mapping
// under a top-level key. So the text is cut between entries of that mapping, and the pieces are parsed on
// all cores. A wrong cut, such as one inside a quoted text, leaves a piece that does not parse or does not
// continue the one before it. The whole file is then parsed in one go, which also reports any real fault.

// leastPiece is how many bytes are worth a goroutine.
const leastPiece = 128 << 10

// piece is a stretch of the text. Each but the first begins with a key that is indented by so many spaces.
type piece struct {
	start, end, indent int
	root               *yaml.Node
}

// parseInPieces returns what parsing the whole text gives, or nil where it cannot tell.
func (d *document) parseInPieces(count int) *yaml.Node {
	text := d.file.Text
	// An alias needs its anchor in the same piece, and a piece would hide the end of a document.
	if count < 2 || strings.Contains(text, " &") || strings.Contains(text, "...") {
		return nil
	}
	pieces := cutInPieces(text, count)
	if len(pieces) < 2 {
		return nil
	}
	var group sync.WaitGroup
	cursor := d.file.Cursor()
	for i := range pieces {
		p, lead := &pieces[i], ""
		if i > 0 { // a key to stand under, and the lines before it
			lead = "_:" + strings.Repeat("\n", int(cursor.Seek(p.start).Line)-1)
		}
		group.Go(func() {
			p.root = soleMapping(io.MultiReader(strings.NewReader(lead), strings.NewReader(text[p.start:p.end])))
		})
	}
	group.Wait()
	return joinPieces(pieces)
}

// cutInPieces cuts at the least indented keys that it finds near even distances.
func cutInPieces(text string, count int) []piece {
	pieces := []piece{{end: len(text)}}
	for i := 1; i < count; i++ {
		next := piece{end: len(text)}
		offset := i * len(text) / count
		for line := range strings.Lines(text[offset : offset+min(leastPiece, len(text)/count)]) {
			key := strings.TrimLeft(line, " ")
			indent := len(line) - len(key)
			if text[offset-1] == '\n' && indent > 0 && startsWithLetter(key) && (next.indent == 0 || indent < next.indent) {
				next.start, next.indent = offset, indent
			}
			offset += len(line)
		}
		if next.indent > 0 {
			pieces[len(pieces)-1].end = next.start
			pieces = append(pieces, next)
		}
	}
	return pieces
}

func startsWithLetter(text string) bool {
	return text != "" && 'a' <= text[0]|0x20 && text[0]|0x20 <= 'z'
}

// soleMapping parses a text that is one document and a block mapping, and returns nil for any other.
func soleMapping(text io.Reader) *yaml.Node {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(text)
	if decoder.Decode(&first) != nil || !errors.Is(decoder.Decode(&second), io.EOF) || !isBlockMapping(first.Content[0]) {
		return nil
	}
	return first.Content[0]
}

func isBlockMapping(n *yaml.Node) bool { return n.Kind == yaml.MappingNode && n.Style == 0 }

// joinPieces adds each piece's first entries to the mapping that the one before has left open.
func joinPieces(pieces []piece) *yaml.Node {
	root := pieces[0].root
	for _, p := range pieces[1:] {
		if root == nil || p.root == nil {
			return nil
		}
		open, more := root.Content[len(root.Content)-1], p.root.Content[1]
		if !isBlockMapping(open) || !isBlockMapping(more) || open.Column != p.indent+1 || root.Column != 1 {
			return nil
		}
		open.Content = append(open.Content, more.Content...)
		root.Content = append(root.Content, p.root.Content[2:]...)
	}
	return root
}
