package main

import (
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// TestSavedFilesGiveTheSameRows runs the programs and plans that earlier releases saved.
func TestSavedFilesGiveTheSameRows(t *testing.T) {
	programs, _ := filepath.Glob("../../testdata/saved/format*/runs/*.yaml")
	plans, _ := filepath.Glob("../../testdata/saved/format*/runs/*.json")
	programs = slices.DeleteFunc(programs, func(path string) bool { return strings.HasSuffix(path, ".stats.yaml") })
	if len(programs) == 0 || len(plans) == 0 {
		t.Fatal("no saved files")
	}
	for _, path := range append(programs, plans...) {
		t.Run(filepath.Base(path), func(t *testing.T) { checkSavedRun(t, path) })
	}
}

func checkSavedRun(t *testing.T, path string) {
	dir, file := t.TempDir(), filepath.Base(path)
	if err := os.CopyFS(dir, os.DirFS(filepath.Dir(path))); err != nil {
		t.Fatal(err)
	}
	run := exec.Command("dagc", "run", file)
	run.Dir = dir
	if output, err := run.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	recorded, _ := filepath.Glob(filepath.Join(dir, "rows", strings.TrimSuffix(file, filepath.Ext(file))+"*.csv"))
	if len(recorded) == 0 {
		t.Fatal("no recorded rows")
	}
	for _, rows := range recorded {
		got, want := sortedCells(t, filepath.Join(dir, "out", filepath.Base(rows))), sortedCells(t, rows)
		// A sum of doubles depends on the order in which its rows arrive.
		summed := filepath.Base(rows) == "pagerank.csv"
		if !slices.EqualFunc(got, want, func(a, b string) bool { return a == b || (summed && nearlyEqual(a, b)) }) {
			t.Errorf("%s has\n%q, and had\n%q", filepath.Base(rows), got, want)
		}
	}
}

func sortedCells(t *testing.T, path string) []string {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.Split(strings.Join(slices.Sorted(strings.Lines(string(text))), ","), ",")
}

func nearlyEqual(a, b string) bool {
	x, errX := strconv.ParseFloat(strings.TrimSpace(a), 64)
	y, errY := strconv.ParseFloat(strings.TrimSpace(b), 64)
	return errX == nil && errY == nil && math.Abs(x-y) < 1e-12
}
