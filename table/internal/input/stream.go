package input

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/dagc/dagc/plan"
)

// maxZstdWindow bounds the memory that a file can ask of its decoder, at the zstd command's own limit.
const maxZstdWindow = 128 << 20

// zstdDecoders are kept because each holds megabytes, and a folder may have thousands of small files.
var zstdDecoders = sync.Pool{New: func() any {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxZstdWindow), zstd.WithDecoderLowmem(false))
	return decoder
}}

// stream reads a Text from an offset to its end.
type stream struct {
	path     string
	file     *Reader
	stored   *io.SectionReader
	buffered *bufio.Reader
	decoded  io.Reader
	zstd     *zstd.Decoder
	ahead    *readAhead
}

func (t *Text) stream(from int64) (*stream, error) {
	file, err := t.Open()
	if err != nil {
		return nil, err
	}
	s := &stream{path: t.Path, file: file, stored: io.NewSectionReader(file, 0, t.Size())}
	if err := s.start(t, from); err != nil {
		s.close()
		return nil, s.explain(err)
	}
	return s, nil
}

func (s *stream) start(t *Text, from int64) (err error) {
	switch t.compression {
	case plan.Gzip:
		s.buffered = bufio.NewReaderSize(s.stored, 2*headSize)
		s.decoded, err = gzip.NewReader(s.buffered)
	case plan.Zstd:
		s.zstd = zstdDecoders.Get().(*zstd.Decoder)
		s.decoded, err = s.zstd, s.zstd.Reset(s.stored)
	default:
		s.decoded = s.stored
	}
	switch {
	case err != nil:
		return err
	case t.Seekable():
		_, err = s.stored.Seek(from, io.SeekStart)
		return err
	case t.encoding != nil:
		s.decoded = t.encoding.NewDecoder().Reader(s.decoded)
	}
	if _, err = io.CopyN(io.Discard, s.decoded, from); errors.Is(err, io.EOF) {
		return nil
	}
	return err
}

func (s *stream) Read(into []byte) (int, error) {
	n, err := s.decoded.Read(into)
	return n, s.explain(err)
}

// consumed is how many of the stored bytes have been decoded.
func (s *stream) consumed() int64 {
	at, _ := s.stored.Seek(0, io.SeekCurrent)
	if s.buffered != nil {
		at -= int64(s.buffered.Buffered())
	}
	return at
}

// explain names the file in a decoder's error.
func (s *stream) explain(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF), errors.Is(err, ErrChanged):
		return err
	case errors.Is(err, io.ErrUnexpectedEOF):
		return fmt.Errorf("%s is cut short: it ends in the middle of its compressed data", s.path)
	case errors.Is(err, gzip.ErrHeader), errors.Is(err, zstd.ErrMagicMismatch):
		return fmt.Errorf("%s is not compressed as its name says: %w", s.path, err)
	default:
		return fmt.Errorf("%s cannot be read: %w", s.path, err)
	}
}

func (s *stream) close() {
	if s.ahead != nil {
		s.ahead.stop()
	}
	if s.zstd != nil {
		_ = s.zstd.Reset(nil) // that only lets go of the file
		zstdDecoders.Put(s.zstd)
	}
	s.file.Close()
}

// fill reads until the buffer is full. Unlike io.ReadFull it keeps the end of the text apart from a decoder's
// io.ErrUnexpectedEOF.
func fill(from io.Reader, buffer []byte) (n int, err error) {
	for n < len(buffer) && err == nil {
		var more int
		more, err = from.Read(buffer[n:])
		n += more
	}
	return n, err
}

// readAhead decodes on a goroutine of its own, so that one core decompresses while another parses.
type readAhead struct {
	filled chan []byte
	// err is why filled was closed.
	err     error
	stopped chan struct{}
	unread  []byte
}

func newReadAhead(from io.Reader) *readAhead {
	const queued = 2
	r := &readAhead{filled: make(chan []byte, queued), stopped: make(chan struct{})}
	go func() {
		defer close(r.filled)
		// Besides those in the queue, one block is being filled and one is being read.
		var ring [queued + 2][]byte
		for i := 0; r.err == nil; i = (i + 1) % len(ring) {
			if ring[i] == nil {
				ring[i] = make([]byte, blockSize)
			}
			var n int
			n, r.err = fill(from, ring[i])
			select {
			case r.filled <- ring[i][:n]:
			case <-r.stopped:
				return
			}
		}
	}()
	return r
}

func (r *readAhead) Read(into []byte) (int, error) {
	if len(r.unread) == 0 {
		var more bool
		if r.unread, more = <-r.filled; !more {
			return 0, r.err
		}
	}
	n := copy(into, r.unread)
	r.unread = r.unread[n:]
	return n, nil
}

// stop returns once the goroutine no longer reads.
func (r *readAhead) stop() {
	close(r.stopped)
	for range r.filled { //nolint:revive // it waits for the close
	}
}
