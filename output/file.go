package output

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sync/errgroup"
)

// destination takes the bytes of one output: a stream, or a staged file.
type destination interface {
	io.WriteCloser
	// abandon frees what a destination holds, whether or not it was closed.
	abandon()
}

// WriteFile gives write a file that appears only if write succeeds, or the stream that the path leads to.
// The file's folder must exist.
func WriteFile(ctx context.Context, path string, write func(io.Writer) error) error {
	t := Begin()
	defer t.Discard()
	var out destination
	through, err := openStream(ctx, path, os.Stdout)
	if through != nil {
		out = through
	} else {
		out, err = t.stageFile(path)
	}
	if err != nil {
		return cannotWrite(path, err)
	}
	defer out.abandon()
	if err := write(out); err != nil {
		return cannotWrite(path, err)
	}
	if err := out.Close(); err != nil {
		return cannotWrite(path, err)
	}
	return t.Commit()
}

// stagedFile is open only from its first write until Close, so that a job may have very many.
type stagedFile struct {
	path string
	file *os.File
	// A large file goes to disk in the background as it grows, so that Close has little to wait for.
	unsynced int
	syncing  errgroup.Group
}

// syncBytes is how much is written before that starts again.
const syncBytes = 8 << 20

// stageFile makes an empty file that will replace a path, or what the path links to.
func (t *Transaction) stageFile(path string) (*stagedFile, error) {
	permissions := fs.FileMode(0o666)
	old, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
	case err != nil:
		return nil, err
	case old.IsDir():
		return nil, errors.New("it is a folder")
	default:
		permissions = 0o600 // the old file may be private; Commit gives the new one its permissions
	}
	target := Resolve(path)
	staged := t.Stage(filepath.Dir(target))
	file, err := t.create(staged, permissions)
	if err != nil {
		return nil, err
	}
	t.Replace(target, staged)
	return &stagedFile{path: staged}, file.Close()
}

func (f *stagedFile) Write(data []byte) (n int, err error) {
	if f.file == nil {
		if f.file, err = os.OpenFile(f.path, os.O_WRONLY, 0); err != nil {
			return 0, err
		}
		f.syncing.SetLimit(1)
	}
	if f.unsynced >= syncBytes && f.syncing.TryGo(f.file.Sync) {
		f.unsynced = 0
	}
	f.unsynced += len(data)
	return f.file.Write(data)
}

// Close puts the content on disk, so that nothing is left to run out of space when the transaction commits.
func (f *stagedFile) Close() error {
	if f.file == nil {
		return nil
	}
	if err := cmp.Or(f.syncing.Wait(), f.file.Sync()); err != nil {
		return err
	}
	return f.file.Close()
}

func (f *stagedFile) abandon() { _ = f.file.Close() }
