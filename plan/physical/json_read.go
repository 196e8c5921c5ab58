package physical

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

const (
	// MaxFileSize bounds a saved plan, in bytes.
	MaxFileSize = 1 << 30
	// TellingBytes is how much of a file IsSaved looks at.
	TellingBytes = 4 << 10
)

// IsSaved tells a saved plan from a program by the start of its file.
func IsSaved(data []byte) bool {
	start, err := document.Decode("", data[:min(len(data), TellingBytes)], TellingBytes)
	if err != nil {
		return false
	}
	keys := document.TopKeys(start.Text)
	return !slices.Contains(keys, "operators") && (slices.Contains(keys, "format") || slices.Contains(keys, "nodes"))
}

// Read reads and verifies a saved plan. Where the plan is at fault, the error is a diag.List.
func Read(path string) (*OptimizedPlan, error) {
	data, err := document.ReadFile(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse is Read for JSON in memory. Messages cite the name, and paths are relative to its folder.
func Parse(name string, data []byte) (*OptimizedPlan, error) {
	file, err := document.Decode(name, data, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return parse(file, filepath.Dir(name), expr.Program)
}

func parse(file *diag.File, dir string, dialect expr.Dialect) (*OptimizedPlan, error) {
	r := &reader{file: file, dialect: dialect, plan: &OptimizedPlan{Dir: dir}, ids: map[string]*Node{}}
	r.binder = plan.NewRebinder(&r.report, dialect)
	root, err := document.JSON(file, &r.report, "nodes", r.node)
	if err != nil {
		return nil, err
	}
	// A newer plan may break any rule of ours, so nothing else is said about it.
	if err := checkFormat(root); err != nil {
		return nil, err
	}
	if root.Get("format").Raw() == "1" && dialect != expr.Format1 {
		return parse(file, dir, expr.Format1) // the nodes were bound before the format was known
	}
	planRecord().Read(root, r.plan)
	for _, check := range [...]func(document.Value){r.checkWhole, r.link, r.verify} {
		if r.report.Len() == 0 {
			check(root)
		}
	}
	if err := r.report.Err(); err != nil {
		return nil, err
	}
	return r.plan, nil
}

func checkFormat(root document.Value) error {
	written := root.Get("format")
	switch format, err := strconv.Atoi(written.Raw()); {
	case err != nil || format < 1:
		return diag.List{written.Or(root).Message("", `this is no saved plan: it needs a "format" such as %d`, Format)}
	case format > Format:
		return diag.List{written.Message("use a newer dagc, or compile the program again",
			"the plan has format %d, and this dagc reads up to format %d", format, Format)}
	default:
		return nil
	}
}

// reader builds a plan from its nodes, and stops at the first that is faulty.
type reader struct {
	dialect expr.Dialect
	file    *diag.File
	report  document.Report
	binder  *plan.Rebinder
	plan    *OptimizedPlan
	ids     map[string]*Node
	// pending holds, by index, what must wait for later nodes.
	pending []pending
	saved   savedNode
}

type pending struct {
	at            diag.Span
	iteration, of string
}

// need reports a fault of a node that is already read.
func (r *reader) need(holds bool, n *Node, fault string) bool {
	if !holds {
		r.report.Add(diag.Message{File: r.file, Span: r.pending[n.Index].at, Text: (&Fault{n, fault}).Error()})
	}
	return holds
}

func (r *reader) node(v document.Value) {
	if r.report.Len() > 0 {
		return
	}
	v = v.NamedBy(v.Get("id"))
	s := &r.saved
	*s = savedNode{}
	nodeRecord().Read(v, s)
	if r.report.Len() > 0 {
		return
	}
	n := &Node{
		Operator: &plan.Operator{ID: s.def.ID, Kind: s.def.Kind}, Index: len(r.plan.Nodes), Parallelism: s.parallelism,
		Strategy: s.strategy, Cached: s.cached, Dynamic: s.dynamic, Estimate: s.estimate.value(), Memory: s.memory, Comparators: s.comparators,
	}
	r.pending = append(r.pending, pending{at: v.Key().Span(), iteration: s.iteration, of: s.of})
	r.need(r.ids[n.ID] == nil, n, repeatedID)
	r.connect(n, s, v)
	if r.report.Len() > 0 || !r.need(n.Kind.Descriptor().Takes(len(n.Inputs)), n, wrongInputCount) {
		return
	}
	for _, c := range s.inputs {
		s.def.Inputs = append(s.def.Inputs, c.from)
	}
	op := r.binder.Bind(&s.def, v, n.DefinedOver())
	if r.report.Len() == 0 {
		n.Operator = op
		deriveKeyFields(n)
	}
	r.plan.Nodes, r.ids[n.ID] = append(r.plan.Nodes, n), n
}

// deriveKeyFields gives a sample and its boundaries a field for each key.
func deriveKeyFields(n *Node) {
	switch n.Kind {
	case plan.Sample:
		n.Fields = make(field.Schema, len(n.Keys[0]))
		for i, key := range n.Keys[0] {
			n.Fields[i] = n.Inputs[0].From.Fields[key]
		}
	case plan.Boundaries:
		n.Fields = n.Inputs[0].From.Fields
	}
}

func (s savedEstimate) value() Estimate {
	from, basis := s.figures, s.basis
	if from.rows == nil || from.bytes == nil {
		from, basis = *cmp.Or(s.guess, &figures{}), Guessed
	}
	return Estimate{Rows: *cmp.Or(from.rows, new(float64)), Bytes: *cmp.Or(from.bytes, new(float64)), Least: s.least, Most: s.most, Basis: basis}
}

func (r *reader) connect(n *Node, s *savedNode, v document.Value) {
	list := func(key string, saved []savedChannel) []Channel {
		var channels []Channel
		for i := range saved {
			channels = append(channels, r.channel(n, &saved[i], v.Get(key).Index(i)))
		}
		return channels
	}
	single := func(key string, saved *savedChannel) *Channel {
		if saved == nil {
			return nil
		}
		return new(r.channel(n, saved, v.Get(key)))
	}
	n.Inputs, n.Broadcast = list("inputs", s.inputs), list("broadcast", s.broadcast)
	if feedback := (Feedback{single("next", s.next), single("delta", s.delta), single("until_empty", s.untilEmpty)}); feedback != (Feedback{}) {
		n.Feedback = &feedback
	}
}

func (r *reader) channel(n *Node, s *savedChannel, v document.Value) Channel {
	refuse := func(key, format string, args ...any) {
		v.Get(key).Or(v).Fail("", "%v", &Fault{n, fmt.Sprintf(format, args...)})
	}
	earlier := func(key, id string) *Node {
		if r.ids[id] == nil {
			refuse(key, "reads %q, which is not an earlier node", id)
			return nil
		}
		return r.ids[id]
	}
	c := Channel{
		From: earlier("from", s.from), Ship: s.ship, Local: s.local, Exchange: s.exchange, Temp: s.temp, Partitioner: s.partitioner, Name: s.name,
		Skew: s.skew,
	}
	if s.boundaries != "" {
		c.Boundaries = earlier("boundaries", s.boundaries)
	}
	order := func(key string, items []string, directed bool) field.Order {
		order, named := make(field.Order, len(items)), make(field.Schema, len(items))
		for i, item := range items {
			named[i].Name = item
			if directed {
				named[i].Name, order[i] = field.CutDirection(item)
			}
		}
		for i, col := range named.In(c.From.Fields) {
			order[i].Col = col
			if col == field.None { // the words may all belong to the name
				order[i] = field.SortKey{Col: c.From.Fields.Find(items[i])}
			}
			if order[i].Col == field.None {
				refuse(key, "has a channel with the field %q, which %q lacks", named[i].Name, c.From.ID)
				break
			}
		}
		return order
	}
	if c.From != nil {
		c.Keys, c.Order = order("keys", s.keys, c.Ship == plan.Range), order("order", s.order, true)
	}
	return c
}

func (r *reader) verify(document.Value) {
	if fault, ok := errors.AsType[*Fault](r.plan.Verify()); ok {
		r.need(false, fault.Node, fault.Text)
	}
}
