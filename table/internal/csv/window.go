package csv

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"sync"
)

// blockSize is how much is read at a time: little enough to stay in a core's cache while it is parsed.
const blockSize = 256 << 10

var blocks = sync.Pool{New: func() any { return new([blockSize + wordBlock]byte) }}

// window slides over a stretch of a file, and shows whole lines of it.
type window struct {
	file *File
	in   *os.File
	// lines ends with a newline, unless it is empty. The unread ones start at pos.
	lines []byte
	pos   int
	// buffer holds the lines, and then the start of the next one. It begins at offset in the file.
	buffer      []byte
	offset, end int64
	pooled      *[blockSize + wordBlock]byte
}

func (f *File) window(from, to int64) (*window, error) {
	in, err := os.Open(f.path)
	if err != nil {
		return nil, err
	}
	block := blocks.Get().(*[blockSize + wordBlock]byte)
	return &window{file: f, in: in, buffer: block[:0], offset: from, end: to, pooled: block}, nil
}

func (w *window) close() {
	w.in.Close()
	blocks.Put(w.pooled)
}

// drained reports whether the buffer reaches to the end of the stretch.
func (w *window) drained() bool { return w.offset+int64(len(w.buffer)) >= w.end }

// at is the file offset of the first unread line.
func (w *window) at() int64 { return min(w.offset+int64(w.pos), w.end) }

// slide drops the lines that were read, and reads on. Where none was read, it makes room for a longer row.
func (w *window) slide() error {
	room := cap(w.buffer) - wordBlock
	if len(w.buffer)-w.pos < room {
		return w.peek(room)
	}
	if room >= maxRow {
		return w.file.errorAt(w.at(), "this row is longer than the limit of 64 MiB")
	}
	return w.peek(2 * room)
}

// peek drops the lines that were read, and reads until the buffer holds size bytes.
func (w *window) peek(size int) error {
	if w.drained() {
		return nil
	}
	rest := w.buffer[w.pos:]
	if size+wordBlock > cap(w.buffer) {
		w.buffer = make([]byte, 0, size+wordBlock)
	}
	w.offset += int64(w.pos)
	w.buffer, w.pos = append(w.buffer[:0], rest...)[:min(int64(size), w.end-w.offset)], 0
	if _, err := w.in.ReadAt(w.buffer[len(rest):], w.offset+int64(len(rest))); errors.Is(err, io.EOF) {
		return fmt.Errorf("%s shrank while it was being read", w.file.path)
	} else if err != nil {
		return err
	}
	if w.drained() && w.buffer[len(w.buffer)-1] != w.file.newline {
		w.buffer = append(w.buffer, w.file.newline)
	}
	w.lines = w.buffer[:bytes.LastIndexByte(w.buffer, w.file.newline)+1]
	return nil
}

// line reads the next line, whatever its quotes, or returns io.EOF.
func (w *window) line() ([]byte, error) {
	for w.pos == len(w.lines) {
		if w.drained() {
			return nil, io.EOF
		}
		if err := w.slide(); err != nil {
			return nil, err
		}
	}
	start := w.pos
	w.pos += bytes.IndexByte(w.lines[start:], w.file.newline) + 1
	return w.lines[start:w.pos], nil
}

// texts reads the next row that is not blank, or returns io.EOF.
func (w *window) texts() ([]string, error) {
	for {
		line, err := w.line()
		if err != nil {
			return nil, err
		}
		if w.file.blank(line) {
			continue
		}
		w.pos -= len(line)
		cells, next, err := w.file.row(w.lines, w.pos, nil)
		if errors.Is(err, errOpenQuote) && !w.drained() {
			if err := w.slide(); err != nil {
				return nil, err
			}
			continue
		} else if err != nil {
			return nil, w.cellError(cells[len(cells)-1].span, len(cells)-1, err)
		}
		w.pos = next
		texts := make([]string, len(cells))
		for i, c := range cells {
			texts[i] = string(w.text(c.unescape(w.lines)))
		}
		return texts, nil
	}
}

func (w *window) text(s span) []byte { return w.lines[s.start:s.end] }

// cellError places an error at a cell, which is in the file's column with the given index.
func (w *window) cellError(s span, index int, err error) error {
	name := ""
	if index < len(w.file.header) {
		name = fmt.Sprintf(" (%q)", w.file.header[index])
	}
	return w.file.errorAt(w.offset+int64(s.start), "column %d%s: %w", index+1, name, err)
}
