package diag_test

import (
	"strings"
	"testing"

	"github.com/dagc/dagc/plan/diag"
)

func TestMessages(t *testing.T) {
	at := func(text string, line, column, length int32) diag.Message {
		return diag.Message{File: &diag.File{Name: "p", Text: text}, Span: diag.Span{Line: line, Column: column, Length: length}, Text: "bad", Fix: "fix"}
	}
	x := strings.Repeat("x", 500)
	for _, c := range []struct {
		diag.Message
		want string
	}{
		{at("a\r\nbb cc\r\n", 2, 4, 2), "p:2:4: bad\n    2 | bb cc\n      |    ^~ fix"},
		{at("注文: 名", 1, 5, 1), "p:1:5: bad\n    1 | 注文: 名\n      |       ^~ fix"},
		{at("\x1b[2J\u202e\tb", 1, 7, 9), "p:1:7: bad\n    1 | \\x1b[2J\\u202e b\n      |               ^ fix"},
		{at(x+"!"+x, 1, 501, 1), "p:1:501: bad\n    1 | …" + x[:39] + "!" + x[:58] + "…\n      | " + strings.Repeat(" ", 40) + "^ fix"},
		{at("a", 7, 1, 1), "p:7:1: bad; fix"},
		{diag.Message{Warning: true, Text: "a\x07"}, `warning: a\a`},
	} {
		if got := c.String(); got != c.want {
			t.Errorf("got\n%s\nwant\n%s", got, c.want)
		}
	}
}

func TestListedNamesStayOnOneLine(t *testing.T) {
	if got, want := diag.SuggestOrList("total", []string{"a\nb", "c\nd"}), `expected a\nb or c\nd`; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSuggest(t *testing.T) {
	for word, want := range map[string]string{
		"custmer": `did you mean "customer"?`, "ID": `did you mean "id"?`, "jion": `did you mean "join"?`, "x": "", "total": "",
	} {
		if got := diag.Suggest(word, []string{"", "id", "customer", "join", "y"}); got != want {
			t.Errorf("%s: got %q, want %q", word, got, want)
		}
	}
}
