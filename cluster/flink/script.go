// Package flink writes an optimized plan as hinted Flink SQL, and runs it on a cluster over the REST API.
package flink

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dagc/dagc/cluster"
	"github.com/dagc/dagc/cluster/internal/sqlgen"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// script is a job in Flink SQL.
type script struct {
	views      *sqlgen.Views
	settings   map[string]string
	statements []string
	// inserts make up the one statement set. An exported script ends with queries, which its client prints.
	inserts, queries []string
	// absent holds the URIs that must not exist.
	absent []string
}

// Export writes a job for Flink's SQL client.
func Export(job *cluster.Job) (string, error) {
	s, err := translate(job)
	if err != nil {
		return "", err
	}
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(s.settings)) {
		fmt.Fprintf(&text, "SET %s = %s;\n", quote(key), quote(s.settings[key]))
	}
	for _, statement := range slices.Concat(s.statements, s.queries) {
		fmt.Fprintf(&text, "\n%s;\n", statement)
	}
	return text.String(), nil
}

func translate(job *cluster.Job) (*script, error) {
	for _, n := range job.Plan.Nodes {
		if n.Kind.Iterates() {
			return nil, dialect.Refusal(n, errors.New("its SQL has no iterations; Spark runs them"))
		}
	}
	views, err := dialect.Translate(job)
	if err != nil {
		return nil, err
	}
	s := &script{views: views, settings: settings(job.Plan, !job.Unhinted), statements: slices.Clone(job.Setup)}
	for _, v := range views.All {
		if v.Node.Kind != plan.Sink {
			s.view(v)
		} else if err := views.Write(v, func(e *sqlgen.Expressions) { s.sink(v, e) }); err != nil {
			return nil, err
		}
	}
	if s.inserts != nil {
		s.statements = append(s.statements, "EXECUTE STATEMENT SET BEGIN\n"+strings.Join(s.inserts, ";\n")+";\nEND")
	}
	return s, nil
}

// view adds a view. One with several readers also gets a sink that discards its rows: Flink computes a view once only
// where different sinks reach it, and else plans it anew for each reader.
func (s *script) view(v *sqlgen.View) {
	s.statements = append(append(s.statements, v.Tables...), "CREATE TEMPORARY VIEW "+v.Name+" AS\n"+v.Query)
	for _, check := range v.Checks {
		s.discard(check)
	}
	if v.Readers > 1 && !v.Job.Unhinted && !isWholeSource(v) {
		s.discard("SELECT 0 FROM " + v.Name)
	}
}

// isWholeSource reports whether a view has all rows of a source. Each reader then scans the files itself, since Flink
// would write a shared scan out and ship it to each of them.
func isWholeSource(v *sqlgen.View) bool {
	for v.Node.Kind == plan.Map {
		v = v.Inputs[0]
	}
	return v.Node.Kind == plan.Source
}

// discard runs a query of one int for its effects alone.
func (s *script) discard(query string) {
	sink := sqlgen.OwnName("", fmt.Sprint("nowhere", len(s.inserts)))
	s.statements = append(s.statements, "CREATE TEMPORARY TABLE "+sink+" (unused INT) WITH ('connector' = 'blackhole')")
	s.inserts = append(s.inserts, "INSERT INTO "+sink+" "+query)
}

// settings keep results from depending on the cluster's own settings and, where hinted, Flink from revising the plan.
func settings(p *physical.OptimizedPlan, hinted bool) map[string]string {
	all := map[string]string{
		"pipeline.name":          p.Name,
		"parallelism.default":    strconv.Itoa(sqlgen.Parallelism(p)),
		"execution.runtime-mode": "batch",
		"table.local-time-zone":  "UTC",

		"execution.batch.adaptive.auto-parallelism.enabled": "false",
		"table.exec.legacy-cast-behaviour":                  "DISABLED",
		// A lost worker deserves a second try, but a cluster's own strategy may retry a bad cell forever.
		"restart-strategy.type":                 "fixed-delay",
		"restart-strategy.fixed-delay.attempts": "1",
	}
	if !hinted {
		return all
	}
	for key, value := range map[string]string{
		"reuse-source-enabled":                     "false",
		"join-reorder-enabled":                     "false",
		"join.broadcast-threshold":                 "-1",
		"adaptive-broadcast-join.strategy":         "none",
		"skewed-join-optimization.strategy":        "none",
		"reuse-optimize-block-with-digest-enabled": "true", // or a shared join runs once for each sink
	} {
		all["table.optimizer."+key] = value
	}
	if combinersPay(p) {
		all["table.optimizer.agg-phase-strategy"] = "TWO_PHASE"
	}
	if !slices.ContainsFunc(p.Nodes, func(n *physical.Node) bool { return n.Kind.Pairs() && len(n.Keys[plan.Left]) == 0 }) {
		all["table.exec.disabled-operators"] = "NestedLoopJoin" // or a semi join, which takes no hint, may become one
	}
	return all
}

// combinersPay reports whether the plan's combiners save more than it costs to force one on every grouping, which is
// all that Flink offers: a grouping whose input is in place already then ships its groups.
func combinersPay(p *physical.OptimizedPlan) bool {
	saved := 0.0
	for _, n := range p.Nodes {
		if n.Kind == plan.Combine && !n.Limited {
			saved += n.Inputs[0].From.Estimate.Bytes - n.Estimate.Bytes
		} else if n.Kind.Groups() && n.Inputs[0].Ship == plan.Forward {
			saved -= n.Estimate.Bytes
		}
	}
	return saved > 0
}
