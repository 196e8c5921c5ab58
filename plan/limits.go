package plan

// The limits on a program.
const (
	// MaxFileSize bounds a program or a statistics file, in bytes.
	MaxFileSize = 128 << 20
	// MaxOperators bounds the operators of a program, with those in bodies.
	MaxOperators = 500_000
	// MaxParallelism bounds an operator's tasks and a worker's slots.
	MaxParallelism = 32_768
	// MaxNesting bounds how deeply iterations nest.
	MaxNesting = 32
	// MaxRows bounds a limit and an offset.
	MaxRows = 1_000_000_000_000_000_000
	// MaxGroupingSets bounds the grouping sets of one aggregate. A cube of twelve keys has as many.
	MaxGroupingSets = 4096
	// Unlimited is the MaxIterations of a loop that ends only when its work is done.
	Unlimited = 1<<31 - 1

	maxWorkers     = 1_000_000
	maxMemory      = 1e18
	maxSkippedRows = 1_000_000
)

const (
	defaultParallelism = 4
	defaultSlotMemory  = 1 << 30
	defaultPostPass    = "default"
	// defaultExpectedRounds is what costs assume of a loop that is Unlimited.
	defaultExpectedRounds = 10
)
