package generate

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
)

// Long programs steer their row counts back between these.
const fewRows, manyRows = 1e6, 2e9

// perKey has a count of distinct values for each key field. Where it lists forwards, 0 is a key that is not forwarded.
type perKey [6]float64

var (
	keyNames  = [...]string{"customer", "order", "item", "seller", "store", "day"}
	keyValues = perKey{80e6, 600e6, 5e6, 400e3, 9e3, 3650}
)

// layout is a set of fields.
type layout struct {
	fields string
	width  float64
}

const narrowFields = "customer: long, order: long, item: long, seller: long, store: long, day: long, amount: double"

var (
	narrow = &layout{"{" + narrowFields + "}", 56}
	wide   = &layout{"{" + narrowFields + ", note: string, label: string}", 120}
)

// data is an operator's output.
type data struct {
	id       string
	rows     float64
	layout   *layout
	distinct perKey
}

func (d *data) stats() string {
	return fmt.Sprintf("{rows: %.0f, size: %.0f}", d.rows, d.rows*d.layout.width)
}

// builder appends operators to a program, drawing their keys, forwards and sizes at random.
type builder struct {
	*rand.Rand
	top, body bytes.Buffer
	inBody    bool
	count     int
}

// define names a new output, whose keys have at most the forwarded counts of values.
func (b *builder) define(op string, rows float64, fields *layout, forwarded perKey) *data {
	b.count++
	d := &data{id: fmt.Sprintf("%s_%d", op, b.count), rows: max(1, math.Round(rows)), layout: fields}
	for key, values := range forwarded {
		if values == 0 {
			values = keyValues[key]
		}
		d.distinct[key] = min(d.rows, values)
	}
	return d
}

func (b *builder) add(op string, rows float64, fields *layout, forwarded perKey, definition string) *data {
	d := b.define(op, rows, fields, forwarded)
	out, indent := &b.top, "  "
	if b.inBody && op != "source" {
		out, indent = &b.body, "      "
	}
	fmt.Fprintf(out, "%s%s: {op: %s, %s, stats: %s}\n", indent, d.id, op, definition, d.stats())
	return d
}

// function adds an opaque operator whose first input is in.
func (b *builder) function(op string, in *data, rows float64, fields *layout, forwarded perKey, definition string) *data {
	definition += fmt.Sprintf(", fn: fn_%d", b.count+1)
	if fields != in.layout {
		definition += ", fields: " + fields.fields
	}
	return b.add(op, rows, fields, forwarded, definition)
}

func (b *builder) unary(op string, in *data, rows float64, fields *layout, forwarded perKey, more string) *data {
	if forwarded != (perKey{}) && op != "filter" {
		more += ", forwards: " + list(forwarded.names("%[1]s"))
	}
	return b.function(op, in, rows, fields, forwarded, "input: "+in.id+more)
}

func (b *builder) binary(op string, left, right *data, rows float64, fields *layout, fromLeft, fromRight perKey, more string) *data {
	forwards := append(fromLeft.names("%[1]s: left.%[1]s"), fromRight.names("%[1]s: right.%[1]s")...)
	for key, values := range fromRight {
		fromLeft[key] += values
	}
	definition := fmt.Sprintf("left: %s, right: %s%s, forwards: {%s}", left.id, right.id, more, strings.Join(forwards, ", "))
	return b.function(op, left, rows, fields, fromLeft, definition)
}

func (p perKey) names(format string) []string {
	var names []string
	for key, values := range p {
		if values > 0 {
			names = append(names, fmt.Sprintf(format, keyNames[key]))
		}
	}
	return names
}

func list(items []string) string { return "[" + strings.Join(items, ", ") + "]" }

// someKeys draws one key field or, less often, two.
func (b *builder) someKeys() (keys []int, definition string) {
	keys = b.Perm(len(keyNames))[:2]
	if b.chance(0.2) {
		return keys, ", keys: " + list([]string{keyNames[keys[0]], keyNames[keys[1]]})
	}
	return keys[:1], ", keys: [" + keyNames[keys[0]] + "]"
}

func (b *builder) someForwards(d *data, probability float64, always ...int) (forwarded perKey) {
	for key, values := range d.distinct {
		if b.chance(probability) {
			forwarded[key] = values
		}
	}
	for _, key := range always {
		forwarded[key] = d.distinct[key]
	}
	return forwarded
}

func (b *builder) someLayout(d *data) *layout {
	if b.chance(0.25) {
		return []*layout{narrow, wide}[b.IntN(2)]
	}
	return d.layout
}

