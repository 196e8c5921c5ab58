package spill

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"math/bits"
	"os"
	"sync"

	"github.com/dagc/dagc/plan/column"
)

// file holds all that a run spills. It is made when it is first needed, for its owner's eyes alone, and without a name
// in its folder, so that the system removes it however the process ends.
type file struct {
	dir string

	mutex  sync.Mutex
	opened *os.File
	end    int64
	// vacant lists the offsets of freed slots, by their size.
	vacant  map[int64][]int64
	scratch sync.Pool // of *[]byte
}

// extent is where a batch lies in the file.
type extent struct{ offset, size int64 }

// slotSize rounds up by at most a quarter, to one of few sizes, so that freed slots find new use.
func slotSize(size int64) int64 {
	step := int64(1) << max(bits.Len64(uint64(size))-3, 6)
	return (size + step - 1) / step * step
}

func (f *file) write(batch *column.Batch) (extent, error) {
	scratch, _ := f.scratch.Get().(*[]byte)
	if scratch == nil {
		scratch = new([]byte)
	}
	defer f.scratch.Put(scratch)
	*scratch = encode((*scratch)[:0], batch)
	at, err := f.allocate(int64(len(*scratch)))
	if err == nil {
		_, err = f.opened.WriteAt(*scratch, at.offset)
	}
	return at, f.explain(err)
}

func (f *file) read(at extent) (*column.Batch, error) {
	data := make([]byte, at.size)
	if _, err := f.opened.ReadAt(data, at.offset); err != nil {
		return nil, f.explain(err)
	}
	return decode(data), nil
}

func (f *file) explain(err error) error {
	if err == nil {
		return nil
	}
	if named, ok := errors.AsType[*fs.PathError](err); ok {
		err = named.Err
	}
	return fmt.Errorf("the job does not fit in memory, and cannot spill to %s: %w; choose another --temp-dir, or raise --memory",
		cmp.Or(f.dir, os.TempDir()), err)
}

func (f *file) allocate(size int64) (at extent, err error) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if f.opened == nil {
		if f.opened, err = createNameless(cmp.Or(f.dir, os.TempDir())); err != nil {
			return at, err
		}
		f.vacant = map[int64][]int64{}
	}
	slot := slotSize(size)
	if offsets := f.vacant[slot]; len(offsets) > 0 {
		f.vacant[slot] = offsets[:len(offsets)-1]
		return extent{offsets[len(offsets)-1], size}, nil
	}
	f.end += slot
	return extent{f.end - slot, size}, nil
}

func (f *file) free(at extent) {
	if at.size == 0 {
		return
	}
	f.mutex.Lock()
	defer f.mutex.Unlock()
	f.vacant[slotSize(at.size)] = append(f.vacant[slotSize(at.size)], at.offset)
}

func (f *file) close() {
	if f.opened != nil {
		_ = f.opened.Close() // Nothing in it is wanted any longer.
	}
}
