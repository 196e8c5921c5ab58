//go:build !linux

package engine

import "math"

// addressSpace has no limit that these systems enforce.
func addressSpace() int64 { return math.MaxInt64 }
