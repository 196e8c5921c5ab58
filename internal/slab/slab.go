// Package slab hands out many small slices from a few large allocations.
package slab

const (
	firstChunk = 16
	lastChunk  = 4096
)

// Slab allocates zeroed values of one type. The zero Slab is ready to use.
type Slab[T any] struct {
	chunk []T
}

// Reserve makes room for n more values in one allocation.
func (s *Slab[T]) Reserve(n int) {
	if cap(s.chunk)-len(s.chunk) < n {
		s.chunk = make([]T, 0, n)
	}
}

// Take returns n values. Appending to them never touches their neighbours.
func (s *Slab[T]) Take(n int) []T {
	if cap(s.chunk)-len(s.chunk) < n {
		s.chunk = make([]T, 0, max(n, firstChunk, min(2*cap(s.chunk), lastChunk)))
	}
	start := len(s.chunk)
	s.chunk = s.chunk[:start+n]
	return s.chunk[start : start+n : start+n]
}

// New returns one value.
func (s *Slab[T]) New() *T { return &s.Take(1)[0] }

// Append is the built-in append. It copies nothing where list is what the slab handed out last.
func (s *Slab[T]) Append(list []T, value T) []T {
	end := len(s.chunk)
	if len(list) > 0 && 0 < end && end < cap(s.chunk) && &list[len(list)-1] == &s.chunk[end-1] {
		s.chunk = append(s.chunk, value)
		return s.chunk[end-len(list) : end+1 : end+1]
	}
	if len(list) >= lastChunk/2 {
		s.Reserve(2 * len(list))
	}
	grown := s.Take(len(list) + 1)
	grown[copy(grown, list)] = value
	return grown
}

// Reset takes back all that was handed out, and keeps the last chunk for further use.
func (s *Slab[T]) Reset() {
	clear(s.chunk)
	s.chunk = s.chunk[:0]
}
