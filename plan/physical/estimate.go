package physical

import (
	"github.com/dagc/dagc/internal/enum"
)

// Estimate is the expected size of a node's output, in one round.
type Estimate struct {
	Rows, Bytes float64
	Basis       Basis
}

// Basis is where an estimate came from.
type Basis uint8

// The bases of an estimate.
const (
	// Guessed rests on a source of unknown size. The figures are a large guess, and are saved as null.
	Guessed Basis = iota
	// Assumed applies a rule of thumb to inputs of known size.
	Assumed
	// Derived follows from the inputs' sizes and column statistics.
	Derived
	// Sampled was read off the source's file.
	Sampled
	// Stated is the program's own figure.
	Stated
)

// Bases names the bases of an estimate.
var Bases = enum.Names[Basis]{"guessed", "assumed", "derived", "sampled", "stated"}

func (b Basis) String() string { return Bases[b] }

// Known reports whether the estimate rests on any real size.
func (e Estimate) Known() bool { return e.Basis != Guessed }
