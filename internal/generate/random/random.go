// Package random draws small, valid, opaque programs that use every feature of the format, for property tests.
package random

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/plan"
)

// Options narrow what is drawn.
type Options struct {
	// Steps bounds how often the program grows. A step adds one operator, or a few.
	Steps int
	// Sized gives every operator its rows and size. Otherwise some programs have none, and some have them here and there.
	Sized bool
	// Unlimited keeps clear of the optimizer's two limits: it gives slots of boundless memory and no counts of distinct keys.
	Unlimited bool
	NoLoops   bool
	NoHints   bool
	// Reads has most functions say what they read, so that the program is rewritten.
	Reads bool
}

// Program is a drawn program.
type Program struct {
	header    string
	operators []*operator
	ids       int
}

// operator is a YAML mapping, in which an id stands as its number between two @.
type operator struct {
	id      string
	entries []string
	stats   []string
	body    []*operator
}

func (op *operator) set(key string, value any) {
	op.entries = append(op.entries, fmt.Sprintf("%s: %v", key, value))
}

// YAML returns the program's text.
func (p *Program) YAML() []byte {
	return p.render(func(id int) int { return id }, func([]*operator) {})
}

// Renamed returns the same program with other ids, and its operators in another order.
func (p *Program) Renamed(seed uint64) []byte {
	random := rand.New(rand.NewPCG(seed, 0))
	names := random.Perm(p.ids + 1)
	return p.render(func(id int) int { return names[id] }, func(ops []*operator) {
		random.Shuffle(len(ops), func(i, j int) { ops[i], ops[j] = ops[j], ops[i] })
	})
}

// GoString makes a failing test print the program.
func (p *Program) GoString() string { return "\n" + string(p.YAML()) }

func (p *Program) render(rename func(int) int, reorder func([]*operator)) []byte {
	parts := strings.Split(p.header+"operators:\n"+block(p.operators, "  ", reorder), "@")
	for i := 1; i < len(parts); i += 2 {
		id, _ := strconv.Atoi(parts[i])
		parts[i] = "n" + strconv.Itoa(rename(id))
	}
	return []byte(strings.Join(parts, ""))
}

func block(operators []*operator, indent string, reorder func([]*operator)) string {
	operators = slices.Clone(operators)
	reorder(operators)
	var text strings.Builder
	for _, op := range operators {
		entries := op.entries
		if op.stats != nil {
			entries = append(slices.Clone(entries), "stats: "+mapping(op.stats))
		}
		if op.body == nil {
			fmt.Fprintf(&text, "%s%s: %s\n", indent, op.id, mapping(entries))
			continue
		}
		inner := "\n" + indent + "  "
		text.WriteString(indent + op.id + ":" + inner + strings.Join(entries, inner) + inner + "body:\n")
		text.WriteString(block(op.body, indent+"    ", reorder))
	}
	return text.String()
}

func list(items []string) string    { return "[" + strings.Join(items, ", ") + "]" }
func mapping(items []string) string { return "{" + strings.Join(items, ", ") + "}" }

// Programs returns the generator. Programs shrink toward few and plain operators.
func Programs(options Options) *rapid.Generator[*Program] {
	return rapid.Custom(func(t *rapid.T) *Program {
		g := &generator{t: t, Options: options, scope: &scope{}, sizedPercent: 100}
		g.top = g.scope
		g.tasks = pick(g, 4, 2, 16, 1)
		if !options.Sized {
			g.sizedPercent = pick(g, 100, 100, 0, 50)
		}
		header := fmt.Sprintf("name: random\nparallelism: %d\nexecution_mode: %s\n", g.tasks,
			pick(g, plan.Pipelined, plan.Pipelined, plan.Pipelined, plan.PipelinedForced, plan.Batch, plan.BatchForced))
		if options.Unlimited {
			header += "cluster: {workers: 16, slots: 1, memory: 1000TB}\n"
		}
		g.source()
		g.grow(1 + g.below(options.Steps))
		for _, d := range g.outputs {
			if !d.read || g.chance(5) {
				g.sink(d)
			}
		}
		return &Program{header: header, operators: g.operators, ids: g.ids}
	})
}

// generator holds a program while it is drawn.
type generator struct {
	t *rapid.T
	Options
	*scope
	top               *scope
	ids, sizedPercent int
}

// scope is the top level, or an iteration's body.
type scope struct {
	outer     *scope
	operators []*operator
	// outputs holds what any operator of this scope, or of one within it, may read.
	outputs  []*data
	solution *data
	tasks    int
	depth    int
}

// data is an operator's output.
type data struct {
	id     string
	fields []string
	rows   float64
	// tasks is 0 where the optimizer chooses.
	tasks int
	// follows has a bit for the depth of each loop whose head it depends on.
	follows uint
	keys    []string // of a solution set
	// sorted says that a sink must keep its order, which a hint could conflict with.
	sorted bool
	read   bool
}

// below draws a number from 0 to n-1. It is built from coin flips, because rapid's ranges favour their ends.
func (g *generator) below(n int) int {
	const bits = 10
	value := 0
	for _, bit := range rapid.SliceOfN(rapid.Bool(), bits, bits).Draw(g.t, "bits") {
		value *= 2
		if bit {
			value++
		}
	}
	return value * n >> bits
}

func (g *generator) chance(percent int) bool { return g.below(100) >= 100-percent }

func pick[T any](g *generator, choices ...T) T { return choices[g.below(len(choices))] }

// some draws so many of the items, in any order.
func (g *generator) some(items []string, count int) []string {
	items = slices.Clone(items)
	for i := range count {
		j := i + g.below(len(items)-i)
		items[i], items[j] = items[j], items[i]
	}
	return items[:count]
}
