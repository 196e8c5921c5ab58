package rewrite

import (
	"math"
	"strconv"

	"github.com/dagc/dagc/cost"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// A node is an operator of the rewritten program, with what the search is expected to make of it.
type node struct {
	*plan.Operator
	site
	// origin is the operator of the program that names what is added for this one.
	origin *plan.Operator
	// inputs are as unit.inputs.
	inputs []*node
	// kept is the unit of an operator that no block made.
	kept     *unit
	estimate cost.Estimate
	// rounds is how often it runs.
	rounds float64
	layout layout
	// shipped holds the bytes that the channel from each input carries in a shuffle.
	shipped [2]float64
	// shared marks a node with several readers, and shuffles holds how they ship it.
	shared   bool
	shuffles []*shuffle
	// ref is its place in the rewritten program, once listed.
	ref    plan.Ref
	listed bool
}

// A site is where a node runs.
type site struct {
	parallelism int
	within      plan.Ref
}

func (u *unit) site() site { return site{u.Parallelism, u.Within} }

func (r *rewriter) newNode(op, origin *plan.Operator, at site, inputs ...*node) *node {
	n := r.allNodes.New()
	r.made++
	n.Operator, n.origin, n.site, n.inputs, n.rounds = op, origin, at, inputs, 1
	for _, in := range inputs {
		n.rounds = max(n.rounds, in.rounds)
	}
	if len(inputs) > 0 && len(op.Forwards) > 0 && inputs[0].parallelism == at.parallelism && op.Kind != plan.Union {
		n.layout = inputs[0].layout.through(op.Forwards[0])
	}
	return n
}

// add makes a node of a new operator, and estimates it.
func (r *rewriter) add(op, origin *plan.Operator, at site, inputs ...*node) *node {
	op.At = origin.At
	n := r.newNode(op, origin, at, inputs...)
	n.size(inputs)
	return n
}

func (n *node) size(inputs []*node) {
	var buffer [2]*cost.Estimate
	estimates := buffer[:0]
	for _, in := range inputs {
		estimates = append(estimates, &in.estimate)
	}
	n.estimate = cost.Of(n.Operator, estimates)
}

// expect has a new operator state the rows that were planned for it, where its inputs alone tell otherwise.
// A join after a reduction by its keys, for one, would count their selectivity twice.
func (n *node) expect(rows float64) {
	const tolerance = 0.02
	if n.estimate.Known() && math.Abs(n.estimate.Rows-rows) > tolerance*rows {
		n.Stats = &plan.Stats{Rows: plan.Known(math.Ceil(rows)), Planned: true}
		n.size(n.inputs)
	}
}

func (r *rewriter) addFilter(id string, origin *plan.Operator, at site, in *node, where *expr.Expr) *node {
	op := &plan.Operator{ID: id, Kind: plan.Filter, Fields: in.Fields, Where: where}
	op.Forwards = [][]field.Col{firstCols(len(in.Fields))}
	return r.add(op, origin, at, in)
}

func (r *rewriter) addMap(id string, origin *plan.Operator, at site, in *node, items []expr.Item) *node {
	op := &plan.Operator{ID: id, Kind: plan.Map}
	selects(op, items, 1)
	return r.add(op, origin, at, in)
}

// selects gives an operator its output.
func selects(op *plan.Operator, items []expr.Item, inputs int) {
	op.Fields, op.Select = make(field.Schema, len(items)), make([]*expr.Expr, len(items))
	for c, item := range items {
		op.Fields[c], op.Select[c] = field.Field{Name: item.Name, Type: item.Expr.Type}, item.Expr
	}
	distinguish(op.Fields)
	op.Forwards = plan.ForwardsOf(op.Select, inputs)
}

// distinguish numbers each name that an earlier field has.
func distinguish(fields field.Schema) {
	seen := make(map[string]int, len(fields))
	for c, f := range fields {
		for seen[fields[c].Name] > 0 {
			seen[f.Name]++
			fields[c].Name = f.Name + "_" + strconv.Itoa(seen[f.Name])
		}
		seen[fields[c].Name]++
	}
}

// itemsOf selects some of a node's columns as they are.
func (r *rewriter) itemsOf(n *node, cols []field.Col) []expr.Item {
	items := make([]expr.Item, len(cols), len(cols)+1)
	for i, c := range cols {
		items[i] = expr.Item{Name: n.Fields[c].Name, Expr: r.column(0, c, n.Fields[c].Type)}
	}
	return items
}

// addDistinct drops the repeated rows of a node.
func (r *rewriter) addDistinct(id string, origin *plan.Operator, at site, in *node) *node {
	all := firstCols(len(in.Fields))
	op := &plan.Operator{ID: id, Kind: plan.Distinct, Fields: in.Fields, Combinable: true}
	op.Keys[0], op.Forwards = all, [][]field.Col{all}
	return r.add(op, origin, at, in)
}
