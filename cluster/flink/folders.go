package flink

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/table"
)

// markerName is the file by which a folder is known as a sink's own. Flink's readers skip it.
const markerName = ".dagc-sink"

// leftoverPrefix starts the name of an empty folder that Flink leaves beside its part files.
const leftoverPrefix = ".staging_"

// folder is where a sink's part files go.
type folder struct {
	path string
	// staging is what a job writes. It takes the place of path once the whole job has succeeded.
	staging string
	marker  string
}

// sinkFolders returns each sink's folder, where it is safe to replace. Part files without a marker are a sink's
// own to a script, which leaves none, but not where strict.
func sinkFolders(p *physical.OptimizedPlan, strict bool) (map[*physical.Node]folder, error) {
	folders := map[*physical.Node]folder{}
	for _, n := range p.Nodes {
		if n.Kind != plan.Sink {
			continue
		}
		path, err := resolve(p.Dir, n.File.Path)
		if err != nil {
			return nil, err
		}
		if linked, err := filepath.EvalSymlinks(path); err == nil {
			path = linked
		}
		f := folder{
			path: path, marker: fmt.Sprintf("sink %q of %q\n", n.ID, p.Name),
			staging: filepath.Join(filepath.Dir(path), fmt.Sprintf(".dagc-%016x.tmp", rand.Uint64())),
		}
		if err := f.replaceable(strict); err != nil {
			return nil, refusal(n, "%w", err)
		}
		folders[n] = f
	}
	return folders, apart(p, folders)
}

func (f folder) replaceable(strict bool) error {
	if isURI(f.path) {
		return fmt.Errorf("Flink would empty %s, and what it holds cannot be checked from here; use a mounted path", f.path) //nolint:staticcheck // a name
	}
	entries, err := os.ReadDir(f.path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if info, _ := os.Stat(f.path); info != nil && !info.IsDir() {
		return fmt.Errorf("%s is a file, and Flink writes a folder there; move it away", f.path)
	} else if err != nil {
		return err
	}
	marker, err := os.ReadFile(filepath.Join(f.path, markerName))
	marked := err == nil
	if marked && string(marker) != f.marker {
		return fmt.Errorf("%s holds the output of %.200s; move it away or choose another path", f.path, bytes.TrimSpace(marker))
	}
	for _, entry := range entries {
		part, _ := filepath.Match("part-*-task-*-file-*", entry.Name())
		flinks := (part && !entry.IsDir()) || strings.HasPrefix(entry.Name(), leftoverPrefix)
		if (strict && !marked) || (!flinks && entry.Name() != markerName) {
			return fmt.Errorf("%s holds %s, which is not this sink's output; move it away or choose another path", f.path, entry.Name())
		}
	}
	return nil
}

// apart checks that no sink's folder holds another's, or a source's file.
func apart(p *physical.OptimizedPlan, folders map[*physical.Node]folder) error {
	owners := map[string]*physical.Node{}
	for _, n := range p.Nodes {
		if f, isSink := folders[n]; isSink && owners[f.path] == nil {
			owners[f.path] = n
		}
	}
	for _, n := range p.Nodes {
		if f, isSink := folders[n]; isSink {
			for dir, inner := f.path, ""; dir != inner; dir, inner = filepath.Dir(dir), dir {
				if other := owners[dir]; other != nil && other != n {
					return refusal(n, "its folder overlaps that of sink %q", other.ID)
				}
			}
		} else if n.Kind == plan.Source {
			paths, _ := table.Paths(p.Dir, n.File) // the source reports its own faults
			for _, path := range paths {
				target, _ := filepath.Abs(path)
				target, _ = filepath.EvalSymlinks(target)
				if sink := owners[filepath.Dir(target)]; sink != nil {
					return refusal(sink, "it would replace %s, which source %q reads", path, n.ID)
				}
			}
		}
	}
	return nil
}

// prepare marks the staged files as the sink's own, and checks again that the old ones may go.
func (f folder) prepare() error {
	if err := os.MkdirAll(f.staging, 0o777); err != nil { // Flink makes none for no rows
		return err
	}
	entries, _ := os.ReadDir(f.staging)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), leftoverPrefix) {
			_ = os.RemoveAll(filepath.Join(f.staging, entry.Name())) // it does no harm where it stays
		}
	}
	return errors.Join(os.WriteFile(filepath.Join(f.staging, markerName), []byte(f.marker), 0o666), f.replaceable(true))
}

// commit puts the staged files in place.
func (f folder) commit() error {
	old := f.staging + ".old"
	if err := os.Rename(f.path, old); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := os.Rename(f.staging, f.path); err != nil {
		return errors.Join(err, os.Rename(old, f.path))
	}
	return os.RemoveAll(old)
}
