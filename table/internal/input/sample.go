package input

import (
	"math"

	"github.com/dagc/dagc/plan/column"
)

// StretchSize is the length of one stretch of a sample, unless rows are longer.
const StretchSize = 16 << 10

// Sample is some rows of a file.
type Sample struct {
	// Blocks each hold rows that are neighbours.
	Blocks []*column.Batch
	// Rows is how many the whole file is likely to have.
	Rows float64
}

// Sampler says how to sample the rows of a text.
type Sampler struct {
	// Start is the offset of the first row, and RowSize a guess at a row's length.
	Start, RowSize int64
	Parse          Parser
	// Align moves a window that begins anywhere to the start of a row, and reports whether it is sure of that.
	Align func(*Window) (sure bool)
}

// Sample reads a number of short stretches from the first row to the last, or the whole of a small file.
// Of a text that is not Seekable it reads as much, from the start.
func (t *Text) Sample(s Sampler, stretches int) (Sample, error) {
	count, length := int64(max(stretches, 2)), max(StretchSize, 4*s.RowSize)
	size := t.End - s.Start
	if !t.Seekable() || size <= count*length {
		return t.sampleStart(s, count*length, int(count))
	}
	sample, err := t.sampleStart(s, length, 1)
	if err != nil {
		return Sample{}, err
	}
	rows := float64(sample.Blocks[0].Rows)
	read := rows / max(sample.Rows, 1) * float64(size)
	for i := int64(1); i < count; i++ {
		block, bytes, err := t.sampleAt(s, s.Start+(size-length)*i/(count-1), length)
		if err != nil {
			return Sample{}, err
		}
		if block != nil {
			sample.Blocks = append(sample.Blocks, block)
			rows, read = rows+float64(block.Rows), read+float64(bytes)
		}
	}
	sample.Rows = rows * float64(size) / max(read, 1)
	return sample, nil
}

// sampleStart reads the first rows, at least one if there is any, and cuts them into blocks.
func (t *Text) sampleStart(s Sampler, length int64, blocks int) (Sample, error) {
	w, err := t.Window(s.Start, t.End)
	if err != nil {
		return Sample{}, err
	}
	defer w.Close()
	w.size = int(min(length, maxRow))
	batch := &column.Batch{}
	for batch.Rows == 0 && !w.drained {
		if err := w.Slide(); err != nil {
			return Sample{}, err
		}
		if batch, err = s.Parse(w, math.MaxInt); err != nil {
			return Sample{}, err
		}
	}
	sample := Sample{Blocks: []*column.Batch{batch}, Rows: float64(batch.Rows)}
	if w.drained {
		return sample, nil
	}
	end := float64(t.End)
	if !t.Seekable() { // the rest is taken to be compressed as the start is
		end = float64(w.offset+int64(len(w.buffer))) * float64(t.Size()) / float64(max(w.in.consumed(), 1))
	}
	sample.Rows *= (end - float64(s.Start)) / float64(w.At()-s.Start)
	sample.Blocks = nil
	for i := range blocks {
		sample.Blocks = append(sample.Blocks, batch.Slice(i*batch.Rows/blocks, (i+1)*batch.Rows/blocks))
	}
	return sample, nil
}

// sampleAt reads the whole rows of a stretch, and returns how many bytes they take. It returns no rows for a stretch
// that fails to parse but may have begun within one.
func (t *Text) sampleAt(s Sampler, from, length int64) (*column.Batch, int64, error) {
	w, err := t.Window(from, t.End)
	if err != nil {
		return nil, 0, err
	}
	defer w.Close()
	w.size = int(min(length, maxRow))
	if err := w.Slide(); err != nil || len(w.Lines) == 0 {
		return nil, 0, err
	}
	sure := s.Align(w)
	from = w.At()
	batch, err := s.Parse(w, math.MaxInt)
	if err != nil && !sure {
		return nil, 0, nil
	}
	return batch, w.At() - from, err
}
