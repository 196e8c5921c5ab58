package physical

import (
	"fmt"
	"io"
	"runtime"
	"slices"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// WriteJSON saves the plan. The same plan always gives the same bytes, and Parse reads them back.
func (p *OptimizedPlan) WriteJSON(out io.Writer) error {
	w := document.NewWriter(out)
	w.BeginMapping()
	w.Tall()
	w.Key("format")
	w.Number(Format)
	planRecord().WriteKeys(w, p)
	w.Key("nodes")
	w.BeginList()
	w.Tall()
	for round := range slices.Chunk(p.Nodes, nodesPerPart*runtime.GOMAXPROCS(0)) {
		var parts []func(*document.Writer)
		for nodes := range slices.Chunk(round, nodesPerPart) {
			parts = append(parts, func(w *document.Writer) { writeNodes(w, nodes) })
		}
		w.InParallel(parts...)
		if w.Len() > MaxFileSize-TellingBytes {
			return fmt.Errorf("the plan is over the limit of %d MiB for a saved one, and could not be read again", MaxFileSize>>20)
		}
	}
	w.End()
	w.End()
	return w.Close()
}

// nodesPerPart is how many nodes are worth a goroutine.
const nodesPerPart = 1000

func writeNodes(w *document.Writer, nodes []*Node) {
	var saved savedNode
	for _, n := range nodes {
		saved.set(n)
		w.BeginMapping()
		w.Tall()
		nodeRecord().WriteKeys(w, &saved)
		w.End()
	}
}

// DefinedOver returns the fields of each input, as the node's definition names them: those that its
// combines read, where it has any.
func (n *Node) DefinedOver() []field.Schema {
	return n.definedOver(make([]field.Schema, 0, len(n.Inputs)))
}

// definedOver is DefinedOver in the memory of an earlier list.
func (n *Node) definedOver(reused []field.Schema) []field.Schema {
	inputs := reused[:0]
	for i := range n.Inputs {
		inputs = append(inputs, n.Inputs[i].From.Fields)
	}
	if n.Kind == plan.Aggregate && n.Inputs[0].From.Partial() {
		from := n.Inputs[0].From
		for from.Kind == plan.Union {
			from = from.Inputs[0].From
		}
		inputs[0] = from.Inputs[0].From.Fields
	}
	return inputs
}

func (s *savedNode) set(n *Node) {
	*s = savedNode{
		def: n.Def(n.DefinedOver()...), parallelism: n.Parallelism, strategy: n.Strategy, cached: n.Cached, dynamic: n.Dynamic,
		iteration: idOf(n.Iteration), of: idOf(n.Of), memory: n.Memory, comparators: n.Comparators,
		inputs: appendSaved(s.inputs[:0], n.Inputs), broadcast: appendSaved(s.broadcast[:0], n.Broadcast),
	}
	if n.FindsRanges() {
		// Keys may repeat, and a mapping's may not. Reading derives the fields anew.
		index := n.Fields.Index()
		s.def.Fields = nil
		for col, f := range n.Fields {
			if index[f.Name] == field.Col(col) {
				s.def.Fields = append(s.def.Fields, f)
			}
		}
	}
	s.estimate = savedEstimate{figures: figures{&n.Estimate.Rows, &n.Estimate.Bytes}, least: n.Estimate.Least, most: n.Estimate.Most, basis: n.Estimate.Basis}
	if !n.Estimate.Known() {
		s.estimate = savedEstimate{guess: new(s.estimate.figures)}
	}
	if f := n.Feedback; f != nil {
		s.delta, s.next, s.untilEmpty = savedOrNil(f.Delta), savedOrNil(f.Next), savedOrNil(f.UntilEmpty)
	}
}

func idOf(n *Node) string {
	if n == nil {
		return ""
	}
	return n.ID
}

func appendSaved(saved []savedChannel, channels []Channel) []savedChannel {
	for i := range channels {
		saved = append(saved, channels[i].saved())
	}
	return saved
}

func savedOrNil(c *Channel) *savedChannel {
	if c == nil {
		return nil
	}
	return new(c.saved())
}

func (c *Channel) saved() savedChannel {
	saved := savedChannel{
		name: c.Name, from: c.From.ID, ship: c.Ship, partitioner: c.Partitioner, boundaries: idOf(c.Boundaries),
		local: c.Local, order: c.Order.Spell(c.From.Fields), exchange: c.Exchange, temp: c.Temp, skew: c.Skew,
	}
	if c.Ship == plan.Range {
		saved.keys = c.Keys.Spell(c.From.Fields)
	} else {
		saved.keys = c.From.Fields.NamesOf(c.Keys.Cols())
	}
	return saved
}
