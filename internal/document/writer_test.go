package document

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"
)

func TestWrittenJSONReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text, number := rapid.String().Draw(t, "text"), rapid.Float64().Draw(t, "number")
		var out bytes.Buffer
		w := NewWriter(&out)
		w.BeginMapping()
		w.Key(text)
		w.Number(number)
		w.End()
		var read map[string]float64
		if w.Close() != nil || json.Unmarshal(out.Bytes(), &read) != nil || len(read) != 1 || read[text] != number {
			t.Fatalf("wrote %s", &out)
		}
		if strings.ContainsFunc(strings.TrimSpace(out.String()), func(r rune) bool { return !unicode.IsPrint(r) }) {
			t.Fatalf("%q is not printable", &out)
		}
	})
}
