package edit

// A Rule is one kind of change that a plan reports: its name, and the pattern of its note.
type Rule struct{ name, note string }

// The rules, which docs/rewrites.md explains.
var (
	MergeEqual      = Rule{"merge-equal", "%s does the same as %s, which now serves the readers of both"}
	DropDistinct    = Rule{"drop-distinct", "%s is dropped, because the rows of %s are already unique on its keys"}
	MergeSteps      = Rule{"merge-steps", "the work of %s is done by its neighbours"}
	FactorOr        = Rule{"factor-or", "what every branch of an OR in %s asks is tested on its own"}
	TightenJoin     = Rule{"tighten-join", "%s becomes a join of type %s, because %s discards the rows that it pads"}
	CrossToJoin     = Rule{"cross-to-join", "%s pairs rows by equal keys, and no longer each with each"}
	PushFilter      = Rule{"push-filter", "%s, from %s, is tested on %s"}
	PassFilter      = Rule{"pass-filter", "%s, from %s, also holds of the equal key of %s"}
	DeriveFilter    = Rule{"derive-filter", "%s follows from an OR in %s, and is tested on %s"}
	FilterShared    = Rule{"filter-shared", "%s yields only the rows that one of its readers keeps"}
	PruneColumns    = Rule{"prune-columns", "%s yields %s of its %s fields"}
	PrunePartitions = Rule{"prune-partitions", "%s reads %s of its %s partitions"}
	ComputeEarly    = Rule{"compute-early", "%s is computed early, in %s"}
	OrderJoins      = Rule{"order-joins", "joins as %s, to ship about %s in place of %s"}
	ReduceByKeys    = Rule{"reduce-by-keys", "%s is cut by the keys of %s before it is shipped, which should leave %s of its rows"}
	ReduceByBloom   = Rule{"reduce-by-bloom-filter", "%s is cut by a Bloom filter of the keys of %s before it is shipped, which should leave %s of its rows"}
	DistinctKeys    = Rule{"distinct-keys", "%s asks only whether a partner exists, so repeats in %s are dropped first"}
	AggregateEarly  = Rule{"aggregate-early", "%s begins on %s, before a join, which leaves about %s rows"}
	SplitDistinct   = Rule{"split-count-distinct", "%s first drops repeats, so that a combiner can help"}
	ShareShuffle    = Rule{"share-shuffle", "%s is shuffled by %s once for all its readers"}
	OrderTables     = Rule{"order-joins", "joins as %s, to ship about %s"}
	CopyShared      = Rule{"copy-shared", "%s is computed anew for %s, with only the rows and fields that it wants"}
	Rescan          = Rule{"rescan", "%s is read again for %s, so that each scan can skip the rows that its own joins drop"}
	DropEmpty       = Rule{"drop-empty", "%s yields no rows, because a condition from %s is never true"}
	DropWindow      = Rule{"prune-columns", "%s is dropped, because none of its results is read"}
	LimitWindow     = Rule{"limit-window", "%s keeps only the rows of each partition that rank up to %s, as %s asks"}
	PushLimit       = Rule{"push-limit", "%s cuts the rows of %s"}
	DropNullKeys    = Rule{"avoid-heavy-keys", "%s of the rows of %s have no %s, and are not shipped to %s, where they would find no partner"}
	SplitFrequent   = Rule{"avoid-heavy-keys", "%s of the rows of %s have %s in (%s), and are joined in %s, so that they swamp no task of %s"}
	BypassNullKeys  = Rule{"avoid-heavy-keys", "%s of the rows of %s have no %s, and go around %s, where they would pile up in one task"}
	RollUpGroups    = Rule{"roll-up-groups", "%s makes its grouping sets of the groups of %s, and not of single rows"}
)
