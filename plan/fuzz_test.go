package plan_test

import (
	"bytes"
	"errors"
	"os"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/physical"
)

// checkInput demands of any text either located errors, or a plan that can be saved and read again.
func checkInput(t *testing.T, text []byte) {
	program, err := plan.Parse(t.Name()+"/p.yaml", text)
	var optimized *physical.OptimizedPlan
	if err == nil {
		optimized, err = optimizer.Compile(program)
	}
	if err != nil {
		if list, ok := errors.AsType[diag.List](err); !ok || list[0].Span.Line == 0 || list.Error() == "" {
			t.Fatalf("not a located error: %v\n%s", err, text)
		}
		return
	}
	var saved bytes.Buffer
	if err := optimized.WriteJSON(&saved); err != nil {
		t.Fatal(err)
	}
	if _, err := physical.Parse("plan.json", saved.Bytes()); err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range []string{tidy, untidy, nested} {
		f.Add([]byte(text))
	}
	for i, path := range programFiles(f) {
		text, _ := os.ReadFile(path)
		if i%4 == 0 {
			f.Add(text)
		}
	}
	f.Fuzz(checkInput)
}

// FuzzEdit makes the mistakes that get past YAML: it replaces words by other words of the program, and drops lines.
func FuzzEdit(f *testing.F) {
	texts := []string{untidy, nested}
	for _, path := range programFiles(f) {
		text, _ := os.ReadFile(path)
		texts = append(texts, string(text))
	}
	for i := range texts {
		f.Add(uint8(i), uint16(7*i), uint16(13*i), uint16(31*i), uint16(17*i), uint8(i))
	}
	f.Fuzz(func(t *testing.T, which uint8, a, b, c, d uint16, drop uint8) {
		text := texts[int(which)%len(texts)]
		words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n:,{}[]", r) })
		for _, edit := range [][2]uint16{{a, b}, {c, d}} {
			from := int(edit[0]) % len(text)
			old, word := words[from*len(words)/len(text)], words[int(edit[1])%len(words)]
			text = text[:from/2] + strings.Replace(text[from/2:], old, word, 1)
		}
		if lines := strings.SplitAfter(text, "\n"); int(drop) < len(lines) {
			text = strings.Join(append(lines[:drop], lines[drop+1:]...), "")
		}
		checkInput(t, []byte(text))
	})
}
