package optimizer_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/sql"
)

// sorts lists the channels that are sorted on arrival, as "reader(order)".
func sorts(p *physical.OptimizedPlan) (sorted []string) {
	for _, n := range p.Nodes {
		for c := range n.Channels() {
			if c.Local != physical.NoLocal {
				sorted = append(sorted, fmt.Sprintf("%s(%s)", n.ID, strings.Join(c.Order.Spell(c.From.Fields), ",")))
			}
		}
	}
	return sorted
}

// Each program's operator x is the one whose rows are checked.
var operatorPlans = []struct {
	name, program string
	rows          float64
	ships, sorts  []string
}{
	{"a limit cuts in each task first", `
		a: SOURCE, stats: {rows: 1G}
		x: op: limit, input: a, limit: 10, offset: 5
		o: SINK, input: x`,
		10, []string{"x.combine>x rebalance"}, nil},
	{"values are broadcast", `
		a: SOURCE, stats: {rows: 1M, columns: {k: {distinct: 100}}}
		few: op: values, fields: {k: long}, rows: [[1], [2]]
		x: op: join, left: a, right: few, keys: k
		o: SINK, input: x`,
		2e4, []string{"few>x broadcast"}, nil},
	{"grouping sets are counted one by one", `
		a: SOURCE, stats: {rows: 1G, columns: {k: {distinct: 100}, j: {distinct: 10}}}
		x: op: aggregate, input: a, grouping_sets: [[k, j], [k]], aggregates: {s: sum(v)}
		o: SINK, input: x`,
		1100, nil, nil},
	{"the total of no rows does not hide the sets", `
		a: SOURCE, stats: {rows: 1M, columns: {k: {distinct: 10}, j: {distinct: 1M}}}
		x: op: aggregate, input: a, grouping_sets: [[k, j], [k], []], aggregates: {s: sum(v)}
		o: SINK, input: x`,
		1e6, nil, nil},
	{"a left join without keys broadcasts its right side", `
		a: SOURCE, stats: {rows: 10}
		b: op: source, path: b.csv, fields: {w: long}, stats: {rows: 300}
		x: op: join, type: left, left: a, right: b, where: v < w, stats: {rows: 1000}
		o: SINK, input: x`,
		1000, []string{"b>x broadcast"}, nil},
	{"the top of each partition is cut before the shuffle", `
		a: SOURCE, stats: {rows: 1G, columns: {k: {distinct: 100}}}
		x: op: window, input: a, keys: k, sort_by: v, top: {by: row_number, max: 3}, windows: {n: row_number()}
		o: SINK, input: x`,
		300, []string{"x.combine>x hash(k)"}, []string{"x(k,v)"}},
	{"windows share a shuffle and a sort", `
		a: SOURCE, stats: {rows: 1G, columns: {k: {distinct: 1M}}}
		w: op: window, input: a, keys: [k, j], sort_by: v, windows: {n: rank()}
		x: op: window, input: w, keys: k, windows: {s: sum(v)}
		o: SINK, input: x`,
		1e9, []string{"a>w hash(k)"}, []string{"w(k,j,v)"}},
	{"one sort is long enough for three windows", `
		a: SOURCE, stats: {rows: 1G}
		w: op: window, input: a, keys: k, windows: {n: count(*)}
		u: op: window, input: w, keys: [j, k], windows: {s: sum(v)}
		f: op: filter, input: u, where: s > n, stats: {selectivity: 1}
		x: op: window, input: f, keys: k, sort_by: [j desc, v], windows: {r: rank()}
		o: SINK, input: x`,
		1e9, []string{"a>w hash(k)"}, []string{"w(k,j desc,v)"}},
	{"windows in opposite orders sort twice", `
		a: SOURCE, stats: {rows: 1G}
		w: op: window, input: a, keys: k, sort_by: v, windows: {n: rank()}
		x: op: window, input: w, keys: k, sort_by: v desc, windows: {r: rank()}
		o: SINK, input: x`,
		1e9, []string{"a>w hash(k)"}, []string{"w(k,v)", "x(k,v desc)"}},
	{"a window uses the shuffle of a join", `
		a: SOURCE, stats: {rows: 1G}
		b: op: source, path: b.csv, fields: {k: long, w: long}, stats: {rows: 1G, unique: [k]}
		both: op: join, left: a, right: b, keys: k, hints: {strategy: merge}
		x: op: window, input: both, keys: k, windows: {s: sum(v)}
		o: SINK, input: x`,
		1e9, []string{"a>both hash(k)", "b>both hash(k)"}, []string{"both(k)", "both(k)"}},
	{"two full joins share a shuffle", `
		a: SOURCE, stats: {rows: 1G}
		b: op: source, path: b.csv, fields: {k: long, w: long}, stats: {rows: 1G}
		c: op: source, path: c.csv, fields: {k: long, z: long}, stats: {rows: 1G}
		ab: op: join, type: full, left: a, right: b, keys: k
		x: op: join, type: full, left: ab, right: c, keys: k, stats: {rows: 1G}
		o: SINK, input: x`,
		1e9, []string{"a>ab hash(k)", "b>ab hash(k)", "c>x hash(k)"}, nil},
}

