package plan_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

const tidy = `name: größen
parallelism: 8
operators:
  注文:
    op: source
    path: data/注文.csv
    fields: {größe: long, "no": string}
    stats: {rows: 5000000, size: 1500000000}
  returns:
    op: source
    path: data/returns.csv
    fields: {größe: long, "no": string}
    stats: {rows: 5000000, size: 1500000000}
  both:
    op: union
    inputs: [注文, returns]
  totals:
    op: group_reduce
    input: both
    fn: add
    keys: [größe]
    sort_by: [no desc]
    combinable: true
    forwards: {größe: größe}
    stats: {selectivity: 0.1, unique: [[größe]]}
  out:
    op: sink
    input: totals
    path: out.csv
`

const untidy = `%YAML 1.1
---
x-source: &source
  op: Source
  path: overridden.csv
  fields: {größe: LONG, no: String}
operators:
  out: {path: out.csv, input: totals, op: SINK, format: CSV}
  totals: {op: Group_Reduce, input: both, fn: add, keys: größe, sort_by: no DESC, combinable: yes,
    forwards: größe, stats: {selectivity: 10%, unique: größe}}
  both:
    op: union
    inputs:
    - 注文   # the large one
    - "returns"
  returns:
    path: data/returns.csv
    <<: [*source]
    stats: {rows: 5e6, size: 1.5 GB}
  注文:
    <<: *source
    path: data/注文.csv
    stats: {rows: 5_000_000, size: 1500mb}
parallelism: "8"
name: 'größen'
`

func TestFilesAsPeopleWriteThem(t *testing.T) {
	utf16 := func(order unicode.Endianness) string {
		text, _ := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(tidy)
		return text
	}
	want := compiled(t, tidy)
	for name, text := range map[string]string{
		"shorthands, anchors and letter case": untidy,

		"CRLF":              strings.ReplaceAll(tidy, "\n", "\r\n"),
		"CR":                strings.ReplaceAll(tidy, "\n", "\r"),
		"byte-order mark":   "\uFEFF" + tidy,
		"UTF-16LE":          utf16(unicode.LittleEndian),
		"UTF-16BE":          utf16(unicode.BigEndian),
		"markers":           "---\n" + tidy + "...\n",
		"trailing marker":   "# note\n---\n" + tidy + "---\n",
		"no last newline":   strings.TrimSpace(tidy),
		"trailing spaces":   strings.ReplaceAll(tidy, "\n", "  \n"),
		"keys with nothing": tidy + "    hints:\n    stats: ~\ncluster:\n",
	} {
		if got := compiled(t, text); got != want {
			t.Errorf("%s gives another plan:\n%s", name, got)
		}
	}
}
