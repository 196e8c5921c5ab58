package parquet

import (
	"encoding/binary"
	"slices"
)

// presence says which rows of a page have a value. A page stores none for a null, so a row's value is found by counting
// the rows with one before it. The loops here have no branch on that, since nulls come at random.
type presence struct {
	// levels has a 1 for each row with a value, and zeros up to a multiple of eight.
	levels []byte
	// before counts the values before each eight rows.
	before []int32
}

// sumBytes adds up the bytes of a word, whose sum is small.
func sumBytes(word uint64) int32 { return int32(word * 0x0101010101010101 >> 56) }

func (p *presence) reset(levels []byte) {
	p.levels = append(append(p.levels[:0], levels...), make([]byte, -len(levels)&7)...)
	p.before = slices.Grow(p.before[:0], len(p.levels)/8)[:len(p.levels)/8]
	count := int32(0)
	for i := range p.before {
		p.before[i] = count
		count += sumBytes(binary.LittleEndian.Uint64(p.levels[8*i:]))
	}
}

// upTo counts the values up to a row and including it.
func (p *presence) upTo(row int) int32 {
	return p.before[row>>3] + sumBytes(binary.LittleEndian.Uint64(p.levels[row&^7:])<<(56-8*(row&7)))
}

// locate replaces each row by the position of its value, or by -1.
func (p *presence) locate(rows []int32) {
	for i, row := range rows {
		rows[i] = (p.upTo(int(row)) - 1) | (int32(p.levels[row]) - 1)
	}
}

// locateFrom is locate for the neighbouring rows from one on.
func (p *presence) locateFrom(first int, positions []int32) {
	next := p.upTo(first) - int32(p.levels[first])
	for i, level := range p.levels[first:][:len(positions)] {
		positions[i] = next | (int32(level) - 1)
		next += int32(level)
	}
}

// spread is locateFrom, but gives the index that stands at each position.
func (p *presence) spread(first int, picks, indexes []int32) {
	levels := p.levels[first:][:len(picks)]
	for len(levels) > 0 && levels[len(levels)-1] == 0 { // no index may follow the last nulls
		levels = levels[:len(levels)-1]
		picks[len(levels)] = -1
	}
	next := int(p.upTo(first)) - int(p.levels[first])
	picks = picks[:len(levels)]
	for i, level := range levels {
		picks[i] = indexes[next] | (int32(level) - 1)
		next += int(level)
	}
}