func TestPlansOfOperators(t *testing.T) {
	for _, c := range operatorPlans {
		t.Run(c.name, func(t *testing.T) {
			p := compiled(t, c.program, optimizer.WithoutRewrites())
			if got := notable(p); c.ships != nil && !slices.Equal(got, c.ships) {
				t.Errorf("it ships %q, want %q", got, c.ships)
			}
			if got := sorts(p); !slices.Equal(got, c.sorts) {
				t.Errorf("it sorts %q, want %q", got, c.sorts)
			}
			if got := node(p, "x").Estimate.Rows; got < 0.99*c.rows || got > 1.01*c.rows {
				t.Errorf("x has %g rows, want %g", got, c.rows)
			}
		})
	}
}

func TestEnginesBroadcastDifferently(t *testing.T) {
	const operators = `
operators:
  a: {op: source, path: a.csv, fields: {k: int, v: int}, stats: {rows: 20M}}
  b: {op: source, path: b.csv, fields: {k: int}, stats: {rows: 1M}}
  x: {op: join, left: a, right: b, keys: k}
  o: {op: sink, input: x, path: o.csv}`
	for _, c := range []struct {
		cluster string
		engine  plan.Engine
		want    plan.Ship
	}{
		{"{}", plan.Embedded, plan.Broadcast},
		{"{}", plan.Spark, plan.Hash},
		{"{workers: 2}", plan.Spark, plan.Broadcast},
		{"{workers: 2, engine: spark}", plan.Flink, plan.Hash},
	} {
		program, err := plan.Parse("p.yaml", []byte("parallelism: 32\ncluster: "+c.cluster+operators))
		if err != nil {
			t.Fatal(err)
		}
		p, err := optimizer.Compile(program, optimizer.WithEngine(c.engine))
		if err != nil {
			t.Fatal(err)
		}
		if got := p.Nodes[2].Inputs[plan.Right].Ship; got != c.want || p.Cluster.Engine != c.engine {
			t.Errorf("on %s with the cluster %s, b is shipped by %s, want %s", c.engine, c.cluster, got, c.want)
		}
	}
}

func compiledSQL(t *testing.T, query string) *physical.OptimizedPlan {
	t.Helper()
	catalog, err := plan.LoadCatalog("../testdata/programs/explain/shops.catalog")
	if err != nil {
		t.Fatal(err)
	}
	program, err := sql.Parse("q.sql", []byte(query), sql.Options{Catalog: catalog})
	if err != nil {
		t.Fatal(err)
	}
	p, err := optimizer.Compile(program)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestSmallResultsOfSQLAreSortedInOneTask(t *testing.T) {
	for query, wantRanges := range map[string]bool{
		"SELECT upper(city) FROM shops ORDER BY shop": false,
		"SELECT * FROM orders ORDER BY total":         true,
		"SELECT * FROM notes ORDER BY note":           true,
	} {
		if p := compiledSQL(t, query); slices.ContainsFunc(p.Nodes, (*physical.Node).FindsRanges) != wantRanges {
			t.Errorf("%s ships %q", query, notable(p))
		}
	}
}

func TestWindowsOfSQLAreChainedByTheirKeys(t *testing.T) {
	p := compiledSQL(t, `SELECT count(*) OVER (PARTITION BY shop), count(*) OVER (PARTITION BY note), min(note) OVER (PARTITION BY shop, length(note))
		FROM notes`)
	if got := notable(p); len(got) != 2 {
		t.Errorf("it ships %q", got)
	}
}

func TestCombinerHelpsTheCoarseSetsOfARollup(t *testing.T) {
	p := compiled(t, `
		a: SOURCE, stats: {rows: 1M, columns: {k: {distinct: 10}, j: {distinct: 1M}}}
		x: op: aggregate, input: a, grouping_sets: [[k, j], [k], []], aggregates: {s: sum(v)}
		o: SINK, input: x`, optimizer.WithoutRewrites())
	at := slices.IndexFunc(p.Nodes, func(n *physical.Node) bool { return n.Kind == plan.Combine && n.Estimate.Rows > 100 })
	if at < 0 || p.Nodes[at].Estimate.Rows > 1.01e6 {
		t.Errorf("of 3M rows, 1M should be left, but it ships %q", notable(p))
	}
}
