package physical

import (
	"math"
	"slices"
	"sync"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// Format is the version of the JSON that WriteJSON writes, and the newest that Parse reads.
// In format 1, a number with a point was a double, and the partial sums of longs were longs.
const Format = 2

// savedNode is a node as it stands in JSON, with names in the place of columns and pointers.
type savedNode struct {
	def             plan.Def
	parallelism     int
	strategy        plan.Strategy
	cached, dynamic bool
	iteration, of   string
	estimate        savedEstimate
	memory          float64
	comparators     [][]Comparator

	inputs, broadcast       []savedChannel
	delta, next, untilEmpty *savedChannel
}

type savedChannel struct {
	name, from, partitioner, boundaries string

	ship        plan.Ship
	keys, order []string
	local       Local
	exchange    Exchange
	temp        Temp
	skew        *Skew
}

// savedEstimate has null figures where they are a guess, and the guess beside them.
type savedEstimate struct {
	figures
	least, most float64
	basis       Basis
	guess       *figures
}

type figures struct{ rows, bytes *float64 }

// unbounded is any figure that the optimizer may arrive at.
func unbounded() document.Codec[float64] {
	return document.Always(document.Number[float64](document.Range{Like: "a number", Max: math.MaxFloat64}))
}

func key[T, V any](name string, part func(*T) *V, codec document.Codec[V]) document.Key[T] {
	return document.Field(name, part, codec, "")
}

func under[T, V any](part func(*T) *V, keys []document.Key[V]) []document.Key[T] {
	lifted := make([]document.Key[T], len(keys))
	for i, k := range keys {
		lifted[i] = key(k.Name, part, k.Codec)
	}
	return lifted
}

// planRecord holds all keys but "nodes", which is streamed.
var planRecord = sync.OnceValue(func() *document.Record[OptimizedPlan] {
	text := document.Text()
	cost := document.Keys(
		key("network", func(c *Cost) *float64 { return &c.Network }, unbounded()),
		key("disk", func(c *Cost) *float64 { return &c.Disk }, unbounded()),
		key("cpu", func(c *Cost) *float64 { return &c.CPU }, unbounded()),
	)
	rewrite := document.Keys(
		key("rule", func(r *Rewrite) *string { return &r.Rule }, text).Needed(),
		key("nodes", func(r *Rewrite) *[]string { return &r.Nodes }, document.List(text)),
		key("note", func(r *Rewrite) *string { return &r.Note }, text),
	)
	record := document.Keys(
		key("name", func(p *OptimizedPlan) *string { return &p.Name }, text),
		key("execution_mode", func(p *OptimizedPlan) *plan.ExecutionMode { return &p.Mode },
			document.Always(document.Enum("execution mode", plan.ExecutionModes))),
		key("cluster", func(p *OptimizedPlan) *plan.Cluster { return &p.Cluster }, plan.ClusterCodec()).Needed(),
		key("cost", func(p *OptimizedPlan) *Cost { return &p.Cost }, cost.Codec()).Needed(),
		key("bounded", func(p *OptimizedPlan) *bool { return &p.Bounded }, document.Bool()),
		key("rewrites", func(p *OptimizedPlan) *[]Rewrite { return &p.Rewrites }, document.TallList(rewrite.Codec())),
	)
	record.Unknown = func(name string, _ document.Value, _ *OptimizedPlan) bool { return name == "format" || name == "nodes" }
	return record
})

var nodeRecord = sync.OnceValue(func() *document.Record[savedNode] {
	text, channel := document.Text(), channelCodec()
	comparator := document.Keys(
		key("position", func(c *Comparator) *int32 { return (*int32)(&c.Position) }, document.Always(document.Whole[int32](0, math.MaxInt32))).Needed(),
		key("type", func(c *Comparator) *field.Type { return &c.Type }, document.FieldType()).Needed(),
		key("desc", func(c *Comparator) *bool { return &c.Desc }, document.Bool()),
		key("nulls_first", func(c *Comparator) *bool { return &c.NullsFirst }, document.Bool()),
	)
	choices := []document.Key[savedNode]{
		key("id", func(n *savedNode) *string { return &n.def.ID }, text).Needed(),
		key("op", func(n *savedNode) *plan.Kind { return &n.def.Kind }, document.Enum("op", plan.Kinds)).Needed(),
		key("parallelism", func(n *savedNode) *int { return &n.parallelism }, plan.ParallelismCodec()).Needed(),
		key("strategy", func(n *savedNode) *plan.Strategy { return &n.strategy }, document.Enum("strategy", plan.Strategies)).Needed(),
		key("cached", func(n *savedNode) *bool { return &n.cached }, document.Bool()),
		key("of", func(n *savedNode) *string { return &n.of }, text),
		key("iteration", func(n *savedNode) *string { return &n.iteration }, text),
		key("dynamic", func(n *savedNode) *bool { return &n.dynamic }, document.Bool()),
	}
	definition := under(func(n *savedNode) *plan.Def { return &n.def }, plan.SavedKeys())
	rest := []document.Key[savedNode]{
		key("estimate", func(n *savedNode) *savedEstimate { return &n.estimate }, estimateCodec()),
		key("memory", func(n *savedNode) *float64 { return &n.memory }, document.Number[float64](document.Range{Like: "a share from 0 to 1", Max: 1})),
		key("comparators", func(n *savedNode) *[][]Comparator { return &n.comparators }, document.List(document.List(comparator.Codec()))),
		key("inputs", func(n *savedNode) *[]savedChannel { return &n.inputs }, document.Always(document.TallList(channel))),
		key("broadcast", func(n *savedNode) *[]savedChannel { return &n.broadcast }, document.TallList(channel)),
		key("delta", func(n *savedNode) **savedChannel { return &n.delta }, document.Pointer(channel)),
		key("next", func(n *savedNode) **savedChannel { return &n.next }, document.Pointer(channel)),
		key("until_empty", func(n *savedNode) **savedChannel { return &n.untilEmpty }, document.Pointer(channel)),
	}
	return document.Keys(slices.Concat(choices, definition, rest)...)
})

func channelCodec() document.Codec[savedChannel] {
	text := document.Text()
	return document.Keys(
		key("name", func(c *savedChannel) *string { return &c.name }, text),
		key("from", func(c *savedChannel) *string { return &c.from }, text).Needed(),
		key("ship", func(c *savedChannel) *plan.Ship { return &c.ship }, document.Enum("ship strategy", plan.Ships)).Needed(),
		key("keys", func(c *savedChannel) *[]string { return &c.keys }, document.List(text)),
		key("partitioner", func(c *savedChannel) *string { return &c.partitioner }, text),
		key("boundaries", func(c *savedChannel) *string { return &c.boundaries }, text),
		key("local", func(c *savedChannel) *Local { return &c.local }, document.Enum("local step", localNames)),
		key("order", func(c *savedChannel) *[]string { return &c.order }, document.List(text)),
		key("exchange", func(c *savedChannel) *Exchange { return &c.exchange }, document.Always(document.Enum("exchange", exchangeNames))).Needed(),
		key("temp", func(c *savedChannel) *Temp { return &c.temp }, document.Enum("temp", tempNames)),
		key("skew", func(c *savedChannel) **Skew { return &c.skew }, document.Pointer(document.Keys(
			key("key", func(s *Skew) *string { return &s.Key }, text),
			key("share", func(s *Skew) *float64 { return &s.Share }, document.Number[float64](document.Range{Like: "a share from 0 to 1", Max: 1})),
		).Codec())),
	).Codec()
}

func estimateCodec() document.Codec[savedEstimate] {
	figure := document.Always(document.Pointer(unbounded()))
	rows := document.Number[float64](document.Range{Like: "a number", Max: math.MaxFloat64})
	both := document.Keys(
		key("rows", func(f *figures) **float64 { return &f.rows }, figure),
		key("bytes", func(f *figures) **float64 { return &f.bytes }, figure),
	)
	return document.Keys(append(under(func(e *savedEstimate) *figures { return &e.figures }, both.Keys),
		key("least_rows", func(e *savedEstimate) *float64 { return &e.least }, rows),
		key("most_rows", func(e *savedEstimate) *float64 { return &e.most }, rows),
		key("basis", func(e *savedEstimate) *Basis { return &e.basis }, document.Always(document.Enum("basis", basisNames))),
		key("guess", func(e *savedEstimate) **figures { return &e.guess }, document.Pointer(both.Codec())),
	)...).Codec()
}
