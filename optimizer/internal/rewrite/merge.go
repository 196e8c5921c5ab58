package rewrite

import (
	"hash/maphash"
	"math"
	"reflect"
	"slices"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
)

// mergeEqual makes one operator of those that do the same to the same inputs.
//
// It is value numbering. Going from the sources on, each node finds the first one that equals it, by a hash
// of the operator and of its inputs' firsts. A node that is not worth sharing stays, but still counts as equal,
// so that its readers can merge.
func mergeEqual(p *plan.Program, log *edit.Log) *plan.Program {
	e, usage := edit.NewEditor(p), edit.UsageOf(p)
	m := merger{seed: maphash.MakeSeed(), first: make([]plan.Ref, len(p.Nodes))}
	byHash := make(map[uint64]plan.Ref, len(p.Nodes))
	// crossed marks the rows of a cross that no filter has met yet. That filter may make a join of the cross,
	// which it cannot once other readers share the rows.
	crossed := make([]bool, len(p.Nodes))
	for i := range p.Nodes {
		n, ref := &p.Nodes[i], plan.Ref(i)
		m.first[i] = ref
		crossed[i] = (n.Kind == plan.Cross && n.Where == nil) ||
			(n.Select != nil && slices.ContainsFunc(n.Inputs, func(in plan.Ref) bool { return crossed[in] }))
		if usage[i].Pinned || usage[i].FedBack || n.Opaque() || n.Kind == plan.Sink || n.Kind.Iterates() || n.Kind.Head() {
			continue
		}
		hash := m.hash(n)
		first, found := byHash[hash]
		if !found {
			byHash[hash] = ref
			continue
		}
		other := &p.Nodes[first]
		if !m.equal(other, n) {
			continue
		}
		m.first[i] = first
		if crossed[i] || onlyRenames(n.Operator) {
			continue
		}
		e.Redirect(ref, first)
		log.Record(edit.MergeEqual, []string{n.ID, other.ID}, n.ID, other.ID)
		if log.TrustsKeys(n.Operator) {
			log.TrustKeys(other.Operator)
		}
	}
	return e.Program()
}

// onlyRenames reports whether a node is a map that computes nothing, so that sharing it saves nothing.
func onlyRenames(n *plan.Operator) bool {
	return n.Kind == plan.Map && !slices.ContainsFunc(n.Select, func(e *expr.Expr) bool { return e.Op != expr.Column })
}

type merger struct {
	seed maphash.Seed
	// first holds, for each node so far, the first that equals it.
	first []plan.Ref
	sum   uint64
}

// hash covers what commonly tells two operators apart.
func (m *merger) hash(n *plan.Node) uint64 {
	m.sum = 0
	m.add(uint64(n.Kind), uint64(n.JoinType), uint64(n.Within), uint64(n.Limit), uint64(n.Method))
	for _, in := range n.Inputs {
		m.add(uint64(m.first[in]))
	}
	for side := range 2 {
		for _, col := range n.Keys[side] {
			m.add(uint64(col))
		}
		for _, key := range n.SortBy[side] {
			m.add(maphash.Comparable(m.seed, key))
		}
	}
	for _, f := range n.Fields {
		m.add(maphash.String(m.seed, f.Name))
	}
	if n.File != nil {
		m.add(maphash.String(m.seed, n.File.Path))
	}
	for _, aggregate := range n.Aggregates {
		m.add(uint64(aggregate.Func))
	}
	n.AnyExpression(func(e *expr.Expr) bool {
		m.addExpr(e)
		return false
	})
	return m.sum
}

func (m *merger) add(words ...uint64) {
	const prime = 0x9e3779b97f4a7c15
	for _, word := range words {
		m.sum = (m.sum ^ m.sum>>29 ^ word) * prime
	}
}

func (m *merger) addExpr(e *expr.Expr) {
	m.add(uint64(e.Op) | uint64(e.Side)<<8 | uint64(e.Type)<<16 | uint64(e.Col)<<32)
	if e.Op == expr.Column {
		return
	}
	m.add(uint64(e.Func), uint64(e.Value.Int), math.Float64bits(e.Value.Double), maphash.String(m.seed, e.Value.Text))
	for _, arg := range e.Args {
		m.addExpr(arg)
	}
}

func (m *merger) equal(a, b *plan.Node) bool {
	renamed := *b.Operator
	renamed.ID, renamed.At = a.ID, a.At
	return a.Within == b.Within &&
		slices.EqualFunc(a.Inputs, b.Inputs, func(x, y plan.Ref) bool { return m.first[x] == m.first[y] }) &&
		reflect.DeepEqual(a.Operator, &renamed) &&
		// DeepEqual takes 0.0 for -0.0.
		slices.EqualFunc(expressionsOf(a.Operator), expressionsOf(b.Operator), (*expr.Expr).Equal)
}

func expressionsOf(op *plan.Operator) (all []*expr.Expr) {
	op.AnyExpression(func(e *expr.Expr) bool {
		all = append(all, e)
		return false
	})
	return all
}
