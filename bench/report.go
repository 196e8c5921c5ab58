//go:build unix

package main

import (
	"fmt"
	"math"
	"time"

	"github.com/dagc/dagc/internal/display"
)

func heading(title string, columns ...string) {
	fmt.Printf("\n%s\n", title)
	row(columns...)
}

func row(cells ...string) {
	fmt.Print("  ", display.Pad(cells[0], 22))
	for _, cell := range cells[1:] {
		fmt.Print(display.PadLeft(cell, 12))
	}
	fmt.Println()
}

// beside returns the cells of another's time: the time, and how many times ours it is.
func (t timing) beside(ours time.Duration) (took, ratio string) {
	if t.took == 0 {
		return t.failure, ""
	}
	return display.Duration(t.took), display.Times(float64(t.took) / float64(ours))
}

// ratio is how many times one figure is another, for a named case.
type ratio struct {
	name  string
	value float64
}

type ratios []ratio

// add notes how many times ours another's time is, where there is one.
func (r *ratios) add(name string, theirs, ours time.Duration) {
	if theirs > 0 {
		*r = append(*r, ratio{name, float64(theirs) / float64(ours)})
	}
}

func (r ratios) meanAtLeast(bound float64, target string) {
	logs := 0.0
	for _, each := range r {
		logs += math.Log(each.value)
	}
	mean := math.Exp(logs / float64(len(r)))
	if len(r) > 0 {
		verdict(mean >= bound, target, fmt.Sprintf("%s over %s", display.Times(mean), display.Plural(len(r), "program")))
	}
}

func (r ratios) allAtLeast(bound float64, target string) {
	worst := r.worst(-1)
	if len(r) > 0 {
		verdict(worst.value >= bound, target, "least "+worst.String())
	}
}

func (r ratios) allAtMost(bound float64, target string) {
	worst := r.worst(1)
	if len(r) > 0 {
		verdict(worst.value <= bound, target, "most "+worst.String())
	}
}

func (r ratios) worst(direction float64) (worst ratio) {
	for i, each := range r {
		if i == 0 || each.value*direction > worst.value*direction {
			worst = each
		}
	}
	return worst
}

func (r ratio) String() string { return display.Times(r.value) + ", on " + r.name }

func verdict(met bool, target, measured string) {
	word := "MISS"
	if met {
		word = "pass"
	}
	fmt.Printf("%s  %s: %s\n", word, target, measured)
}
