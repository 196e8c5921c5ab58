package physical

import (
	"github.com/dagc/dagc/internal/enum"
)

// Estimate is the expected size of a node's output, in one round.
type Estimate struct {
	Rows, Bytes float64
	// Least and Most are the range in which the true rows are likely to lie. Most is 0 where there is no
	// range, because the rows are stated, counted or a mere guess.
	Least, Most float64
	Basis       Basis
}

// Low is the estimate at the low end of its range.
func (e Estimate) Low() Estimate {
	if e.Most == 0 {
		return e
	}
	return e.withRows(min(e.Least, e.Rows))
}

// High is the estimate at the high end of its range.
func (e Estimate) High() Estimate {
	if e.Most == 0 {
		return e
	}
	return e.withRows(max(e.Most, e.Rows))
}

func (e Estimate) withRows(rows float64) Estimate {
	if e.Rows > 0 {
		e.Bytes *= rows / e.Rows
	}
	return Estimate{Rows: rows, Bytes: e.Bytes, Basis: e.Basis}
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

// basisNames names the bases of an estimate.
var basisNames = enum.Names[Basis]{"guessed", "assumed", "derived", "sampled", "stated"}

func (b Basis) String() string { return basisNames[b] }

// Known reports whether the estimate rests on any real size.
func (e Estimate) Known() bool { return e.Basis != Guessed }
