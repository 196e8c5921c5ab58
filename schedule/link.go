package schedule

import (
	"cmp"
	"slices"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Link is one node's need of another's output: a channel, or a need that the plan only implies.
type Link struct {
	From, To *physical.Node
	// Channel is the one that carries the rows. For Boundaries it is the range channel that waits
	// for them, and for Initial the iteration's own input.
	Channel *physical.Channel
	Role    Role
}

// Role is what a link means to its reader. A node's links take their turns in this order.
type Role uint8

// The roles of links.
const (
	// Boundaries leads from the split points of a range channel to that channel's reader.
	Boundaries Role = iota
	// Build is read to its end before any later role: a build side, a side input or a solution set.
	Build
	// Cached is a static input that a dynamic node keeps across rounds.
	Cached
	// Streamed is any other input.
	Streamed
	// Initial leads from an iteration's input to its heads.
	Initial
	// Feedback leads from an iteration's body to the iteration.
	Feedback
)

// Carries reports whether the channel's rows travel over this link.
func (l Link) Carries() bool { return l.Role != Boundaries && l.Role != Initial }

// Stored reports whether what the link waits for is written out whole, so that its reader may start later.
// The channels within a loop are needed again in every round, and so are never stored in this sense.
func (l Link) Stored() bool {
	return l.Channel.Exchange == physical.Batch && !l.From.Dynamic && l.Role != Feedback
}

// local reports whether the link ties its ends into one stage.
func (l Link) local() bool {
	return l.Carries() && l.Channel.Ship == plan.Forward && l.Channel.Exchange != physical.Batch
}

func (s *Schedule) findLinks() {
	nodes := s.Plan.Nodes
	channels := 0
	for _, n := range nodes {
		channels += n.NumChannels()
	}
	s.links, s.firstLink = make([]Link, 0, channels), make([]int32, len(nodes)+1)
	for i, n := range nodes {
		s.links = appendLinks(s.links, n)
		s.firstLink[i+1] = int32(len(s.links))
		slices.SortStableFunc(s.LinksInto(n), func(a, b Link) int { return cmp.Compare(a.Role, b.Role) })
	}
}

func appendLinks(links []Link, n *physical.Node) []Link {
	if n.Kind.Head() {
		for i := range n.Iteration.Inputs {
			c := &n.Iteration.Inputs[i]
			links = append(links, Link{From: c.From, To: n, Channel: c, Role: Initial})
		}
	}
	position := 0
	for c := range n.Channels() {
		links = append(links, Link{From: c.From, To: n, Channel: c, Role: roleOf(n, position, c)})
		if c.Boundaries != nil {
			links = append(links, Link{From: c.Boundaries, To: n, Channel: c, Role: Boundaries})
		}
		position++
	}
	return links
}

// roleOf classifies the channel at a position of Node.Channels.
func roleOf(n *physical.Node, position int, c *physical.Channel) Role {
	switch {
	case position >= len(n.Inputs)+len(n.Broadcast):
		return Feedback
	case position >= len(n.Inputs), n.Builds(position), c.From.Kind == plan.SolutionSet:
		return Build
	case c.Temp == physical.Cache:
		return Cached
	default:
		return Streamed
	}
}
