package engine

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/table"
)

// SinkPath is the file that a sink writes.
func SinkPath(p *physical.OptimizedPlan, sink *physical.Node) string {
	if filepath.IsAbs(sink.File.Path) {
		return sink.File.Path
	}
	return filepath.Join(p.Dir, sink.File.Path)
}

// Spares returns an error if writing a file would replace one that the plan reads or writes.
func Spares(p *physical.OptimizedPlan, path string) error {
	for _, n := range p.Nodes {
		if n.Kind == plan.Sink && resolved(SinkPath(p, n)) == resolved(path) {
			return fmt.Errorf("sink %q writes %s too", n.ID, path)
		}
	}
	return spareSources(p, path)
}

func spareSources(p *physical.OptimizedPlan, path string) error {
	target, _ := os.Stat(path)
	for _, n := range p.Nodes {
		if n.Kind != plan.Source || target == nil {
			continue
		}
		files, _ := table.Paths(p.Dir, n.File) // A source without files has none to lose.
		for _, file := range files {
			if read, err := os.Stat(file); err == nil && os.SameFile(read, target) {
				return fmt.Errorf("it would overwrite %s, which source %q reads; give it another path", path, n.ID)
			}
		}
	}
	return nil
}

// resolved names a file in one way, whatever links lead to it.
func resolved(path string) string {
	path, _ = filepath.Abs(path)
	if target, err := filepath.EvalSymlinks(path); err == nil {
		return target
	}
	if dir, err := filepath.EvalSymlinks(filepath.Dir(path)); err == nil {
		return filepath.Join(dir, filepath.Base(path))
	}
	return path
}
