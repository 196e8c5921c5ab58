package engine_test

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

var tables = flag.String("tpch", "", "the absolute path of a folder with the TPC-H tables as CSV")

// BenchmarkTPCH is for profiles. bench/engine times whole processes.
func BenchmarkTPCH(b *testing.B) {
	if *tables == "" {
		b.Skip("needs -tpch")
	}
	for _, path := range must(filepath.Glob("../testdata/programs/tpch/q*.yaml")) {
		b.Run(filepath.Base(path), func(b *testing.B) {
			optimized := must(optimizer.Compile(must(plan.Load(path))))
			optimized.Dir = b.TempDir()
			if err := os.Symlink(*tables, filepath.Join(optimized.Dir, "data")); err != nil {
				b.Fatal(err)
			}
			for b.Loop() {
				must(engine.Run(b.Context(), optimized, engine.Options{}))
			}
		})
	}
}
