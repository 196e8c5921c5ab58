package flink

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/table"
)

// mostTables bounds the files of a glob that is not a whole folder, since each needs a table of its own.
const mostTables = 200

// location is a file or a folder that one table reads.
type location struct {
	path string
	table.Header
}

// atEdge reports whether a column is the first or the last. A table reads these besides its fields.
func (l location) atEdge(column int) bool { return column == 0 || column == len(l.Names)-1 }

func (t *translator) locate(n *physical.Node) ([]location, error) {
	paths, err := table.Paths(t.plan.Dir, n.File)
	if errors.Is(err, fs.ErrNotExist) && t.assume && !strings.ContainsAny(n.File.Path, "*?[") && n.File.CSV.SkipRows == 0 {
		return t.assumed(n)
	} else if err != nil {
		return nil, fmt.Errorf("its files must be at the same path here and on the cluster: %w", err)
	}
	locations := make([]location, len(paths))
	for i, path := range paths {
		at := &locations[i]
		if at.path, err = filepath.Abs(path); err != nil {
			return nil, err
		}
		if at.Header, err = table.ReadHeader(path, n.File, n.Fields); err != nil {
			return nil, err
		}
		if at.Oddity != "" {
			return nil, fmt.Errorf("%s has %s, which Flink cannot skip; convert it with a local run", path, at.Oddity)
		}
		if hidden(path) {
			return nil, fmt.Errorf("%s has a name that starts with _ or a dot, and Flink would skip it", path)
		}
		if err := headerIsUnique(n, *at); err != nil {
			return nil, err
		}
	}
	if wholeFolder(locations) {
		return []location{{filepath.Dir(locations[0].path), locations[0].Header}}, nil
	}
	if len(locations) > mostTables {
		return nil, fmt.Errorf("a glob of more than %d files must match a whole folder, with one header", mostTables)
	}
	return locations, nil
}

// assumed describes a file that is not on this machine.
func (t *translator) assumed(n *physical.Node) ([]location, error) {
	at := location{Header: table.Header{Names: n.Fields.Names(), Delimiter: ","}}
	for i := range n.Fields {
		at.Places = append(at.Places, i)
	}
	if n.File.CSV.Delimiter != 0 {
		at.Delimiter = string(n.File.CSV.Delimiter)
	}
	if n.File.Format == plan.CSV {
		t.Warnings = append(t.Warnings, fmt.Sprintf("source %q: %s is not here, so the script assumes that its header is exactly: %s",
			n.ID, n.File.Path, strings.Join(at.Names, at.Delimiter)))
	}
	var err error
	at.path, err = resolve(t.plan.Dir, n.File.Path)
	return []location{at}, err
}

func hidden(path string) bool { return strings.ContainsAny(filepath.Base(path)[:1], "._") }

// wholeFolder reports whether some files have one header, and are all that Flink would read in their folder.
func wholeFolder(files []location) bool {
	dir := filepath.Dir(files[0].path)
	entries, _ := os.ReadDir(dir)
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return hidden(entry.Name()) })
	return len(files) > 1 && len(files) == len(entries) && !hidden(dir) && !slices.ContainsFunc(files, func(f location) bool {
		return filepath.Dir(f.path) != dir || f.Delimiter != files[0].Delimiter || !slices.Equal(f.Names, files[0].Names)
	})
}

// headerIsUnique refuses a file with a row that reads as its header, since Flink can drop a header only by its
// text. Such a row is a bad value unless all fields are strings, so only then is the file read.
func headerIsUnique(n *physical.Node, at location) error {
	if n.File.Format != plan.CSV || slices.ContainsFunc(n.Fields, func(f field.Field) bool { return f.Type != field.String }) {
		return nil
	}
	var fields field.Schema
	for i, name := range at.Names {
		findable := name != "" && name == strings.TrimSpace(name) && slices.Index(at.Names, name) == i && !slices.Contains(at.Names[i+1:], name)
		if findable && (at.atEdge(i) || slices.Contains(at.Places, i)) {
			fields = append(fields, field.Field{Name: name, Type: field.String})
		}
	}
	source, err := table.Open("", &plan.File{Path: at.path, Format: plan.CSV, CSV: n.File.CSV}, fields)
	if err != nil || fields == nil {
		return err
	}
	for _, split := range source.Splits {
		for batch, err := range split.Batches() {
			if err != nil {
				return err
			}
			if holdsNames(batch, fields) {
				return fmt.Errorf("%s has a row that reads as its header, which Flink would drop with it", at.path)
			}
		}
	}
	return nil
}

func holdsNames(batch *column.Batch, fields field.Schema) bool {
	for row := range batch.Rows {
		if batch.Columns[0].Texts[row] == fields[0].Name &&
			slices.EqualFunc(batch.Row(row), fields, func(v field.Value, f field.Field) bool { return v.Text == f.Name }) {
			return true
		}
	}
	return false
}
