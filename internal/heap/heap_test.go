package heap

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPopIsAStableSort(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	var h Min[int, int]
	var want [][2]int
	for value := range 5000 {
		key := random.IntN(20)
		h.Push(key, value)
		want = append(want, [2]int{key, value})
		for h.Len() > 0 && random.IntN(100) < 49 {
			slices.SortStableFunc(want, func(a, b [2]int) int { return a[0] - b[0] })
			if key, value := h.Pop(); [2]int{key, value} != want[0] {
				t.Fatalf("got %d, %d, want %v", key, value, want[0])
			}
			want = want[1:]
		}
	}
}
