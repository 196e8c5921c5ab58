package cell

import (
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestPlainDoublesAreRoundedCorrectly(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for range 100_000 {
		digits := strconv.FormatUint(random.Uint64N(1e14)>>random.IntN(46), 10)
		point := random.IntN(len(digits))
		text := "-" + digits[:point] + "." + digits[point:]
		want, _ := strconv.ParseFloat(text, 64)
		if got, ok := plainDouble([]byte(text + "12345678")[:len(text)], '.'); want != 0 && (!ok || got != want) { // -0 is left to strconv
			t.Fatalf("%s: got %v", text, got)
		}
	}
}
