package phrase

import (
	"fmt"
	"math"

	"github.com/dagc/dagc/internal/display"
)

// Signed spells a change in bytes: "+4.1 GB", "-12 kB".
func Signed(bytes float64) string {
	if bytes < 0 {
		return display.Bytes(bytes)
	}
	return "+" + display.Bytes(bytes)
}

// Growth spells a change against what was before: "+12%", "-0.3%", and from ten times as much, "40x".
func Growth(before, after float64) string {
	switch change := (after - before) / before; {
	case before == 0:
		return "more"
	case change >= 9:
		return display.Times(after / before)
	case math.Abs(change) < 1e-4:
		return fmt.Sprintf("%+.2f%%", 100*change) // too small to show but for its sign
	default:
		return fmt.Sprintf("%+.3g%%", 100*change)
	}
}
