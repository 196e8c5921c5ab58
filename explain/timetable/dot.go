package timetable

import (
	"bufio"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/emicklei/dot"

	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/schedule"
)

const (
	labelWidth = 40
	font       = "Helvetica"
)

// WriteDOT draws the stages, with a box around each phase of the phased policy. Stored exchanges are dashed.
func (t *Timetable) WriteDOT(w io.Writer) error {
	g := dot.NewGraph(dot.Directed)
	g.Attrs("label", display.DOT(display.Safe(t.Plan.Name)), "labelloc", "t", "fontname", font)
	nodes := make([]dot.Node, len(t.Stages))
	for _, phase := range t.Phases {
		box := g.Subgraph(t.key(phase.Index), dot.ClusterOption{})
		box.Attrs("label", t.phaseLabel(phase), "labeljust", "l", "fontname", font, "fontsize", "10",
			"style", "rounded,filled", "color", "gray60", "fillcolor", "gray95")
		for _, stage := range phase.Stages {
			nodes[stage.Index] = box.Node(t.key(stage.Index)).Box().Label(display.DOT(stageLabel(stage))).
				Attr("fontname", font).Attr("fontsize", "11").Attr("style", "filled").Attr("fillcolor", "white")
		}
	}
	for _, l := range t.Links() {
		from, to := t.StageOf(l.From), t.StageOf(l.To)
		if from == to {
			continue
		}
		edge := g.Edge(nodes[from.Index], nodes[to.Index], linkLabel(l)).Attr("fontname", font).Attr("fontsize", "10")
		if l.Stored() {
			edge.Dashed()
		}
		if l.Role == schedule.Feedback {
			edge.Attr("constraint", "false")
		}
	}
	out := bufio.NewWriter(w)
	g.Write(out)
	return out.Flush()
}

// key pads an index, since the library writes in the order of its keys.
func (t *Timetable) key(index int) string {
	return display.PadLeft(strconv.Itoa(index), len(strconv.Itoa(len(t.Stages))))
}

func (t *Timetable) phaseLabel(phase *schedule.Phase) string {
	label := fmt.Sprintf("phase %d", phase.Index+1)
	if len(t.Sections) > 1 {
		label += fmt.Sprintf(", section %d", phase.Stages[0].Section.Index+1)
	}
	if phase.After != nil {
		label += fmt.Sprintf("\nafter %d: %s", phase.After.Index+1, strings.ReplaceAll(phase.Why.Rule.String(), "_", " "))
	}
	return label
}

func stageLabel(stage *schedule.Stage) string {
	label := display.Cut(display.Safe(stage.ID), labelWidth) + "\n" + display.Plural(stage.Tasks, "task")
	if len(stage.Nodes) > 1 {
		label += "\n" + display.List(each(stage.Nodes, nodeID), labelWidth)
	}
	return label
}

func linkLabel(l schedule.Link) string {
	switch l.Role {
	case schedule.Boundaries:
		return " boundaries"
	case schedule.Initial:
		return " first round"
	case schedule.Build:
		return " " + l.Channel.Ship.String() + ", build"
	case schedule.Feedback:
		return " " + l.Channel.Ship.String() + ", feedback"
	default:
		return " " + l.Channel.Ship.String()
	}
}
