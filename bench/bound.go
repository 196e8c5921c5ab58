//go:build unix

package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

const wideSearch = 1 << 15

// family is a number of programs of one sort.
type family struct {
	name  string
	count int
	yaml  func(seed uint64) []byte
}

func families() (all []family) {
	for _, shape := range append(slices.Clone(generate.Shapes), generate.Mesh(4), generate.Mesh(8), generate.Mesh(16)) {
		for _, size := range []int{100, 1000} {
			all = append(all, family{cellName(shape, size), 10, func(seed uint64) []byte { return shape.YAML(size, seed) }})
		}
	}
	for _, steps := range []int{10, 25, 60} {
		programs := random.Programs(random.Options{Steps: steps, Sized: true})
		all = append(all, family{fmt.Sprintf("any, up to %d steps", steps), 100, func(seed uint64) []byte { return programs.Example(int(seed)).YAML() }})
	}
	return all
}

// bound measures what the search's step bound loses, against a far wider search. No figure depends on the machine.
func (b *bench) bound() error {
	heading(fmt.Sprintf("Extra bytes of the plans that hit the step bound, over a search of width %d", wideSearch),
		"family", "programs", "bounded", "wide too", "mean", "worst")
	for _, f := range families() {
		var l loss
		for seed := range uint64(f.count) {
			if err := l.add(f.yaml(b.seed + seed)); err != nil {
				return fmt.Errorf("%s, seed %d: %w", f.name, b.seed+seed, err)
			}
		}
		row(f.name, strconv.Itoa(f.count), strconv.Itoa(l.bounded), strconv.Itoa(l.boundedWide), percent(l.sum/float64(max(1, l.bounded))), percent(l.worst))
	}
	return nil
}

// loss sums up the programs that hit the bound.
type loss struct {
	bounded, boundedWide int
	sum, worst           float64
}

func (l *loss) add(text []byte) error {
	program, err := plan.Parse("shape.yaml", text)
	if err != nil {
		return err
	}
	usual, err := optimizer.Compile(program)
	if err != nil || !usual.Bounded {
		return err
	}
	wide, err := optimizer.Compile(program, optimizer.WithSearchWidth(wideSearch))
	if err != nil {
		return err
	}
	l.bounded++
	if wide.Bounded {
		l.boundedWide++
	}
	extra := max(0, usual.Cost.Network/max(1, wide.Cost.Network)-1)
	l.sum, l.worst = l.sum+extra, max(l.worst, extra)
	return nil
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
