package column

import "sync/atomic"

// Counting returns the rows 0, 1, 2 and so on. The result is shared, and must not be changed.
var Counting = Series(func(i int) int32 { return int32(i) })

// Series returns a function that gives the first terms of a series, from one slice that all callers share.
func Series[T int32 | float32](term func(i int) T) func(n int) []T {
	var longest atomic.Pointer[[]T]
	return func(n int) []T {
		if series := longest.Load(); series != nil && len(*series) >= n {
			return (*series)[:n:n]
		}
		series := make([]T, n)
		for i := range series {
			series[i] = term(i)
		}
		longest.Store(&series)
		return series
	}
}
