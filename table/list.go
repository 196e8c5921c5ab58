package table

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/table/internal/input"
)

// maxDepth is how deep folders may nest. Only links in a circle get there.
const maxDepth = 32

// listing is the files that a source's path names, in order. Making it opens none of them.
type listing struct {
	files []listedFile
	// several reports a folder or a glob, among whose files empty ones do no harm.
	several bool
	// finished reports a folder with a mark that a job wrote it, which may have left it without files.
	finished bool
}

type listedFile struct {
	*input.File
	// folder is the innermost name=value folder that holds it, or nil.
	folder *folder
}

// Paths returns the files that a source's path names, in order. Where there is none, the error wraps fs.ErrNotExist.
func Paths(dir string, file *plan.File) ([]string, error) {
	if path, ok := descriptor(file); ok {
		return []string{path}, nil
	}
	l, err := list(dir, file)
	if err != nil {
		return nil, err
	}
	paths := make([]string, len(l.files))
	for i, f := range l.files {
		paths[i] = f.Path
	}
	return paths, nil
}

// descriptor returns the path of a source that reads standard input or another open descriptor.
func descriptor(file *plan.File) (path string, ok bool) {
	if file.Path == "-" {
		return input.Stdin, true
	}
	return file.Path, input.IsDescriptor(file.Path)
}

func list(dir string, file *plan.File) (*listing, error) {
	if path, ok := descriptor(file); ok {
		spooled, err := input.Spool(path)
		return &listing{files: []listedFile{{File: spooled}}}, err
	}
	if filepath.IsAbs(file.Path) {
		dir = ""
	}
	path := filepath.Join(dir, file.Path)
	l := &listing{several: true}
	info, err := os.Stat(path)
	switch {
	case err == nil && !info.IsDir():
		return &listing{files: []listedFile{{File: input.NewFile(path, info)}}}, nil
	case err == nil:
		if err = l.addFolder(path, enclosing(file.Path), 0); err == nil && len(l.files) == 0 && !l.finished {
			err = fmt.Errorf("the folder %s has no data file: %w", path, fs.ErrNotExist)
		}
		return l, cmp.Or(err, l.checkOneFormat(path))
	case !hasWildcard(file.Path):
		return nil, &fs.PathError{Op: "open", Path: path, Err: errors.Unwrap(err)}
	}
	segments := strings.Split(filepath.ToSlash(filepath.Clean(file.Path)), "/")
	fixed := max(slices.IndexFunc(segments, hasWildcard), 0)
	start := strings.Join(append(segments[:fixed:fixed], "."), "/")
	if err := l.addMatches(filepath.Join(dir, start), segments[fixed:], enclosing(start), 0); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if len(l.files) == 0 {
		return nil, fmt.Errorf("nothing matches %s: %w", path, fs.ErrNotExist)
	}
	// A file is listed once, even if several ** can reach it.
	slices.SortStableFunc(l.files, func(a, b listedFile) int { return strings.Compare(a.Path, b.Path) })
	l.files = slices.CompactFunc(l.files, func(a, b listedFile) bool { return a.Path == b.Path })
	return l, nil
}

// enclosing returns the name=value folders in which a folder's path ends, so that one partition of a table has the
// table's columns. One further up, as in env=test/orders, is no part of the table.
func enclosing(path string) *folder {
	parent, name := filepath.Split(filepath.Clean(path))
	if strings.Index(name, "=") < 1 {
		return nil
	}
	return enclosing(parent).enter(name)
}

func hasWildcard(path string) bool { return strings.ContainsAny(path, "*?[") }

