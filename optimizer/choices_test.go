package optimizer_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// flow turns lines such as "a: op: map, input: b" into a program of 8 tasks. SOURCE stands for a source
// with the fields k, j and v.
func flow(t *testing.T, lines string) *plan.Program {
	t.Helper()
	var text strings.Builder
	text.WriteString("parallelism: 8\noperators:\n")
	for line := range strings.Lines(strings.TrimSpace(lines)) {
		id, rest, _ := strings.Cut(strings.TrimSpace(line), ": ")
		rest = strings.ReplaceAll(rest, "SOURCE", "op: source, path: in.csv, fields: {k: long, j: long, v: long}")
		rest = strings.ReplaceAll(rest, "SINK", "op: sink, path: "+id+".csv")
		fmt.Fprintf(&text, "  %s: {%s}\n", id, rest)
	}
	program, err := plan.Parse("flow.yaml", []byte(text.String()))
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// notable lists the channels that do more than forward, as "from>to ship(keys) batch".
func notable(p *physical.OptimizedPlan) (channels []string) {
	for _, n := range p.Nodes {
		for c := range n.Channels() {
			if c.Ship == plan.Forward && !c.Materialized() || n.Kind == plan.Boundaries {
				continue
			}
			text := fmt.Sprintf("%s>%s %s", c.From.ID, n.ID, c.Ship)
			if len(c.Keys) > 0 {
				text += "(" + strings.Join(c.Keys.Spell(c.From.Fields), ",") + ")"
			}
			if c.Exchange == physical.Batch {
				text += " batch"
			}
			channels = append(channels, strings.TrimSpace(text+" "+c.Temp.String()))
		}
	}
	return channels
}

var choices = []struct {
	name, program string
	want          []string
}{
	{"crosswise joins stall, and the smaller probe is stored", `
		a: SOURCE, partitioned_by: k, partitioner: p, stats: {rows: 2G}
		b: SOURCE, partitioned_by: k, partitioner: p, stats: {rows: 1G}
		x: op: join, left: a, right: b, keys: k, fn: f, hints: {strategy: hash_build_right}
		y: op: join, left: b, right: a, keys: k, fn: f, hints: {strategy: hash_build_right}
		o1: SINK, input: x
		o2: SINK, input: y`,
		[]string{"b>y forward batch"}},
	{"joins that build on the same side do not stall", `
		a: SOURCE, partitioned_by: k, partitioner: p, stats: {rows: 2G}
		b: SOURCE, partitioned_by: k, partitioner: p, stats: {rows: 1G}
		x: op: join, left: a, right: b, keys: k, fn: f
		y: op: join, left: a, right: b, keys: k, fn: g
		o1: SINK, input: x
		o2: SINK, input: y`,
		nil},
	{"a merge of two shared sorted sources does not stall", `
		a: SOURCE, partitioned_by: k, partitioner: p, sorted_by: k, stats: {rows: 2G}
		b: SOURCE, partitioned_by: k, partitioner: p, sorted_by: k, stats: {rows: 1G}
		x: op: co_group, left: a, right: b, keys: k, fn: f
		o1: SINK, input: x
		o2: SINK, input: a
		o3: SINK, input: b`,
		nil},
	{"a cycle is cut where the rows are fewest", `
		a: SOURCE, stats: {rows: 1G}
		few: op: filter, input: a, fn: f, stats: {rows: 1M}
		many: op: flat_map, input: few, fn: f, stats: {rows: 1G}
		tiny: op: filter, input: a, fn: g, stats: {rows: 1}
		m: op: map, input: many, fn: f, broadcast: {tiny: tiny}
		o: SINK, input: m`,
		[]string{"few>many forward batch", "tiny>m broadcast"}},
	{"a side that does not fit a slot is not broadcast", `
		a: SOURCE, stats: {rows: 100G}
		b: SOURCE, stats: {rows: 50M, size: 1.1GiB}
		x: op: join, left: a, right: b, keys: k, fn: f
		o: SINK, input: x`,
		[]string{"a>x hash(k)", "b>x hash(k)"}},
	{"nor is one of unknown size", `
		a: SOURCE, stats: {rows: 1000G}
		b: SOURCE
		x: op: join, left: a, right: b, keys: k, fn: f
		o: SINK, input: x`,
		[]string{"a>x hash(k)", "b>x hash(k)"}},
	{"one shuffle serves a fine and a coarse grouping", `
		a: SOURCE, stats: {rows: 1G, columns: {k: {distinct: 1M}}}
		fine: op: group_reduce, input: a, keys: [k, j], fn: f, forwards: [k], stats: {rows: 1G}
		coarse: op: group_reduce, input: fine, keys: k, fn: f
		o: SINK, input: coarse`,
		[]string{"a>fine hash(k)"}},
	{"but not where most tasks would idle", `
		a: SOURCE, stats: {rows: 1G, columns: {k: {distinct: 3}}}
		fine: op: group_reduce, input: a, keys: [k, j], fn: f, forwards: [k], stats: {rows: 1G}
		coarse: op: group_reduce, input: fine, keys: k, fn: f
		o: SINK, input: coarse`,
		[]string{"a>fine hash(k,j)", "fine>coarse hash(k)"}},
	{"readers with the same keys share a shuffle", `
		a: SOURCE, stats: {rows: 1G}
		x: op: group_reduce, input: a, keys: k, fn: f
		y: op: group_reduce, input: a, keys: k, fn: g
		z: op: group_reduce, input: a, keys: j, fn: h
		o1: SINK, input: x
		o2: SINK, input: y
		o3: SINK, input: z`,
		[]string{"a>a.shuffle hash(k)", "a>z hash(j)"}},
	{"a join matches a partitioning on part of its keys", `
		a: SOURCE, partitioned_by: j, partitioner: p, stats: {rows: 2G}
		b: SOURCE, stats: {rows: 1G}
		x: op: join, left: a, right: b, keys: [k, j], fn: f
		o: SINK, input: x`,
		[]string{"b>x custom(j)"}},
	{"the small input of a union moves to match the large one", `
		a: SOURCE, partitioned_by: k, partitioner: p, stats: {rows: 2G}
		b: SOURCE, stats: {rows: 1k}
		u: op: union, inputs: [b, a]
		x: op: group_reduce, input: u, keys: k, fn: f
		o: SINK, input: x`,
		[]string{"b>u custom(k)"}},
	{"also among many", `
		a: SOURCE, partitioned_by: k, partitioner: p, stats: {rows: 2G}
		b: SOURCE, stats: {rows: 1k}
		c: SOURCE, stats: {rows: 1k}
		u: op: union, inputs: [b, c, a]
		x: op: group_reduce, input: u, keys: [j, k], fn: f
		o: SINK, input: x`,
		[]string{"b>u custom(k)", "c>u custom(k)"}},
	{"each reader of a union ships only what it must", `
		a: SOURCE, partitioned_by: k, partitioner: p, stats: {rows: 1G}
		b: SOURCE, partitioned_by: j, partitioner: p, stats: {rows: 1G}
		u: op: union, inputs: [a, b]
		x: op: group_reduce, input: u, keys: k, fn: f
		y: op: group_reduce, input: u, keys: j, fn: f
		o1: SINK, input: x
		o2: SINK, input: y`,
		[]string{"b>u custom(k)", "a>u.copy custom(j)"}},
	{"combiners go below a union of other parallelisms", `
		a: SOURCE, parallelism: 2, stats: {rows: 1G}
		b: SOURCE, parallelism: 3, stats: {rows: 1G}
		u: op: union, inputs: [a, b]
		x: op: reduce, input: u, keys: k, fn: f, stats: {rows: 100}
		o: SINK, input: x`,
		[]string{"x.combine>u hash(k)", "x.combine2>u hash(k)"}},
	{"a long loop pays for a large shuffle before it", `
		a: SOURCE, stats: {rows: 1M}
		b: SOURCE, stats: {rows: 900M}
		l: op: bulk_iteration, input: a, as: h, max_iterations: 5000, next: x, body: {x: {op: join, left: h, right: b, keys: k, fn: f, forwards: {k: left.k}, stats: {rows: 1M}}}
		o: SINK, input: l`,
		[]string{"b>x hash(k) cache", "a>l hash(k)"}},
	{"a range partitioning may stand in a loop", `
		a: SOURCE, stats: {rows: 1M}
		l: op: bulk_iteration, input: a, as: h, max_iterations: 5, next: x, body: {x: {op: sort, input: h, sort_by: k}}
		o: SINK, input: l`,
		[]string{"h>x range(k) breaker"}},
	{"a sort's order reaches a sink of fewer tasks", `
		a: SOURCE, stats: {rows: 1M}
		s: op: sort, input: a, sort_by: k desc
		o: SINK, input: s, parallelism: 2`,
		[]string{"a>s range(k desc) batch", "s>o range(k desc) batch"}},
	{"an inner loop probes the outer solution set", `
		a: SOURCE, stats: {rows: 1M}
		d: op: delta_iteration, solution: {input: a, as: s, keys: k}, workset: {input: a, as: w}, max_iterations: 3, delta: l, next: l, body: {l: {op: bulk_iteration, input: w, as: h, next: m, max_iterations: 2, body: {m: {op: join, left: h, right: s, keys: k, fn: f, forwards: k}}}}
		o: SINK, input: d`,
		[]string{"a>d hash(k)", "a>d hash(k)"}},
	{"readers of another parallelism share a rebalance", `
		a: SOURCE, stats: {rows: 1M}
		o1: SINK, input: a, parallelism: 2
		o2: SINK, input: a, parallelism: 2`,
		[]string{"a>a.shuffle rebalance"}},
	{"a field that equals a key is partitioned with it", `
		a: SOURCE, stats: {rows: 1M}
		m: op: map, input: a, fn: f, forwards: {k: k, j: k}
		x: op: reduce, input: m, keys: k, fn: f, forwards: [k, j], stats: {rows: 1M}
		y: op: group_reduce, input: x, keys: j, fn: f
		o: SINK, input: y`,
		[]string{"m>x hash(k)"}},
	{"no shuffle undoes what a map_partition was given", `
		a: SOURCE, stats: {rows: 1M}
		p: op: partition, input: a, keys: j
		m: op: map_partition, input: p, fn: f, forwards: k, stats: {rows: 1G}
		x: op: group_reduce, input: m, keys: k, fn: f
		o: SINK, input: x`,
		[]string{"a>p hash(j)", "m>x hash(k)"}},
}

func TestChoices(t *testing.T) {
	for _, test := range choices {
		t.Run(test.name, func(t *testing.T) {
			compiled, err := optimizer.Compile(flow(t, test.program))
			if err != nil {
				t.Fatal(err)
			}
			if got := notable(compiled); !slices.Equal(got, test.want) {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestConflictsAreNamed(t *testing.T) {
	for operator, want := range map[string]string{
		"op: reduce, input: a, keys: k, fn: f, hints: {ship: forward}":                              "`ship: forward`: it needs the rows of \"a\" with equal keys in one task",
		"op: map, input: a, fn: f, parallelism: 2, hints: {ship: forward}":                          `"a" runs in 8 tasks and this in 2`,
		"op: reduce, input: a, keys: k, fn: f, partitioner: p, hints: {ship: range}":                "conflicts with `partitioner: p`",
		"op: join, left: a, right: a, keys: k, fn: f, type: left, hints: {left_ship: broadcast}":    "`left_ship: broadcast`: it conflicts with `type: left`",
		"op: join, left: a, right: a, keys: k, fn: f, hints: {left_ship: hash, right_ship: range}":  "together with `left_ship: hash`",
		"op: cross, left: a, right: a, fn: f, hints: {left_ship: broadcast, right_ship: broadcast}": "together with `left_ship: broadcast`",
		"op: group_reduce, input: a, keys: k, sort_by: j, fn: f, hints: {strategy: hash_group}":     "hash_group",
		"op: partition, input: a, keys: k, hints: {ship: rebalance}":                                "conflicts with `method: hash`",
	} {
		text := "parallelism: 8\noperators:\n  a: {op: source, path: a.csv, fields: {k: long, j: long}}\n  x: {" + operator + "}\n  o: {op: sink, input: x, path: o.csv}"
		program, err := plan.Parse("flow.yaml", []byte(text))
		if err == nil {
			_, err = optimizer.Compile(program)
		}
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "flow.yaml:4:") {
			t.Errorf("%s: got %v, want %q", operator, err, want)
		}
	}
}

func TestCompilesLargeProgramsConcurrently(t *testing.T) {
	for _, shape := range generate.Shapes {
		program, err := plan.Parse(shape.Name, shape.YAML(2000, 7))
		if err != nil {
			t.Fatal(err)
		}
		var plans [2][]string
		var group sync.WaitGroup
		for i := range plans {
			group.Go(func() {
				if compiled, err := optimizer.Compile(program); err != nil {
					t.Errorf("%s: %v", shape.Name, err)
				} else {
					plans[i] = notable(compiled)
				}
			})
		}
		group.Wait()
		if !slices.Equal(plans[0], plans[1]) {
			t.Errorf("%s: two compilations differ", shape.Name)
		}
	}
}

func TestAMergeSparesItsReaderASort(t *testing.T) {
	compiled, err := optimizer.Compile(flow(t, `
		a: SOURCE, stats: {rows: 2G}
		b: SOURCE, stats: {rows: 1G}
		x: op: join, left: a, right: b, keys: [k, j], fn: f, forwards: [k, j], stats: {rows: 5G}
		y: op: group_reduce, input: x, keys: j, fn: f
		o: SINK, input: y`))
	if err != nil {
		t.Fatal(err)
	}
	join, group := compiled.Nodes[2], compiled.Nodes[3]
	if join.Strategy != plan.Merge || group.Inputs[0].Local != physical.NoLocal {
		t.Errorf("the join runs %s, and the grouping's local step is %q", join.Strategy, group.Inputs[0].Local)
	}
	if first := join.Comparators[plan.Right][0]; first.Position != 1 {
		t.Errorf("the merge compares column %d first, want j", first.Position)
	}
}