func (b *builder) anySource() *data { return b.source(b.between(10e3, manyRows), nil) }

// source draws its fields where they are nil.
func (b *builder) source(rows float64, fields *layout) *data {
	if fields == nil {
		fields = []*layout{narrow, narrow, wide}[b.IntN(3)]
	}
	return b.add("source", rows, fields, perKey{}, fmt.Sprintf("path: data/source_%d.csv, fields: %s", b.count+1, fields.fields))
}

func (b *builder) sink(d *data) {
	b.add("sink", d.rows, d.layout, perKey{}, fmt.Sprintf("input: %s, path: out/sink_%d.csv", d.id, b.count+1))
}

func (b *builder) mapTo(d *data, fields *layout, more string) *data {
	return b.unary("map", d, d.rows, fields, b.someForwards(d, 0.8), more)
}

func (b *builder) anyMap(d *data) *data { return b.mapTo(d, b.someLayout(d), "") }

func (b *builder) filter(d *data) *data {
	return b.unary("filter", d, d.rows*b.between(0.1, 0.95), d.layout, d.distinct, "")
}

func (b *builder) flatMapTo(d *data, rows float64, fields *layout) *data {
	return b.unary("flat_map", d, rows, fields, b.someForwards(d, 0.5), "")
}

func (b *builder) flatMap(d *data) *data {
	growth := 4.0
	if d.rows < fewRows {
		growth = 20
	}
	return b.flatMapTo(d, d.rows*b.between(1.5, growth), b.someLayout(d))
}

func (b *builder) group(d *data) *data {
	keys, more := b.someKeys()
	groups := 1.0
	for _, key := range keys {
		groups = min(d.rows, groups*d.distinct[key])
	}
	forwarded := b.someForwards(d, 0, keys...)
	switch {
	case b.chance(0.4):
		return b.unary("reduce", d, groups, d.layout, forwarded, more)
	case b.chance(0.3):
		return b.unary("group_reduce", d, groups, d.layout, forwarded, more+", combinable: true")
	case b.chance(0.3):
		more += ", sort_by: [amount desc]"
	}
	return b.unary("group_reduce", d, max(groups, d.rows*b.between(0.2, 1)), b.someLayout(d), forwarded, more)
}

// step adds any operator with one input.
func (b *builder) step(d *data) *data {
	choices := []func(*data) *data{b.anyMap, b.anyMap, b.filter, b.flatMap, b.group, b.group}
	if d.rows < fewRows {
		choices = []func(*data) *data{b.flatMap, b.flatMap, b.anyMap}
	} else if d.rows > manyRows {
		choices = []func(*data) *data{b.filter, b.group}
	}
	return choices[b.IntN(len(choices))](d)
}

type pairing uint8

const (
	innerJoin pairing = iota
	leftJoin
	coGroup
)

func (b *builder) join(kind pairing, left, right *data) *data {
	keys, more := b.someKeys()
	op, rows := "join", max(left.rows, right.rows)*b.between(0.6, 1.2)
	fromLeft, fromRight := b.someForwards(left, 0.5, keys...), perKey{}
	switch kind {
	case innerJoin:
		for key, values := range right.distinct {
			if fromLeft[key] == 0 && b.chance(0.5) {
				fromRight[key] = values
			}
		}
	case leftJoin:
		rows, more = max(rows, left.rows), more+", type: left"
	case coGroup:
		op = "co_group"
	}
	return b.binary(op, left, right, rows, b.someLayout(left), fromLeft, fromRight, more)
}

// lookUp joins a new dimension table, in which each row finds one partner.
func (b *builder) lookUp(d *data) *data {
	key := b.IntN(len(keyNames))
	table := b.source(keyValues[key]*b.between(0.3, 1), &layout{"{" + keyNames[key] + ": long, name: string}", 40})
	return b.binary("join", d, table, d.rows, d.layout, d.distinct, perKey{}, ", keys: ["+keyNames[key]+"]")
}

func (b *builder) union(inputs ...*data) *data {
	var rows float64
	var distinct perKey
	ids := make([]string, len(inputs))
	for i, d := range inputs {
		ids[i], rows = d.id, rows+d.rows
		for key, values := range d.distinct {
			distinct[key] = min(keyValues[key], distinct[key]+values)
		}
	}
	return b.add("union", rows, inputs[0].layout, distinct, "inputs: "+list(ids))
}
