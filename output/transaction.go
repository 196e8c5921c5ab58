package output

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"sync"
)

// Transaction replaces some files and folders together, or none of them.
//
// Each is written under a temporary name on the file system of its target. Commit then exchanges each with its
// target, so what is replaced stays whole under the temporary name, and a failure is undone by exchanging back.
// Its methods may be called at the same time.
type Transaction struct {
	mutex sync.Mutex
	ended bool
	// temporary holds what is removed at the end, with all that is in it.
	temporary []string
	// newFolders are removed unless the transaction commits. Each stands after its parent.
	newFolders []string
	moves      []move
}

type move struct {
	staged, target string
	// exchanged reports that the target existed, and now has the staged name.
	exchanged bool
}

var errEnded = errors.New("the outputs were discarded")

// unfinished holds the transactions of this process that have not ended.
var unfinished struct {
	sync.Mutex
	all []*Transaction
}

// Begin starts a transaction. Defer its Discard.
func Begin() *Transaction {
	t := &Transaction{}
	unfinished.Lock()
	defer unfinished.Unlock()
	unfinished.all = append(unfinished.all, t)
	return t
}

// Exit discards every transaction of the process, and ends the process. A commit that has begun is finished first.
func Exit(code int) {
	unfinished.Lock() // for good, so that no other can begin
	for _, t := range unfinished.all {
		t.end()
	}
	os.Exit(code)
}

// change makes a change to the file system, unless the transaction has ended and so would not clean up after it.
func (t *Transaction) change(do func() error) error {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if t.ended {
		return errEnded
	}
	return do()
}

// Stage returns an unused, hidden path in a folder. Whatever has that path when the transaction ends is removed.
func (t *Transaction) Stage(folder string) string {
	path := temporaryIn(folder)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.temporary = append(t.temporary, path)
	return path
}

func temporaryIn(folder string) string {
	return filepath.Join(folder, fmt.Sprintf(".dagc-%016x.tmp", rand.Uint64()))
}

// MakeFolder makes a folder and its parents, where they are missing. They stay only if the transaction commits.
func (t *Transaction) MakeFolder(path string) error {
	return t.change(func() error {
		first := len(t.newFolders)
		for dir := path; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
			if _, err := os.Lstat(dir); !errors.Is(err, fs.ErrNotExist) {
				break
			}
			t.newFolders = slices.Insert(t.newFolders, first, dir)
		}
		return os.MkdirAll(path, 0o777)
	})
}

// create makes a file at a staged path, or within one.
func (t *Transaction) create(path string, permissions fs.FileMode) (file *os.File, err error) {
	err = t.change(func() (err error) {
		file, err = os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, permissions)
		return err
	})
	return file, err
}

// Replace has Commit put a staged file or folder in the place of a target, whose path has no links in it.
func (t *Transaction) Replace(target, staged string) {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.moves = append(t.moves, move{staged: staged, target: target})
}

// Commit replaces every target. After an error each is as it was, unless the error says where it lies.
func (t *Transaction) Commit() error {
	defer t.Discard()
	return t.change(func() error {
		for i := range t.moves {
			if err := t.moves[i].do(); err != nil {
				return errors.Join(cannotWrite(t.moves[i].target, err), t.undo(t.moves[:i]))
			}
		}
		t.newFolders = nil
		return nil
	})
}

func (t *Transaction) undo(done []move) error {
	var errs []error
	for _, m := range slices.Backward(done) {
		if !m.exchanged {
			errs = append(errs, os.Rename(m.target, m.staged))
		} else if err := exchange(m.staged, m.target); err != nil {
			errs = append(errs, fmt.Errorf("the earlier %s is kept as %s: %w", m.target, m.staged, err))
			t.temporary = slices.DeleteFunc(t.temporary, func(path string) bool { return within(m.staged, path) })
		}
	}
	return errors.Join(errs...)
}

// do moves the staged file or folder into place, with the permissions of the one that it replaces.
func (m *move) do() error {
	staged, err := os.Lstat(m.staged)
	if err != nil {
		return err
	}
	old, err := os.Lstat(m.target)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return os.Rename(m.staged, m.target)
	case err != nil:
		return err
	case old.Mode().Type() != staged.Mode().Type():
		return fmt.Errorf("it is %s, and would become %s; move it away", kindOf(old), kindOf(staged))
	}
	_ = os.Chmod(m.staged, old.Mode()&(fs.ModePerm|folderFlags(old))) // not every file system has permissions
	m.exchanged = true
	return exchange(m.staged, m.target)
}

// folderFlags are the bits by which a shared folder treats the files in it.
func folderFlags(info fs.FileInfo) fs.FileMode {
	if info.IsDir() {
		return fs.ModeSetgid | fs.ModeSticky
	}
	return 0
}

func kindOf(info fs.FileInfo) string {
	switch {
	case info.IsDir():
		return "a folder"
	case info.Mode().IsRegular():
		return "a file"
	case info.Mode()&fs.ModeSymlink != 0:
		return "a link"
	default:
		return "a device or a pipe"
	}
}

// exchangeInSteps swaps two names where the system cannot do so at once. A file is linked to a third name, and
// so is never missing. A folder is missing for a moment.
func exchangeInSteps(staged, target string) error {
	aside := temporaryIn(filepath.Dir(staged))
	linked := os.Link(target, aside) == nil
	if !linked {
		if err := os.Rename(target, aside); err != nil {
			return err
		}
	}
	err := os.Rename(staged, target)
	switch {
	case err == nil:
		return os.Rename(aside, staged)
	case linked:
		return errors.Join(err, os.Remove(aside))
	default:
		return errors.Join(err, os.Rename(aside, target))
	}
}

// Discard removes all that was not committed.
func (t *Transaction) Discard() {
	t.end()
	unfinished.Lock()
	defer unfinished.Unlock()
	unfinished.all = slices.DeleteFunc(unfinished.all, func(other *Transaction) bool { return other == t })
}

func (t *Transaction) end() {
	_ = t.change(func() error {
		t.ended = true
		for _, path := range t.temporary {
			_ = os.RemoveAll(path)
		}
		for _, folder := range slices.Backward(t.newFolders) {
			_ = os.Remove(folder) // only if it is empty: another job may use it by now
		}
		return nil
	})
}

// within reports whether a path is a folder, or lies in it at any depth. Both are resolved.
func within(path, folder string) bool {
	relative, err := filepath.Rel(folder, path)
	return err == nil && filepath.IsLocal(relative)
}
