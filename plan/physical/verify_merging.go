package physical

import (
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/props"
)

// union derives what all inputs of a union have in common.
func (v *verifier) union(n *Node, out *known) {
	for i := range n.Inputs {
		in, from := &v.in[0], n.Inputs[i].From
		v.deliver(n, &n.Inputs[i], in)
		v.need(i == 0 || in.replicated == out.replicated, n, "unites replicated rows with others")
		v.need(from.finisher() == n.Inputs[0].From.finisher(), n, "unites combined rows with others")
		if i == 0 {
			v.begin(out, in, n.Forwards[0])
		} else {
			v.meet(out, in, n.Forwards[i])
		}
	}
	out.facts.AddStated(n.Operator)
}

// begin sets out to what holds of in, whose columns are at the given places, and might of more rows.
func (v *verifier) begin(out, in *known, places []field.Col) {
	*out = known{facts: in.facts.Moved(places), replicated: in.replicated}
	for _, p := range in.keyed {
		keys, whole := v.table.Map(p.Keys, func(class field.Col) field.Col { return field.Col(in.facts.Index(places, class)) })
		if p.Keys = keys; whole {
			v.keep(out, p)
		}
	}
}

// meet reduces out to what also holds of in, whose columns are at the given places. It reports any change.
func (v *verifier) meet(out, in *known, places []field.Col) bool {
	before := *out
	*out = known{facts: before.facts.Meet(&in.facts, places), replicated: before.replicated}
	for _, a := range before.keyed {
		for _, b := range in.keyed {
			theirs, at := v.table.Cols(b.Keys), -1
			// Ranges that were cut apart from each other do not match.
			if a.Scheme == props.Ranged || a.Scheme != b.Scheme || a.Func != b.Func || len(theirs) != len(v.table.Cols(a.Keys)) {
				continue
			}
			// Each key needs a column that is in its class on both sides.
			keys, whole := v.table.Map(a.Keys, func(class field.Col) field.Col {
				at++
				for col := class; int(col) < len(places); col++ {
					if before.facts.Class(col) == class && in.facts.Class(places[col]) == theirs[at] {
						return col
					}
				}
				return field.None
			})
			if b.Keys = keys; whole {
				v.keep(out, b)
			}
		}
	}
	return !slices.Equal(out.keyed, before.keyed) || !out.facts.SameClasses(&before.facts)
}

// assumption is what a head is taken to have in every round.
type assumption struct {
	known
	fields field.Schema
}

func (v *verifier) solutionKeys(loop *Node) props.Partitioning {
	return v.table.Shuffle(&props.Facts{}, loop.Keys[0], "", int32(loop.Parallelism))
}

func (v *verifier) head(n *Node, out *known) {
	loop := n.Iteration
	v.need(n.Dynamic && n.Parallelism == loop.Parallelism, n, "does not run with its iteration")
	if n.Kind == plan.SolutionSet {
		*out = known{}
		v.keep(out, v.solutionKeys(loop))
		return
	}
	initial, in := &loop.Inputs[len(loop.Inputs)-1], &v.in[0]
	v.need(initial.From.Index < n.Index, n, "comes before its initial input")
	v.deliver(loop, initial, in)
	places, assumed := n.Fields.In(initial.From.Fields), v.assumed[loop]
	if assumed == nil {
		assumed = &assumption{fields: n.Fields}
		v.assumed[loop] = assumed
		v.begin(&assumed.known, in, places)
	} else {
		v.meet(&assumed.known, in, places)
	}
	v.need(!in.replicated, loop, "iterates replicated rows")
	*out = assumed.known
}

func (v *verifier) iteration(n *Node, out *known) {
	in, assumed := &v.in[0], v.assumed[n]
	if v.need(assumed != nil, n, "has no head"); v.fault != nil {
		return
	}
	for _, c := range [...]*Channel{n.Feedback.UntilEmpty, n.Feedback.Delta, n.Feedback.Next} {
		if c != nil {
			v.checkKept(n, c, n, false)
			v.deliver(n, c, in)
			v.need(!in.replicated, n, "iterates replicated rows")
		}
	}
	places := assumed.fields.In(n.Feedback.Next.From.Fields)
	v.weakened = v.meet(&assumed.known, in, places) || v.weakened
	if n.Kind == plan.BulkIteration {
		v.begin(out, in, places)
	} else {
		*out = known{}
		v.keep(out, v.solutionKeys(n))
		v.checkSolution(n, &n.Inputs[0])
		v.checkSolution(n, n.Feedback.Delta)
	}
	out.facts.AddStated(n.Operator)
}

// checkSolution checks that a channel brings rows to where the solution set has their keys.
func (v *verifier) checkSolution(n *Node, c *Channel) {
	in := &v.in[0]
	v.deliver(n, c, in)
	places := n.Fields.In(c.From.Fields)
	need := v.solutionKeys(n)
	need.Keys, _ = v.table.Map(need.Keys, func(col field.Col) field.Col { return in.facts.Class(places[col]) })
	v.need(in.has(need), n, "needs its solution and delta hash-partitioned on exactly its keys")
}
