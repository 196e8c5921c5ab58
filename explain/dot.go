package explain

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/emicklei/dot"

	"github.com/dagc/dagc/explain/internal/phrase"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan/physical"
)

// DOT writes the plan for Graphviz: strategies on nodes, shipping on edges, and loops as clusters.
func (r Report) DOT(w io.Writer) error {
	const font = "Helvetica"
	root := dot.NewGraph(dot.Directed)
	root.Attrs("label", dotLabel(phrase.Name(r.Plan.Name), "ships "+phrase.TrafficOf(r.Plan).String()), "labelloc", "t", "fontname", font)

	// An iteration follows its body, so backwards each cluster comes before those inside it.
	clusters := map[*physical.Node]*dot.Graph{nil: root}
	for _, n := range slices.Backward(r.Plan.Nodes) {
		if n.Kind.Iterates() {
			clusters[n] = clusters[n.Follows()].Subgraph(dotKey(n), dot.ClusterOption{})
			clusters[n].Attrs("label", dotLabel(loopTitle(n)), "labeljust", "l", "fontname", font,
				"style", "rounded,dashed", "color", "#7a4fc9", "fontcolor", "#7a4fc9")
		}
	}
	nodes := make([]dot.Node, len(r.Plan.Nodes))
	for i, n := range r.Plan.Nodes {
		lines := r.caption(n)
		lines[len(lines)-1] += ", " + display.Plural(n.Parallelism, "task")
		nodes[i] = clusters[loopAround(n)].Node(dotKey(n))
		nodes[i].Attrs("label", dotLabel(lines...), "shape", "box", "fontname", font, "fontsize", "11")
		if n.File != nil {
			nodes[i].Attrs("style", "filled", "fillcolor", "#e6f5ec")
		}
	}
	for _, arrow := range r.arrows() {
		edge := root.Edge(nodes[arrow.from.Index], nodes[arrow.to.Index])
		if arrow.label != nil {
			edge.Attrs("label", dotLabel(arrow.label...), "fontname", font, "fontsize", "10")
		}
		switch arrow.style {
		case ships:
			edge.Attrs("color", "#d9690f", "penwidth", strconv.FormatFloat(1.5+4*arrow.weight, 'f', 1, 64))
		case feedback:
			edge.Attrs("color", "#7a4fc9", "style", "dashed", "constraint", "false")
		case control:
			edge.Dotted()
		case local:
		}
	}
	out := bufio.NewWriterSize(w, 64<<10)
	root.Write(out)
	return out.Flush()
}

// dotKey sorts in plan order, which is then the order of the output.
func dotKey(n *physical.Node) string { return fmt.Sprintf("%08d", n.Index) }

// dotLabel pads each line, so that it keeps clear of its edge.
func dotLabel(lines ...string) string { return display.DOT(" " + strings.Join(lines, " \n ") + " ") }
