package engine

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/dagc/dagc/internal/atomicfile"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/table"
)

// sink is a file that is being written. Its first task writes the file itself, and each other a part that is
// added at the end, so the order of a sort is kept and no task waits for another.
type sink struct {
	*node
	path   string
	file   *atomicfile.File
	writer table.Writer
	// partsIn is the folder of parts, which holds nil for a task without rows.
	partsIn string
	parts   []*os.File
}

func (t *task) write() {
	s := t.sink
	var part table.Writer
	for batch := range t.input(0) {
		writer := s.writer
		if t.index > 0 {
			if part == nil {
				file, err := os.CreateTemp(s.partsIn, ".dagc-*.tmp")
				t.check(s.failed(err))
				s.parts[t.index], part = file, table.NewPartWriter(file, t.File.Format, t.Fields)
				_ = os.Remove(file.Name()) // Where an open file can go, not even a killed process leaves it behind.
			}
			writer = part
		}
		t.check(s.failed(writer.Write(batch)))
		t.emit(batch)
	}
	if part != nil {
		t.check(s.failed(part.Close()))
	}
}

// failed names the sink's own path in an error, and not a temporary one.
func (s *sink) failed(err error) error {
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", s.path, err)
	}
	return nil
}

// complete puts all rows on disk, still under a temporary name.
func (s *sink) complete() error {
	for _, part := range s.parts {
		if part == nil {
			continue
		}
		size, err := part.Seek(0, io.SeekEnd)
		if err != nil {
			return err
		}
		if err := s.writer.Append(io.NewSectionReader(part, 0, size)); err != nil {
			return err
		}
		_ = part.Truncate(0) // only to free the space early
	}
	if err := s.writer.Close(); err != nil {
		return err
	}
	return s.file.Close()
}

// outputs is all that a job puts on disk.
type outputs struct {
	sinks []*sink
	// folders holds those that the job made, each after its parent.
	folders []string
}

func (o *outputs) create(j *job) error {
	var sinks []*sink
	for i := range j.nodes {
		if n := &j.nodes[i]; n.Kind == plan.Sink {
			n.sink = &sink{node: n, path: SinkPath(j.plan, n.Node), parts: make([]*os.File, n.Parallelism)}
			if err := spareSources(j.plan, n.sink.path); err != nil {
				return blame(n.Node, err)
			}
			sinks = append(sinks, n.sink)
		}
	}
	writes := map[string]*sink{}
	for _, s := range sinks {
		if err := s.failed(o.open(s)); err != nil {
			return blame(s.Node, err)
		}
		if other := writes[resolved(s.path)]; other != nil && s.partsIn != "" {
			return blame(s.Node, fmt.Errorf("sink %q writes %s too", other.ID, s.path))
		}
		writes[resolved(s.path)] = s
	}
	return nil
}

func (o *outputs) open(s *sink) (err error) {
	var missing []string
	for dir := filepath.Dir(s.path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
			missing = slices.Insert(missing, 0, dir)
		}
	}
	o.folders = append(o.folders, missing...)
	if err := os.MkdirAll(filepath.Dir(s.path), 0o777); err != nil {
		return err
	}
	if s.file, err = atomicfile.Create(s.path); err != nil {
		return err
	}
	o.sinks = append(o.sinks, s)
	if s.file.Name() != s.path { // A device has no folder to write in, so its parts go to the system's.
		s.partsIn = filepath.Dir(s.file.Name())
	}
	s.writer = table.NewWriter(s.file, s.File.Format, s.Fields)
	return nil
}

// commit does all that may run out of space before it replaces the first file.
func (o *outputs) commit(ctx context.Context) error {
	for _, s := range o.sinks {
		if err := s.failed(s.complete()); err != nil {
			return blame(s.Node, err)
		}
		if err := context.Cause(ctx); err != nil {
			return err
		}
	}
	for _, s := range o.sinks {
		if err := s.failed(s.file.Commit()); err != nil {
			return blame(s.Node, err)
		}
	}
	o.folders = nil
	return nil
}

// discard removes all that was not committed.
func (o *outputs) discard() {
	for _, s := range o.sinks {
		s.file.Discard()
		for _, part := range s.parts {
			if part != nil {
				_ = part.Close()
				_ = os.Remove(part.Name())
			}
		}
	}
	for _, folder := range slices.Backward(o.folders) {
		_ = os.Remove(folder)
	}
}
