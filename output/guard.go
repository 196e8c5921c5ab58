package output

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

// Guard knows what a job reads, and is the one place that decides whether an output may be written.
//
// No output may replace an input, or become one on the job's next run, and no two outputs may overlap. Paths are
// compared after their links are followed. A glob or a folder is expanded as it would be once the outputs exist.
type Guard struct {
	plan   *physical.OptimizedPlan
	inputs []input
}

// input is a file, a folder or a glob that must be left alone.
type input struct {
	// use says who needs it, as in: source "orders" reads.
	use       string
	dir, path string
	// source is nil for a path that names one file and no more.
	source *plan.File
}

// NewGuard guards the sources of a plan, which may be nil.
func NewGuard(p *physical.OptimizedPlan) *Guard {
	g := &Guard{plan: p}
	for _, n := range g.nodes(plan.Source) {
		g.AddSource(fmt.Sprintf("source %q", n.ID), p.Dir, n.File)
	}
	return g
}

func (g *Guard) nodes(kind plan.Kind) (nodes []*physical.Node) {
	if g.plan == nil {
		return nil
	}
	for _, n := range g.plan.Nodes {
		if n.Kind == kind {
			nodes = append(nodes, n)
		}
	}
	return nodes
}

// AddProgram guards what a program was loaded from, and also those of its sources that its plan does not need.
func (g *Guard) AddProgram(program *plan.Program) {
	for _, path := range program.StatsFiles {
		g.AddFile("the statistics", path)
	}
	for _, n := range program.Nodes {
		if n.Kind == plan.Source {
			g.AddSource(fmt.Sprintf("source %q", n.ID), program.Dir, n.File)
		}
	}
}

// AddFile guards a file that holds something, such as "the program". The path "-" is standard input.
func (g *Guard) AddFile(content, path string) {
	g.inputs = append(g.inputs, input{use: "holds " + content, path: path})
}

// AddSource guards all that a reader finds under a file's path, which is relative to dir.
func (g *Guard) AddSource(reader, dir string, file *plan.File) {
	g.inputs = append(g.inputs, input{use: reader + " reads", dir: dir, path: file.Path, source: file})
}

// Layout says what the path of a sink without partitions becomes.
type Layout uint8

// The embedded engine writes one file for a sink, and a cluster a folder of parts.
const (
	OneFile Layout = iota
	FolderOfParts
)

// CheckSinks refuses the plan's sinks if they overlap an input or each other.
func (g *Guard) CheckSinks(layout Layout) error {
	var targets []*target
	for _, n := range g.nodes(plan.Sink) {
		folder := layout == FolderOfParts || len(n.File.PartitionBy) > 0
		targets = append(targets, newTarget(fmt.Sprintf("sink %q", n.ID), PathOf(g.plan.Dir, n.File), folder))
	}
	return check(targets, g.inputs)
}

// CheckFile refuses a file that is written besides the sinks, such as a report, if it overlaps an input or a sink.
func (g *Guard) CheckFile(writer, path string) error {
	file, inputs := newTarget(writer, path, false), slices.Clip(g.inputs)
	for _, n := range g.nodes(plan.Sink) {
		if sink := PathOf(g.plan.Dir, n.File); !file.stream || !locate(sink).isStream() {
			inputs = append(inputs, input{use: fmt.Sprintf("sink %q writes", n.ID), path: sink})
		}
	}
	return check([]*target{file}, inputs)
}

// target is an output.
type target struct {
	writer, name string
	// path is resolved. For a descriptor it is that of the file behind it.
	path           string
	folder, stream bool
	// old is what has the path now, or nil.
	old fs.FileInfo
}

func newTarget(writer, name string, folder bool) *target {
	at := locate(asPath(name))
	old, _ := os.Stat(at.path)
	return &target{writer: writer, name: name, path: at.path, folder: folder, stream: at.isStream(), old: old}
}

// asPath gives a URI a place in the file system, where nothing real is, so that it is compared as paths are.
// Its scheme is left out, since one store has several, such as s3 and s3a.
func asPath(name string) string {
	scheme, rest, isURI := strings.Cut(name, "://")
	switch {
	case !isURI:
		return name
	case strings.EqualFold(scheme, "file"):
		return strings.TrimPrefix(rest, "localhost")
	default:
		return "/\x00remote/" + rest
	}
}

// future is the file system as it will be once some targets exist.
type future struct {
	targets map[string]*target
	// entries holds the names that each folder above a target will have, and below one of those targets.
	entries map[string][]string
	below   map[string]*target
	// existing finds a target's present file under any other name, such as a hard link, by its size.
	existing map[int64][]*target
}

func check(targets []*target, inputs []input) error {
	f := future{map[string]*target{}, map[string][]string{}, map[string]*target{}, map[int64][]*target{}}
	for _, t := range targets {
		if t.stream && (t.old == nil || !t.old.Mode().IsRegular()) {
			continue // a pipe or a device holds nothing to lose
		}
		if err := f.add(t); err != nil {
			return err
		}
	}
	if len(f.targets) == 0 {
		return nil
	}
	checked := map[[2]string]bool{}
	for _, in := range inputs {
		if key := [2]string{in.dir, in.path}; !checked[key] {
			checked[key] = in.source != nil
			if t := f.reachedBy(in); t != nil {
				return refusal(t, in)
			}
		}
	}
	return nil
}

