package plan_test

import (
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

func overTwoTables(operator string) string {
	return `operators:
  a: {op: source, path: a.csv, fields: {x: double, k: int}}
  b: {op: source, path: b.csv, fields: {k: long, y: string}}
  out: {op: sink, input: it, path: out.csv}
  it: {` + operator + `}`
}

// spelled writes out an operator's keys, condition and output.
func spelled(p *plan.Program, n plan.Node) string {
	var inputs []field.Schema
	for _, input := range n.Inputs {
		inputs = append(inputs, p.Nodes[input].Fields)
	}
	d := n.Def(inputs...)
	var outputs []string
	for _, item := range append(d.Select, d.Aggregates...) {
		outputs = append(outputs, item.Name+": "+item.Text)
	}
	keys := append(append(d.Keys, d.LeftKeys...), d.RightKeys...)
	return strings.Join([]string{strings.Join(keys, " "), d.Where, strings.Join(outputs, ", ")}, " | ")
}

func TestShorthandsAreSpelledOut(t *testing.T) {
	const join = "op: join, left: a, right: b, "
	for operator, want := range map[string]string{
		join + "keys: k":                     "k k |  | x: left.x, k: left.k, y: right.y",
		join + "left_keys: k, right_keys: k": "k k |  | x: left.x, k: left.k, y: right.y",
		join + "keys: k, type: right":        "k k |  | x: left.x, k: right.k, y: right.y",
		join + "keys: k, type: full":         "k k |  | x: left.x, k: coalesce(left.k, right.k), y: right.y",
		join + "keys: k, type: anti":         "k k |  | x: left.x, k: left.k",
		join + "keys: k, select: [right.*]":  "k k |  | k: right.k, y: right.y",

		join + "where: right.k = left.k AND x > right.k, select: y": "k k | left.x > right.k | y: right.y",
		join + "where: left.k = right.k, type: semi":                "k k |  | x: left.x, k: left.k",

		`op: cross, left: a, right: b, select: [left.*, y]`:             " |  | x: left.x, k: left.k, y: right.y",
		`op: map, input: a, select: ["*", x * 2 AS twice]`:              " |  | x: x, k: k, twice: x * 2",
		`op: map, input: b, select: {one: 1, yes: true, z: y}`:          " |  | one: 1, yes: TRUE, z: y",
		`op: distinct, input: b`:                                        "k y |  | ",
		`op: aggregate, input: a, keys: k, aggregates: {n: "count(*)"}`: "k |  | n: count(*)",
	} {
		p := parse(t, overTwoTables(operator))
		equal(t, operator, spelled(p, node(p, "it")), want)
	}
}

func TestDeclaredOperatorsDeriveTheirPromises(t *testing.T) {
	const none = field.None
	full := node(parse(t, overTwoTables("op: join, left: a, right: b, keys: k, type: full")), "it")
	equal(t, "forwards", full.Forwards, [][]field.Col{{0, none, none}, {none, none, 1}})
	equal(t, "merged key", full.Fields[1], field.Field{Name: "k", Type: field.Long})

	sums := node(parse(t, overTwoTables("op: aggregate, input: a, keys: k, aggregates: {s: sum(k)}")), "it")
	equal(t, "fields", sums.Fields, field.Schema{{Name: "k", Type: field.Int}, {Name: "s", Type: field.Long}})
	equal(t, "forwards", sums.Forwards, [][]field.Col{{1, none}})
	equal(t, "combinable", sums.Combinable, true)

	counts := node(parse(t, overTwoTables("op: aggregate, input: a, aggregates: {n: count(distinct k)}")), "it")
	equal(t, "combinable", counts.Combinable, false)
}

func TestOnlyItsKeysProbeASolutionSet(t *testing.T) {
	p := parse(t, overTwoTables(`op: delta_iteration, solution: {input: a, as: set, keys: k}, workset: {input: a, as: work},
    max_iterations: 2, delta: same, next: same,
    body: {same: {op: join, left: work, right: set, where: left.x = right.x AND left.k = right.k, select: left.*}}`))
	equal(t, "probe", spelled(p, node(p, "same")), "k k | left.x = right.x | x: left.x, k: left.k")
}

func TestPartialResultsAvoidUsersNames(t *testing.T) {
	p := parse(t, overTwoTables("op: aggregate, input: a, aggregates: {s: avg(x), s.sum: sum(x)}"))
	equal(t, "fields", node(p, "it").Combiner("c", node(p, "a").Fields).Fields.Names(), []string{"s.sum_", "s.count", "s.sum"})
}

func TestHabitsFromSQLGetTheirFix(t *testing.T) {
	block := func(where string) string {
		return strings.Replace(overTwoTables(""), "{}", "\n    op: filter\n    input: a\n    where: "+where+"\n", 1)
	}
	for text, want := range map[string]string{
		overTwoTables("op: join, left: a, right: b, on: k"):           `did you mean "keys"?`,
		overTwoTables("op: join, left: a, right: b, keys: k, how: a"): `did you mean "type"?`,
		overTwoTables("op: sort, input: a, order_by: k"):              `did you mean "sort_by"?`,
		overTwoTables("op: aggregate, input: a, keys: round(x)"):      "compute an expression in a map first",

		block(`"k" > 1`): "put single quotes around the whole expression",
		block(`"k" = 1`): "put single quotes around the whole expression",
		block(`'1' > k`): "put double quotes around all of it",

		block("k > 0\n    AND x > 1"): "if it continues a value, indent it further",

		overTwoTables("op: map, input: b, select: {code: '007'}"):               `for a string, write "'007'"`,
		overTwoTables("op: map, input: b, select: [y || '?' AS z]"):             "put double quotes around all of it",
		overTwoTables("op: filter, input: b, where: y = 'no #1'") + "\nname: p": `YAML takes " #" for a comment`,
		overTwoTables("op: filter, input: b, where: y = 'no #1'") + "\n":        `YAML takes " #" for a comment`,
	} {
		if _, err := plan.Parse("p.yaml", []byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngot %v, want %q", text, err, want)
		}
	}
	parse(t, block(`'"k" > 1'`))
	parse(t, overTwoTables("op: map, input: b, select: {zero: '0', half: '0.5', ten: '10'}"))
}
