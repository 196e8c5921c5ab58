package rewrite

import (
	"math"
	"slices"
	"strconv"

	"github.com/dagc/dagc/optimizer/internal/rewrite/edit"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// prunePartitions sizes each source by the name=value folders that the filters on it leave. The filters stay: a run
// prunes by them, among the folders that there are by then.
func prunePartitions(p *plan.Program, log *edit.Log) *plan.Program {
	isPartitioned := func(n plan.Node) bool { return n.Kind == plan.Source && n.File.Partitions != nil && n.Stats != nil }
	if !slices.ContainsFunc(p.Nodes, isPartitioned) {
		return p
	}
	conditions := make([][]*expr.Expr, len(p.Nodes))
	for _, n := range p.Nodes {
		if n.Kind == plan.Filter && !n.Opaque() {
			conditions[n.Inputs[0]] = append(conditions[n.Inputs[0]], n.Where)
		}
	}
	e, usage := edit.NewEditor(p), edit.UsageOf(p)
	for i, n := range p.Nodes {
		if !isPartitioned(n) || len(conditions[i]) != int(usage[i].Readers) {
			continue
		}
		all := n.File.Partitions
		left := all.Only(all.Matching(expr.NewOr(conditions[i]...), n.Fields))
		if len(left.Bytes) == len(all.Bytes) {
			continue
		}
		source := *n.Operator
		source.Stats = statsOfFolders(n.Operator, left)
		e.Set(plan.Ref(i), &source)
		log.Record(edit.PrunePartitions, []string{n.ID}, n.ID, strconv.Itoa(len(left.Bytes)), strconv.Itoa(len(all.Bytes)))
	}
	return e.Program()
}

// statsOfFolders takes some folders of a source to hold their share of its bytes.
func statsOfFolders(source *plan.Operator, some *plan.Partitions) *plan.Stats {
	share := some.Size() / max(source.File.Partitions.Size(), 1)
	scale := func(amount *plan.Amount) { amount.Value = math.Round(amount.Value * share) }
	stats := *source.Stats
	scale(&stats.Rows)
	scale(&stats.Size)
	stats.Columns = slices.Clone(stats.Columns)
	places := source.Fields.In(some.Fields)
	for c := 0; stats.Rows.Known && c < len(stats.Columns); c++ {
		column := &stats.Columns[c]
		if places[c] != field.None {
			*column = some.Describe(places[c], stats.Rows.Value)
			continue
		}
		scale(&column.Nulls)
		column.Distinct.Value = min(column.Distinct.Value, stats.Rows.Value)
	}
	return &stats
}