func refusal(t *target, in input) error {
	switch {
	case t.folder:
		return fmt.Errorf("%s would replace files in %s, which overlaps %s, which %s; give it another path", t.writer, t.name, in.path, in.use)
	case t.old == nil && in.source != nil:
		return fmt.Errorf("%s would write %s, which %s on the next run; give it another path", t.writer, t.name, in.use)
	default:
		return fmt.Errorf("%s would overwrite %s, which %s; give it another path", t.writer, t.name, in.use)
	}
}

// add refuses a target that is another, lies in another or holds another.
func (f *future) add(t *target) error {
	other := f.below[t.path]
	if outer := f.holding(t.path); outer != nil {
		other = outer
	}
	switch {
	case other == nil:
	case other.path != t.path:
		return fmt.Errorf("%s writes %s and %s writes %s, but one lies within the other", other.writer, other.name, t.writer, t.name)
	case !other.stream || !t.stream: // a stream takes one after the other
		return fmt.Errorf("%s and %s both write %s", other.writer, t.writer, t.name)
	}
	f.targets[t.path] = t
	for path, dir := t.path, filepath.Dir(t.path); path != dir; path, dir = dir, filepath.Dir(dir) {
		f.entries[dir] = append(f.entries[dir], filepath.Base(path))
		if f.below[dir] != nil {
			break
		}
		f.below[dir] = t
	}
	if t.old != nil {
		f.existing[t.old.Size()] = append(f.existing[t.old.Size()], t)
	}
	return nil
}

// holding returns the target that is at a resolved path or above it, if any.
func (f *future) holding(path string) *target {
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if t := f.targets[path]; t != nil {
			return t
		}
	}
	return f.targets[path]
}

// at returns the target that would replace what has a resolved path, if any.
func (f *future) at(path string) *target {
	if t := f.holding(path); t != nil || len(f.existing) == 0 {
		return t
	}
	if info, err := os.Stat(path); err == nil {
		for _, t := range f.existing[info.Size()] {
			if os.SameFile(info, t.old) {
				return t
			}
		}
	}
	return nil
}

// list returns the names that a resolved folder will have.
func (f *future) list(dir string) []string {
	names := slices.Clone(f.entries[dir])
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

func (f *future) isFolder(path string) bool {
	info, err := os.Stat(path)
	return f.below[path] != nil || (err == nil && info.IsDir())
}

// enter resolves a name in a resolved folder.
func enter(dir, name string) string {
	path := filepath.Join(dir, name)
	if _, err := os.Readlink(path); err == nil {
		return Resolve(path)
	}
	return path
}

// reachedBy returns a target that an input would read, if any.
func (f *future) reachedBy(in input) *target {
	path := asPath(in.path)
	switch {
	case path == "-":
		return f.at(Resolve("/dev/stdin"))
	case in.source == nil:
		return f.at(Resolve(path))
	}
	start := place{path: Resolve(in.dir)}
	if !filepath.IsAbs(path) { // the reader, too, takes dir/.. for no step at all
		for path = filepath.Clean(path); strings.HasPrefix(path, ".."+string(filepath.Separator)); path = path[len("../"):] {
			in.dir = filepath.Join(in.dir, "..")
			start.path = Resolve(in.dir)
		}
	}
	steps := start.startAt(path)
	w := walk{future: f, source: in.source, visited: map[string]bool{}}
	return w.match(start.path, steps)
}

// walk looks for a target among the files of one source.
type walk struct {
	*future
	source *plan.File
	// visited holds folders, since links may lead in a circle.
	visited map[string]bool
}

// match follows the steps of a glob from a resolved path. A step also stands for itself, wildcards or not.
func (w *walk) match(path string, steps []string) *target {
	if len(steps) == 0 {
		return w.read(path)
	}
	if t := w.targets[path]; t != nil && t.folder && steps[0] != ".." {
		return t
	}
	names := []string{steps[0]}
	if strings.ContainsAny(steps[0], "*?[") {
		for _, name := range w.list(path) {
			hidden := len(steps) == 1 && name[0] == '.' && steps[0][0] != '.'
			if matches, _ := filepath.Match(steps[0], name); matches && !hidden {
				names = append(names, name)
			}
		}
	}
	for _, name := range names {
		if t := w.match(enter(path, name), steps[1:]); t != nil {
			return t
		}
	}
	return nil
}

// read looks at a file, or at the data files in a folder at any depth.
func (w *walk) read(path string) *target {
	if t := w.at(path); t != nil || w.visited[path] || !w.isFolder(path) {
		return t
	}
	w.visited[path] = true
	for _, name := range w.list(path) {
		if strings.ContainsAny(name[:1], "._") && !strings.Contains(name, "=") {
			continue
		}
		if t := w.read(enter(path, name)); t != nil {
			return t
		}
	}
	return nil
}
