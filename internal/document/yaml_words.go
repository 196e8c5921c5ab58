package document

import (
	"strconv"
	"strings"

	"gopkg.in/yaml.v3"

	"github.com/dagc/dagc/plan/diag"
)

// A catalog is mostly encoded histograms: long words that end their lines, and that the parser would take a byte at a
// time. So each is swapped for a short mark, and put back into the tree. Where a mark turns out not to be a whole
// value, as in a comment, the text is parsed as it is.

const (
	longWord = 128
	wordMark = "LongWordNumber"
)

// parseWithoutLongWords returns what parsing the whole text gives, or nil where it cannot tell or would gain nothing.
func (d *document) parseWithoutLongWords() *yaml.Node {
	var short strings.Builder
	var words []string
	done, at := 0, 0
	for line := range strings.Lines(d.file.Text) {
		if from, to := lastLongWord(line); from < to {
			short.WriteString(d.file.Text[done : at+from])
			short.WriteString(wordMark + strconv.Itoa(len(words)))
			words, done = append(words, line[from:to]), at+to
		}
		at += len(line)
	}
	if words == nil {
		return nil
	}
	short.WriteString(d.file.Text[done:])
	if strings.Count(short.String(), wordMark) != len(words) {
		return nil
	}
	shorter := document{&diag.File{Name: d.file.Name, Text: short.String()}, &Report{}}
	root := shorter.parseText()
	if root == nil || restoreWords(root, words) != len(words) {
		return nil
	}
	return root
}

// lastLongWord finds the value that ends a line, if that is long, and can only be a plain text.
func lastLongWord(line string) (from, to int) {
	if len(line) < longWord {
		return 0, 0
	}
	to = len(strings.TrimRight(line, "}\r\n"))
	from = to
	for from > 0 && inWords[line[from-1]] {
		from--
	}
	if to-from < longWord || !strings.HasSuffix(line[:from], ": ") || !strings.ContainsAny(line[from:to], "GHIJKLMN") {
		return 0, 0
	}
	return from, to
}

var inWords = func() (is [256]bool) {
	for _, b := range []byte("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-") {
		is[b] = true
	}
	return is
}()

func restoreWords(node *yaml.Node, words []string) (restored int) {
	if number, marked := strings.CutPrefix(node.Value, wordMark); marked && node.Kind == yaml.ScalarNode {
		if i, err := strconv.Atoi(number); err == nil {
			node.Value, restored = words[i], 1
		}
	}
	for _, child := range node.Content {
		restored += restoreWords(child, words)
	}
	return restored
}
