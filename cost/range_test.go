package cost_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// skewedTable has the columns k, a and b. The values of each follow a power law, and b often follows a.
type skewedTable [][3]int

func newSkewedTable(r *rand.Rand) skewedTable {
	var draws [3]*rand.Zipf
	for c := range draws {
		draws[c] = rand.NewZipf(r, 1.01+r.Float64()/2, 1+float64(r.IntN(20)), uint64(10<<r.IntN(8)))
	}
	table, related := make(skewedTable, 500<<r.IntN(4)), r.Float64()
	for i := range table {
		table[i] = [3]int{int(draws[0].Uint64()), int(draws[1].Uint64()), int(draws[2].Uint64())}
		if r.Float64() < related {
			table[i][2] = table[i][1]
		}
	}
	return table
}

// source is the table's operator, with true statistics.
func (table skewedTable) source(id string) string {
	var columns []string
	for c, name := range []string{"k", "a", "b"} {
		values := make([]int, len(table))
		for i, row := range table {
			values[i] = row[c]
		}
		slices.Sort(values)
		values = slices.Compact(values)
		columns = append(columns, fmt.Sprintf("%s: {distinct: %d, min: %d, max: %d}", name, len(values), values[0], values[len(values)-1]))
	}
	return fmt.Sprintf("%s: {op: source, path: %[1]s.csv, fields: {k: long, a: long, b: long}, stats: {rows: %d, columns: {%s}}}\n",
		id, len(table), strings.Join(columns, ", "))
}

// filter returns a condition that one of the table's rows meets, and the rows that it keeps by their k.
func (table skewedTable) filter(r *rand.Rand) (where string, kept map[int]float64) {
	like, terms, tests := table[r.IntN(len(table))], []string{}, [3]int{0, r.IntN(3), r.IntN(4)}
	for c := 1; c < 3; c++ {
		if tests[c] < 3 {
			terms = append(terms, fmt.Sprint([]string{"k", "a", "b"}[c], []string{" = ", " <= ", " >= "}[tests[c]], like[c]))
		}
	}
	kept = map[int]float64{}
	for _, row := range table {
		meets := func(c int) bool {
			return [4]bool{row[c] == like[c], row[c] <= like[c], row[c] >= like[c], true}[tests[c]]
		}
		if meets(1) && meets(2) {
			kept[row[0]]++
		}
	}
	return strings.Join(terms, " AND "), kept
}

func TestRangesHoldOnSkewedData(t *testing.T) {
	const trials = 100
	r, outside := rand.New(rand.NewPCG(1, 2)), map[string]int{}
	for range trials {
		left, right := newSkewedTable(r), newSkewedTable(r)
		whereLeft, keptLeft := left.filter(r)
		whereRight, keptRight := right.filter(r)
		inputs := left.source("x") + right.source("y") +
			"fx: {op: filter, input: x, where: " + whereLeft + "}\nfy: {op: filter, input: y, where: " + whereRight + "}\n"
		var rows, pairs, matched float64
		for k, count := range keptLeft {
			rows, pairs, matched = rows+count, pairs+count*keptRight[k], matched+count*min(keptRight[k], 1)
		}
		for operator, truth := range map[string]float64{
			"op: map, input: fx, select: [k]":                     rows,
			"op: distinct, input: fx, keys: k":                    float64(len(keptLeft)),
			"op: join, left: fx, right: fy, keys: k, select: [k]": pairs,
			"op: join, type: semi, left: fx, right: fy, keys: k":  matched,
			"op: join, type: anti, left: fx, right: fy, keys: k":  rows - matched,
		} {
			e := estimate(t, inputs+"r: {"+operator+"}")
			if truth < e.Low().Rows || e.High().Rows < truth {
				outside[operator]++
			}
		}
	}
	for operator, count := range outside {
		if count > trials/10 {
			t.Errorf("%s: the true rows are outside the range %d times of %d", operator, count, trials)
		}
	}
}

func TestFactsNarrowTheRange(t *testing.T) {
	for operator, most := range map[string]float64{
		"op: filter, input: users, where: id = 7":                              1,
		"op: filter, input: users, where: id <= 100":                           100,
		"op: filter, input: users, where: views IS NULL":                       20e3,
		"op: filter, input: users, where: karma = 1, stats: {rows: 5}":         5,
		"op: join, left: lines, right: parts, left_keys: part, right_keys: id": 1e6,
		"op: sort, input: few, sort_by: id, limit: 3":                          3,
	} {
		if e := estimate(t, "r: {"+operator+"}"); !near(e.High().Rows, most) {
			t.Errorf("%s: at most %g rows, want %g", operator, e.High().Rows, most)
		}
	}
}
