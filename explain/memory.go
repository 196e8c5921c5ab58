package explain

import (
	"github.com/dagc/dagc/explain/internal/phrase"
	"github.com/dagc/dagc/internal/display"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
)

// memory is what one slot holds in tables, sorts and stored channels.
type memory struct {
	bytes   float64
	unknown bool
	// most is the node that holds the largest part, which is mostBytes.
	most      *physical.Node
	mostBytes float64
}

// peakMemory supposes that a slot holds one task of each stage of a section, and that all are full at once.
func peakMemory(s *schedule.Schedule) memory {
	var peak memory
	unknown := false
	for _, section := range s.Sections {
		var m memory
		for _, stage := range section.Stages {
			for _, n := range stage.Nodes {
				m.add(n)
			}
		}
		unknown = unknown || m.unknown
		if m.bytes > peak.bytes {
			peak = m
		}
	}
	peak.unknown = unknown
	return peak
}

func (m *memory) add(n *physical.Node) {
	held, holds := n.Holds()
	switch {
	case !holds:
	case held.Guessed:
		m.unknown = true
	case held.Bytes > m.mostBytes:
		m.bytes, m.most, m.mostBytes = m.bytes+held.Bytes, n, held.Bytes
	default:
		m.bytes += held.Bytes
	}
}

func (m memory) describe(cluster plan.Cluster) string {
	slot := display.Bytes(cluster.SlotMemory())
	switch {
	case m.unknown && m.most == nil:
		return "unknown; a slot has " + slot
	case m.most == nil:
		return "next to none of a slot's " + slot + ": all rows stream"
	}
	text := "up to " + display.Bytes(m.bytes) + " of a slot's " + slot
	if m.bytes > cluster.SlotMemory() {
		text = "all of a slot's " + slot + ": up to " + display.Bytes(m.bytes) + " is wanted, and the rest spills to disk"
	}
	text += "; " + phrase.Quoted(m.most.ID) + " holds the most, " + display.Bytes(m.mostBytes)
	if m.unknown {
		text += "; what is of unknown size comes on top"
	}
	return text
}
