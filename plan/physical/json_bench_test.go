package physical_test

import (
	"io"
	"testing"

	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// BenchmarkFormats times each step between the two formats and memory, on 10,000 operators.
func BenchmarkFormats(b *testing.B) {
	text := generate.Shapes[len(generate.Shapes)-1].YAML(10_000, 1)
	program, err := plan.Parse("p.yaml", text)
	if err != nil {
		b.Fatal(err)
	}
	compiled, err := optimizer.Compile(program)
	if err != nil {
		b.Fatal(err)
	}
	saved := save(b, compiled)
	step := func(name string, size int, run func() error) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(size))
			for b.Loop() {
				if err := run(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
	step("load", len(text), func() error { _, err := plan.Parse("p.yaml", text); return err })
	step("write", len(saved), func() error { return compiled.WriteJSON(io.Discard) })
	step("read", len(saved), func() error { _, err := physical.Parse("p.json", saved); return err })
}
