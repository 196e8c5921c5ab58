package cost_test

import (
	"math"
	"strings"
	"testing"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

const sources = `
operators:
  lines:
    op: source
    path: lines.csv
    fields: {part: long, maker: long, day: date, size: int, mode: string, note: string}
    stats:
      rows: 1M
      columns:
        part: {distinct: 10k}
        maker: {distinct: 100}
        day: {distinct: 1000, min: 2000-01-01, max: 2002-09-26}
        size: {distinct: 100, min: 1, max: 100}
        mode: {distinct: 10, width: 4}
        note: {nulls: 250k}
  stock:
    op: source
    path: stock.csv
    fields: {item: long, by: long}
    stats: {rows: 40k, columns: {item: {distinct: 10k}, by: {distinct: 100}}}
  parts: {op: source, path: parts.csv, fields: {id: long, kind: int}, stats: {rows: 20k, unique: [[id]], columns: {kind: {distinct: 10}}}}
  few: {op: filter, input: parts, where: kind = 1}
  sized: {op: source, path: sized.csv, fields: {k: long, text: string}, stats: {rows: 1k, size: 108kB}}
  users:
    op: source
    path: users.csv
    fields: {id: long, karma: int, views: int, city: string, zip: string, street: string, bio: string}
    stats:
      rows: 40k
      columns:
        id: {distinct: 40k, min: 1, max: 40000, nulls: 0}
        karma: {distinct: 1000, min: 1, max: 90000}
        views: {distinct: 400, min: 0, max: 20000, nulls: 20k}
        city: {distinct: 100}
        zip: {distinct: 400}
        street: {distinct: 200}
        bio: {width: 1000}
  unknown: {op: source, path: unknown.csv, fields: {k: long}}
  out: {op: sink, input: r, path: out.csv}
`

// estimate returns that of the operator r.
func estimate(t *testing.T, operators string) cost.Estimate {
	t.Helper()
	p, err := plan.Parse("test", []byte(sources+"  "+strings.ReplaceAll(operators, "\n", "\n  ")))
	if err != nil {
		t.Fatal(err)
	}
	estimates := make([]cost.Estimate, len(p.Nodes))
	for i, n := range p.Nodes {
		var inputs []*cost.Estimate
		for _, in := range n.Inputs {
			inputs = append(inputs, &estimates[in])
		}
		estimates[i] = cost.Of(n.Operator, inputs)
	}
	return estimates[p.Nodes[len(p.Nodes)-1].Inputs[0]]
}

func near(got, want float64) bool { return math.Abs(got-want) <= 0.01*want }

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		where string
		share float64
		basis physical.Basis
	}{
		{"size = 5", 0.01, physical.Derived},
		{"size = 500", 1e-6, physical.Derived},
		{"size <> 5", 0.99, physical.Derived},
		{"size > 10 AND size <= 30", 0.2, physical.Derived},
		{"90 < size", 0.1, physical.Derived},
		{"size + 10 > 100", 0.1, physical.Derived},
		{"day BETWEEN DATE '2000-01-01' AND DATE '2000-04-09'", 0.1, physical.Derived},
		{"EXTRACT(YEAR FROM day) = 2001", 1.0 / 3, physical.Derived},
		{"mode IN ('a', 'b', 'c')", 0.3, physical.Derived},
		{"mode = 'a' OR mode = 'b'", 0.2, physical.Derived},
		{"mode = 'a' OR size <= 50", 0.55, physical.Derived},
		{"mode = 'a' AND size <= 50", 0.05, physical.Derived},
		{"note IS NULL", 0.25, physical.Derived},
		{"note LIKE '%x%'", 0.075, physical.Assumed},
		{"note NOT LIKE '%x%'", 0.675, physical.Assumed},
		{"part < maker", 0.5, physical.Assumed},
	} {
		e := estimate(t, `r: {op: filter, input: lines, where: "`+c.where+`"}`)
		if !near(e.Rows, c.share*1e6) || e.Basis != c.basis {
			t.Errorf("%s keeps %g, %s; want %g, %s", c.where, e.Rows/1e6, e.Basis, c.share, c.basis)
		}
	}
}

func TestOperators(t *testing.T) {
	const join = "op: join, left: lines, right: few, left_keys: part, right_keys: id, select: [part]"
	for _, c := range []struct {
		operator    string
		rows, width float64
		basis       physical.Basis
	}{
		{join, 100e3, 8, physical.Derived},
		{join + ", type: left", 1e6, 8, physical.Derived},
		{join + ", type: semi", 100e3, 8, physical.Derived},
		{join + ", type: anti", 900e3, 8, physical.Derived},
		{join + ", type: right", 101e3, 8, physical.Derived},
		{join + ", type: full", 1.001e6, 8, physical.Derived},
		{"op: join, left: lines, right: stock, left_keys: [part, maker], right_keys: [item, by], select: [size]", 1e6, 4, physical.Derived},
		{"op: join, left: lines, right: sized, left_keys: part, right_keys: k, select: [text]", 100e3, 100, physical.Derived},
		{"op: join, left: sized, right: unknown, keys: k, fn: f", 1e9, 108, physical.Guessed},
		{"op: join, type: semi, left: sized, right: unknown, keys: k", 1e3, 108, physical.Assumed},
		{"op: cross, left: few, right: sized, select: [id]", 2e6, 8, physical.Derived},
		{"op: aggregate, input: lines, keys: [mode, size], aggregates: {n: count(*)}", 1e3, 16, physical.Derived},
		{"op: aggregate, input: lines, keys: [part, day], aggregates: {n: count(*)}", 1e6, 20, physical.Derived},
		{"op: aggregate, input: unknown, aggregates: {n: count(*)}", 1, 8, physical.Derived},
		{"op: distinct, input: sized", 100, 108, physical.Assumed},
		{"op: reduce, input: lines, keys: maker, fn: f", 100, 60, physical.Derived},
		{"op: sort, input: unknown, sort_by: k, limit: 5", 5, 8, physical.Derived},
		{"op: union, inputs: [parts, few]", 22e3, 12, physical.Derived},
		{"op: filter, input: sized, fn: f", 500, 108, physical.Assumed},
		{"op: filter, input: sized, fn: f, stats: {selectivity: 0.2}", 200, 108, physical.Derived},
		{"op: map, input: sized, fn: f, stats: {row_size: 7}", 1e3, 7, physical.Derived},
		{"op: map, input: unknown, fn: f, stats: {size: 800B}", 100, 8, physical.Stated},
		{"op: flat_map, input: unknown, fn: f, stats: {rows: 5}", 5, 8, physical.Stated},
	} {
		e := estimate(t, "r: {"+c.operator+"}")
		if !near(e.Rows, c.rows) || !near(e.Bytes, c.rows*c.width) || e.Basis != c.basis {
			t.Errorf("%s: %g rows of %g B, %s; want %g of %g, %s", c.operator, e.Rows, e.Bytes/e.Rows, e.Basis, c.rows, c.width, c.basis)
		}
	}
}

