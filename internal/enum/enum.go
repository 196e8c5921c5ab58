// Package enum spells the values of small enumerations.
package enum

import "strings"

// Names holds the name of each value at its index. A value named "" is never written by users.
type Names[T ~uint8] []string

// Parse finds the value with a name, in any letter case.
func (names Names[T]) Parse(text string) (T, bool) {
	for value, name := range names {
		if name != "" && strings.EqualFold(name, text) {
			return T(value), true
		}
	}
	return 0, false
}