// addFolder adds the data files under a folder, at any depth.
func (l *listing) addFolder(dir string, within *folder, depth int) error {
	entries, err := readFolder(dir, depth)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		name := entry.Name()
		switch name {
		case "_SUCCESS", ".dagc-sink":
			l.finished = true
		case "_delta_log", ".hoodie":
			return fmt.Errorf("%s is a table with a log (%s), so its files also hold rows that were deleted; export it first", dir, name)
		}
		if hidden(name) {
			continue
		}
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		if err == nil && info.IsDir() {
			err = l.addFolder(path, within.enter(name), depth+1)
		} else if err == nil && name[0] != '_' && !companion(name) {
			l.files = append(l.files, listedFile{input.NewFile(path, info), within})
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func readFolder(dir string, depth int) ([]fs.DirEntry, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("%s lies more than %d folders deep; do links lead in a circle?", dir, maxDepth)
	}
	return os.ReadDir(dir)
}

// hidden reports a name that writers of folders give to their marks and to unfinished work.
func hidden(name string) bool {
	return name[0] == '.' || (name[0] == '_' && !strings.Contains(name, "="))
}

// companion reports a file that describes the data beside it.
func companion(name string) bool {
	name = strings.ToLower(name)
	ext := filepath.Ext(name)
	return slices.Contains([]string{"readme", "license"}, strings.TrimSuffix(name, ext)) ||
		slices.Contains([]string{".md", ".crc", ".md5", ".sha256", ".yaml", ".yml", ".sql"}, ext)
}

// checkOneFormat refuses a folder whose files' names disagree, since to skip some or to misread them would lose rows.
func (l *listing) checkOneFormat(dir string) error {
	known := slices.IndexFunc(l.files, func(f listedFile) bool { return formatOf(f.Path) != 0 })
	if known < 0 {
		return nil
	}
	example := l.files[known].Path
	for _, f := range l.files {
		if formatOf(f.Path) != formatOf(example) && filepath.Ext(f.Path) != "" {
			return fmt.Errorf("the folder %s holds files of different kinds, such as %s and %s; name those to read, as in %s",
				dir, filepath.Base(example), filepath.Base(f.Path), filepath.Join(dir, "**", "*"+filepath.Ext(example)))
		}
	}
	return nil
}

func formatOf(path string) plan.Format {
	format, _ := plan.FormatOf(path)
	return format
}

// formatFor returns that of the files. A path that shows none, such as a folder's, is taken for CSV by default, and then
// the files' own names decide.
func (l *listing) formatFor(file *plan.File) plan.Format {
	if file.Format > plan.CSV || !l.several || formatOf(file.Path) == plan.CSV {
		return cmp.Or(file.Format, formatOf(file.Path), plan.CSV)
	}
	for _, f := range l.files {
		if format := formatOf(f.Path); format != 0 {
			return format
		}
	}
	return plan.CSV
}

// addMatches adds the files under a folder that match the rest of a glob. A segment ** stands for any number of folders.
func (l *listing) addMatches(dir string, pattern []string, within *folder, depth int) error {
	entries, err := readFolder(dir, depth)
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	} else if err != nil {
		return err
	}
	rest := pattern[1:]
	if pattern[0] == "**" && len(rest) == 0 {
		return l.addFolder(dir, within, depth)
	} else if pattern[0] == "**" {
		if err := l.addMatches(dir, rest, within, depth); err != nil {
			return err
		}
		rest = pattern
	}
	for _, entry := range entries {
		name := entry.Name()
		if matches, err := filepath.Match(pattern[0], name); err != nil {
			return err
		} else if !matches || skippedByWildcard(pattern[0], name) {
			continue
		}
		path := filepath.Join(dir, name)
		info, err := os.Stat(path)
		switch {
		case err != nil && len(rest) == 0:
			return err
		case err == nil && len(rest) == 0 && !info.IsDir():
			l.files = append(l.files, listedFile{input.NewFile(path, info), within})
		case err == nil && len(rest) > 0 && info.IsDir():
			if err := l.addMatches(path, rest, within.enter(name), depth+1); err != nil {
				return err
			}
		}
	}
	return nil
}

// skippedByWildcard reports a name with a leading dot, as in a shell, or a writer's mark such as _SUCCESS.
func skippedByWildcard(pattern, name string) bool {
	return hidden(name) && pattern[0] != name[0] && (name[0] == '.' || formatOf(name) == 0)
}