func TestStaysFinite(t *testing.T) {
	operators, last := "", "unknown"
	for id := "x"; len(id) < 60; id, last = id+"x", id {
		operators += id + ": {op: cross, left: " + last + ", right: " + last + ", fn: f}\n"
	}
	if e := estimate(t, operators+"r: {op: union, inputs: ["+last+", "+last+"]}"); !(e.Rows <= cost.MaxRows && e.Bytes <= 8*cost.MaxRows) {
		t.Errorf("%g rows, %g bytes", e.Rows, e.Bytes)
	}
}

func TestStatedSizesCostNoAllocation(t *testing.T) {
	op := &plan.Operator{Kind: plan.Map, Fn: "f", Stats: &plan.Stats{Rows: plan.Known(5), Size: plan.Known(50)}}
	inputs := []*cost.Estimate{{}}
	var e cost.Estimate
	if allocations := testing.AllocsPerRun(10, func() { e = cost.Of(op, inputs) }); allocations > 0 || e.Bytes != 50 || e.Basis != physical.Stated {
		t.Errorf("%v allocations for %+v", allocations, e.Estimate)
	}
}

func TestHardEstimates(t *testing.T) {
	const full = "f: {op: join, type: full, left: parts, right: stock, left_keys: id, right_keys: item, select: ['coalesce(id, item) AS k']}\n"
	for _, c := range []struct {
		name, operators string
		least, most     float64
	}{
		{"small counts are common", `r: {op: filter, input: users, where: "karma <= 100 AND views <= 10"}`, 400, 20e3},
		{"related conditions", `r: {op: filter, input: users, where: "city = 'a' AND zip = 'b' AND street = 'c'"}`, 10, 100},
		{"nulls count once", `r: {op: filter, input: users, where: "views IS NOT NULL AND views >= 0 AND views <> 7"}`, 19.9e3, 20e3},
		{"a column without nulls", `r: {op: filter, input: users, where: "id IS NOT NULL"}`, 40e3, 40e3},
		{"nulls are gone after a filter", "f: {op: filter, input: users, where: views IS NOT NULL}\n" +
			"r: {op: join, left: f, right: parts, left_keys: views, right_keys: id, select: [kind]}", 20e3, 20e3},
		{"a constant key", "f: {op: filter, input: sized, where: text = 'x'}\nr: {op: distinct, input: f, keys: text}", 1, 1},
		{"a list of keys", "f: {op: filter, input: sized, where: 'k IN (1, 2)'}\nr: {op: distinct, input: f, keys: k}", 2, 2},
		{"the key of a full join", full + "r: {op: join, type: semi, left: parts, right: f, left_keys: id, right_keys: k}", 19e3, 20e3},
		{"a computed key", "m: {op: map, input: users, select: ['city || zip || street AS k']}\n" +
			"r: {op: join, type: semi, left: m, right: m, keys: k}", 39e3, 40e3},
		{"statistics through a function", "m: {op: map, input: users, fn: f}\nr: {op: distinct, input: m, keys: city}", 100, 100},
	} {
		if e := estimate(t, c.operators); e.Rows < c.least*0.999 || e.Rows > c.most*1.001 {
			t.Errorf("%s: %g rows, want %g to %g", c.name, e.Rows, c.least, c.most)
		}
	}
}

func TestFunctionKeepsTheWidthOfItsFields(t *testing.T) {
	for operator, width := range map[string]float64{
		"input: sized": 108,
		"input: sized, fields: {text: string, n: int}":   104,
		"input: users, fields: {bio: string, id: long}":  1008,
		"input: users, fields: {bio: long, other: long}": 16,
	} {
		if e := estimate(t, "r: {op: map, fn: f, "+operator+"}"); !near(e.Bytes/e.Rows, width) {
			t.Errorf("%s: rows of %g B, want %g", operator, e.Bytes/e.Rows, width)
		}
	}
}

func TestAKeyDeterminesTheColumnsOfItsTable(t *testing.T) {
	e := estimate(t, "j: {op: join, left: lines, right: parts, left_keys: part, right_keys: id, select: [part, kind]}\n"+
		"r: {op: distinct, input: j}")
	if !near(e.Rows, 10e3) {
		t.Errorf("%g groups, want one for each part that is sold", e.Rows)
	}
}
