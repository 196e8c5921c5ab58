package expr

import (
	"strings"
)

// unit is a length of time: some months, or some microseconds.
type unit struct {
	name           string
	months, micros int64
}

const (
	microsPerSecond = 1_000_000
	microsPerHour   = 3600 * microsPerSecond
	microsPerDay    = 24 * microsPerHour
)

var units = [...]unit{
	{"year", 12, 0}, {"quarter", 3, 0}, {"month", 1, 0}, {"week", 0, 7 * microsPerDay}, {"day", 0, microsPerDay},
	{"hour", 0, microsPerHour}, {"minute", 0, 60 * microsPerSecond}, {"second", 0, microsPerSecond},
	{"millisecond", 0, 1000}, {"microsecond", 0, 1},
}

const unitsFix = "use year, quarter, month, week, day, hour, minute, second, millisecond or microsecond"

func unitNamed(name string) (unit, bool) {
	for _, u := range units {
		if strings.EqualFold(name, u.name) || strings.EqualFold(name, u.name+"s") {
			return u, true
		}
	}
	return unit{}, false
}
