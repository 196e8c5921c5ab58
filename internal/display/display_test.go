package display

import (
	"bytes"
	"strings"
	"testing"
	"time"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"
)

func TestSpelling(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Bytes(0), "0 B"},
		{Bytes(312.4), "312 B"},
		{Bytes(999.6), "1 kB"},
		{Bytes(999_999), "1 MB"},
		{Bytes(4.1e9), "4.1 GB"},
		{Bytes(1e15), "1 PB"},
		{Bytes(-12_340), "-12.3 kB"},
		{Bytes(3.21e40), "3.21e+40 B"},
		{Count(25), "25"},
		{Count(6_001_215), "6M"},
		{Times(1.254), "1.25x"},
		{Times(12_345), "12,300x"},
		{Percent(0), "0%"},
		{Percent(0.001), "<1%"},
		{Percent(0.999), ">99%"},
		{Percent(2.5), "250%"},
		{Duration(850 * time.Microsecond), "850 µs"},
		{Duration(999_900 * time.Microsecond), "1 s"},
		{Duration(210 * time.Second), "3.5 min"},
		{Plural(1, "task"), "1 task"},
		{Plural(10_000, "stage"), "10,000 stages"},
		{Safe("größe \"a\\b\" 日本"), "größe \"a\\b\" 日本"},
		{Safe("a\x1b[2J\n\u202e\xff"), `a\x1b[2J\n\u202e\xff`},
		{Cut("日本語の名前", 7), "日本語…"},
		{Pad("日本", 6) + PadLeft("a", 3), "日本    a"},
		{List([]string{"a", "b"}, 4), "a, b"},
		{List([]string{"alpha", "beta", "gamma", "delta", "epsilon"}, 24), "alpha, beta, … 3 more"},
		{ColorOf(new(bytes.Buffer)).Paint(Bold, "a"), "a"},
		{Color(true).Paint(Bold, "a"), "\x1b[1ma\x1b[0m"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestListIsHarmlessAndFits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var names []string
		for _, name := range rapid.SliceOf(rapid.SliceOf(rapid.Byte())).Draw(t, "names") {
			names = append(names, string(name))
		}
		width := rapid.IntRange(16, 100).Draw(t, "width")
		list := List(names, width)
		if Width(list) > width || !utf8.ValidString(list) || strings.ContainsFunc(list, unicode.IsControl) {
			t.Fatalf("List(%q, %d) = %q", names, width, list)
		}
	})
}

func TestWrapFitsAndLosesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := Safe(strings.Join(rapid.SliceOf(rapid.String()).Draw(t, "words"), " "))
		width := rapid.IntRange(4, 40).Draw(t, "width")
		var joined strings.Builder
		for line := range Wrap(text, width) {
			if Width(line) > width || !utf8.ValidString(line) {
				t.Fatalf("line %q does not fit %d columns", line, width)
			}
			joined.WriteString(line)
		}
		if strings.ReplaceAll(joined.String(), " ", "") != strings.ReplaceAll(text, " ", "") {
			t.Fatalf("%q became %q", text, joined.String())
		}
	})
}
