// Package atomicfile writes files that appear whole or not at all.
package atomicfile

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
)

// File is written under a temporary name beside its target, until Commit.
type File struct {
	*os.File
	// target is "" for a device or a pipe, which cannot be replaced and is written in place.
	target string
	closed bool
}

// Create starts a file that will replace path, or what path links to, and keep its permissions.
// The folder must exist. Defer Discard, which does nothing after a Commit.
func Create(path string) (*File, error) {
	old, err := os.Stat(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if old != nil && !old.Mode().IsRegular() {
		device, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return nil, err
		}
		return &File{File: device}, nil
	}
	target, permissions := path, fs.FileMode(0o666)
	if old != nil {
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
		permissions = old.Mode().Perm()
	}
	name := filepath.Join(filepath.Dir(target), fmt.Sprintf(".dagc-%016x.tmp", rand.Uint64()))
	temporary, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, permissions)
	if err != nil {
		return nil, &fs.PathError{Op: "create", Path: path, Err: errors.Unwrap(err)}
	}
	if old != nil {
		_ = temporary.Chmod(permissions) // undoes the umask, where the file system has permissions at all
	}
	return &File{File: temporary, target: target}, nil
}

// Close puts the content on disk, still under the temporary name. To replace several files together,
// close them all before the first Commit.
func (f *File) Close() error {
	if f.closed {
		return nil
	}
	if f.target != "" {
		if err := f.Sync(); err != nil {
			return err
		}
	}
	err := f.File.Close()
	f.closed = err == nil
	return err
}

// Commit closes the file and moves it into place.
func (f *File) Commit() error {
	if err := f.Close(); err != nil || f.target == "" {
		return err
	}
	return os.Rename(f.Name(), f.target)
}

// Discard removes the file, unless it was committed.
func (f *File) Discard() {
	_ = f.File.Close()
	if f.target != "" {
		_ = os.Remove(f.Name())
	}
}
