//go:build unix

package main

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

const (
	boundSeeds = 10
	wideSearch = 1 << 15
)

// bound measures what the search's step bound loses, against a far wider search. No figure depends on the machine.
func (b *bench) bound() error {
	heading(fmt.Sprintf("Extra bytes of plans that hit the step bound, over a search of width %d, on %d seeds", wideSearch, boundSeeds),
		"program", "bounded", "wide too", "mean", "worst")
	for _, shape := range append(slices.Clone(generate.Shapes), generate.Mesh(4), generate.Mesh(8), generate.Mesh(16)) {
		for _, size := range []int{100, 1000} {
			var l loss
			for seed := range uint64(boundSeeds) {
				if err := l.add(shape.YAML(size, b.seed+seed)); err != nil {
					return err
				}
			}
			row(cellName(shape, size), strconv.Itoa(l.bounded), strconv.Itoa(l.boundedWide), percent(l.sum/float64(max(1, l.bounded))), percent(l.worst))
		}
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
	if l.bounded++; wide.Bounded {
		l.boundedWide++
	}
	extra := max(0, usual.Cost.Network/wide.Cost.Network-1)
	l.sum, l.worst = l.sum+extra, max(l.worst, extra)
	return nil
}

func percent(share float64) string { return fmt.Sprintf("%.2f%%", 100*share) }
