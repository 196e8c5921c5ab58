package join

import (
	"math"
	"math/bits"

	"github.com/dagc/dagc/plan/column"
)

// denseSet numbers integers from a narrow range by their rank, without hashing. It has a bit for each integer in the
// range, so it is small enough to stay in the processor's cache where a hash table would not.
type denseSet struct {
	least int64
	words []rankedWord
	count int
}

type rankedWord struct {
	bits uint64
	// before counts the bits that are set in all earlier words.
	before int32
}

// maxSpread is how many integers of the range there may be for each value. At that the set takes what a hash table would.
const maxSpread = 128

// rangeOf returns the least and the greatest of some integers. If all are null, the first is the greater.
func rangeOf(v *column.Vector) (least, greatest int64) {
	least, greatest = math.MaxInt64, math.MinInt64
	for row, n := range v.Ints {
		if !v.IsNull(row) {
			least, greatest = min(least, n), max(greatest, n)
		}
	}
	return least, greatest
}

// newDenseSet returns the set of a vector's values but for its nulls, or nil if they lie too far apart.
func newDenseSet(v *column.Vector) *denseSet {
	least, greatest := rangeOf(v)
	const alwaysDense = 1 << 18
	span := uint64(greatest - least)
	if least > greatest || span > uint64(max(maxSpread*len(v.Ints), alwaysDense)) {
		return nil
	}
	s := &denseSet{least: least, words: make([]rankedWord, span/64+2)}
	for row, n := range v.Ints {
		if !v.IsNull(row) {
			s.words[uint64(n-least)/64].bits |= 1 << (uint64(n-least) % 64)
		}
	}
	for i := range s.words {
		s.words[i].before = int32(s.count)
		s.count += bits.OnesCount64(s.words[i].bits)
	}
	return s
}

func (s *denseSet) Len() int { return s.count }

func (s *denseSet) Memory() int64 { return int64(16 * len(s.words)) }

// Find returns the rank of each row's key, or -1.
func (s *denseSet) Find(keys *column.Batch) []int32 {
	v, words, least := &keys.Columns[0], s.words, s.least
	ids := make([]int32, len(v.Ints))
	for row, n := range v.Ints {
		// The last word is empty, and stands for all that is out of range. No branch depends on the key.
		offset := uint64(n - least)
		word := words[min(offset/64, uint64(len(words)-1))]
		upTo := word.bits << (^offset % 64)
		ids[row] = (word.before+int32(bits.OnesCount64(upTo)))&int32(int64(upTo)>>63) - 1
	}
	dropMarked(ids, v.Nulls)
	return ids
}

// dropMarked sets some ids to -1.
func dropMarked(ids []int32, marks []bool) {
	for row, marked := range marks {
		id := ids[row]
		if marked {
			id = -1
		}
		ids[row] = id
	}
}
