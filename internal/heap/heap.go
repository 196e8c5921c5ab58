// Package heap holds a priority queue that, unlike container/heap, allocates nothing for an item.
package heap

import "cmp"

// Min yields its values by ascending key, and those with equal keys in the order they came. The zero value is empty.
type Min[K cmp.Ordered, V any] struct {
	items  []item[K, V]
	pushed int
}

type item[K cmp.Ordered, V any] struct {
	key   K
	turn  int
	value V
}

func (h *Min[K, V]) less(i, j int) bool {
	a, b := &h.items[i], &h.items[j]
	return a.key < b.key || (a.key == b.key && a.turn < b.turn)
}

// Len is the number of values.
func (h *Min[K, V]) Len() int { return len(h.items) }

// Push adds a value.
func (h *Min[K, V]) Push(key K, value V) {
	h.pushed++
	h.items = append(h.items, item[K, V]{key, h.pushed, value})
	for i := len(h.items) - 1; i > 0 && h.less(i, (i-1)/2); i = (i - 1) / 2 {
		h.items[i], h.items[(i-1)/2] = h.items[(i-1)/2], h.items[i]
	}
}

// Pop removes the first value. The queue must not be empty.
func (h *Min[K, V]) Pop() (K, V) {
	first, last := h.items[0], len(h.items)-1
	h.items[0], h.items = h.items[last], h.items[:last]
	for parent, child := 0, 1; child < last; parent, child = child, 2*child+1 {
		if child+1 < last && h.less(child+1, child) {
			child++
		}
		if !h.less(child, parent) {
			break
		}
		h.items[parent], h.items[child] = h.items[child], h.items[parent]
	}
	return first.key, first.value
}
