package optimizer_test

import (
	"flag"
	"fmt"
	"testing"

	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

var shapeSeed = flag.Uint64("shape-seed", 1, "the seed of the programs that benchmarks compile")

// BenchmarkCompile is for profiles, as in: go test ./optimizer -run - -bench 'Compile/star/100$' -cpuprofile cpu.out
func BenchmarkCompile(b *testing.B) {
	for _, shape := range generate.Shapes {
		for _, size := range []int{10, 100, 1000, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, size), func(b *testing.B) {
				program, err := plan.Parse(shape.Name+".yaml", shape.YAML(size, *shapeSeed))
				if err != nil {
					b.Fatal(err)
				}
				b.ReportAllocs()
				for b.Loop() {
					if _, err := optimizer.Compile(program); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
}
