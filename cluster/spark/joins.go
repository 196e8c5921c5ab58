package spark

import (
	"github.com/dagc/dagc/cluster/internal/sqlgen"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

var joinTypes = map[plan.JoinType]string{plan.Semi: "LEFT SEMI", plan.Anti: "LEFT ANTI"}

func join(j *sqlgen.Join) string {
	kind, filters := joinTypes[j.Node.JoinType]
	if !filters {
		kind = j.Node.JoinType.String()
	}
	return j.Query(method(j).Hint(), side(j, plan.Left), kind, side(j, plan.Right))
}

// method is the plan's, but for what Spark cannot do: store the left side of a semi or anti join, or keep a solution set.
func method(j *sqlgen.Join) sqlgen.Method {
	n := j.Node
	m := sqlgen.MethodOf(n)
	switch {
	case n.Strategy == plan.ProbeSolutionSet:
		m.Merge = true
	case n.JoinType.Filters() && m.Side == plan.Left && !m.Merge:
		m.Side, m.Merge = plan.Right, !m.Loop && !fitsTask(j.Job.Plan, n.Inputs[plan.Right].From, n.Parallelism)
	}
	return m
}

// fitsTask reports whether a task's share of some rows is sure to fit a hash table, which Spark does not spill.
func fitsTask(p *physical.OptimizedPlan, n *physical.Node, tasks int) bool {
	const overhead = 8
	return n.Estimate.Known() && overhead*n.Estimate.Bytes/float64(tasks) < p.Cluster.SlotMemory()
}

// side partitions an input itself where the plan does so on only some of the keys, which a later operator relies on.
func side(j *sqlgen.Join, side int) string {
	in, channel := j.Inputs[side], j.Node.Inputs[side]
	if channel.Ship != plan.Hash || len(channel.Keys) >= len(j.Node.Keys[side]) || j.Job.Unhinted {
		return in.Name
	}
	return "(SELECT /*+ REPARTITION(" + sqlgen.List(sqlgen.Pick(in.Columns, channel.Keys.Cols())) + ") */ * FROM " + in.Name + ")"
}
