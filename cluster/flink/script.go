// Package flink turns an optimized plan into hinted Flink SQL, and runs it on a cluster over the REST API.
package flink

import (
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Script is a plan in Flink SQL.
type Script struct {
	settings   map[string]string
	statements []string
	// Warnings name what the script assumes of files that are not on this machine.
	Warnings []string
}

// Export translates a plan into a script that stands alone. It refuses a plan whose results Flink would change.
func Export(p *physical.OptimizedPlan) (*Script, error) {
	if err := expressible(p); err != nil {
		return nil, err
	}
	folders, err := sinkFolders(p, false)
	if err != nil {
		return nil, err
	}
	t := translator{plan: p, assume: true, target: func(sink *physical.Node) string { return folders[sink].path }}
	return t.script()
}

// WriteTo prints the script for Flink's SQL client.
func (s *Script) WriteTo(out io.Writer) (int64, error) {
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(s.settings)) {
		fmt.Fprintf(&text, "SET %s = %s;\n", quote(key), quote(s.settings[key]))
	}
	for _, statement := range s.statements {
		fmt.Fprintf(&text, "\n%s;\n", statement)
	}
	n, err := io.WriteString(out, text.String())
	return int64(n), err
}

// refusal says why an operator cannot run on Flink.
func refusal(n *physical.Node, format string, args ...any) error {
	return fmt.Errorf("%s %q cannot run on Flink: %w", n.Kind, n.ID, fmt.Errorf(format, args...))
}

// expressible refuses what SQL has no words for.
func expressible(p *physical.OptimizedPlan) error {
	const most = 10
	var errs []error
	for _, n := range p.Nodes {
		switch {
		case len(errs) == most:
		case n.Kind.Iterates():
			errs = append(errs, refusal(n, "Flink SQL has no iterations"))
		case n.Opaque() && n.Kind != plan.Combine:
			errs = append(errs, refusal(n, "it calls the function %q, and only declared operators can be written as SQL", n.Fn))
		}
	}
	return errors.Join(errs...)
}

func parallelism(p *physical.OptimizedPlan) (most int) {
	for _, n := range p.Nodes {
		most = max(most, n.Parallelism)
	}
	return most
}

// settings keep results from depending on the cluster's own settings and, where hinted, Flink from revising the plan.
func settings(p *physical.OptimizedPlan, hinted bool) map[string]string {
	all := map[string]string{
		"pipeline.name":          p.Name,
		"parallelism.default":    strconv.Itoa(parallelism(p)),
		"execution.runtime-mode": "batch",
		"table.local-time-zone":  "UTC",

		"execution.batch.adaptive.auto-parallelism.enabled": "false",
		"table.exec.legacy-cast-behaviour":                  "DISABLED",
	}
	if !hinted {
		return all
	}
	for key, value := range map[string]string{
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

// quote writes a string literal. One with control characters is escaped, so that no client takes it for two lines.
func quote(text string) string {
	text = strings.ReplaceAll(text, "'", "''")
	control := func(r rune) bool { return r < ' ' || (0x7f <= r && r < 0xa0) }
	if !strings.ContainsFunc(text, control) {
		return "'" + text + "'"
	}
	var escaped strings.Builder
	for _, r := range text {
		if control(r) || r == '\\' {
			fmt.Fprintf(&escaped, `\%04X`, r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return "U&'" + escaped.String() + "'"
}

// identifier writes a name. Flink copies names into the Java that it generates, so it keeps only harmless
// characters and spells the others as $XX, which maps different names to different ones.
func identifier(name string) string {
	var text strings.Builder
	for _, b := range []byte(name) {
		if letter := b | 0x20; ('a' <= letter && letter <= 'z') || ('0' <= b && b <= '9') || b == '_' || b == '.' {
			text.WriteByte(b)
		} else {
			fmt.Fprintf(&text, "$%02X", b)
		}
	}
	return "`" + text.String() + "`"
}

// ownName is a name that identifier never gives.
func ownName(prefix, suffix string) string {
	return strings.TrimSuffix(identifier(prefix), "`") + "$" + suffix + "`"
}
