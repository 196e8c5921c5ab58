package plan

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/dagc/dagc/internal/document"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/field"
)

// Catalog holds the tables and functions that SQL may name. A table's file is looked at when
// Builder.Table first asks for it, and only then. Several goroutines may share a catalog.
type Catalog struct {
	// Parallelism and Cluster are as in a program, and zero where the catalog does not state them.
	Parallelism int
	Cluster     Cluster
	Functions   []Function

	dir string
	// scanned holds the statistics that are yet to be parsed.
	scanned map[string]*scannedBlock
	// tables holds each table under its name in lower case, which several may share.
	tables map[string][]*table
}

type table struct {
	def   *Def
	once  sync.Once
	bound atomic.Bool
	// What binding the definition gave.
	source     *Operator
	err        error
	warnings   diag.List
	statsFiles map[string]*StatsDef
}

// NewCatalog returns a catalog of files by name, whose paths are relative to dir. It is an error to read a name
// that has several.
func NewCatalog(dir string, files map[string][]*File) *Catalog {
	defs := make([]Def, 0, len(files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		for _, file := range files[name] {
			defs = append(defs, Def{ID: name, Kind: Source, File: *file})
		}
	}
	c := &Catalog{dir: dir}
	c.setTables(defs)
	return c
}

func (c *Catalog) setTables(defs []Def) {
	c.tables = make(map[string][]*table, len(defs))
	for i := range defs {
		key := strings.ToLower(defs[i].ID)
		c.tables[key] = append(c.tables[key], &table{def: &defs[i]})
	}
}

// LoadCatalog reads a catalog in a YAML file. Where it is at fault, the error is a diag.List.
func LoadCatalog(path string) (*Catalog, error) {
	data, err := document.ReadFile(path, MaxFileSize)
	if err != nil {
		return nil, err
	}
	return ParseCatalog(path, data)
}

// ParseCatalog is LoadCatalog for YAML in memory. Messages cite the name, and paths are relative to its folder.
func ParseCatalog(name string, data []byte) (*Catalog, error) {
	file, err := document.Decode(name, data, MaxFileSize)
	if err != nil {
		return nil, err
	}
	var report document.Report
	written := writtenCatalog{Catalog: &Catalog{dir: filepath.Dir(name)}}
	file, written.scanned = setScannedAside(file)
	if root := document.YAML(file, &report); root.Exists() {
		catalogRecord().Read(root, &written)
	}
	if err := report.Err(); err != nil {
		return nil, err
	}
	written.setTables(written.defs)
	return written.Catalog, nil
}

type writtenCatalog struct {
	*Catalog
	defs []Def
}

var catalogRecord = sync.OnceValue(func() *document.Record[writtenCatalog] {
	source := *programSyntax().kinds[Source]()
	source.Keys = slices.Clone(source.Keys)
	source.Keys[source.Find("op")].Required = false
	tables := document.Mapping(func(d *Def) (*string, *Def) { return &d.ID, d }, document.Codec[Def]{Read: func(v document.Value, d *Def) {
		d.Kind, d.src = Source, v
		source.Read(v, d)
		if d.Kind != Source {
			v.Get("op").Fail("", "table %q can only be a source", d.ID)
		}
	}})
	record := document.Keys(
		document.Field("parallelism", func(c *writtenCatalog) *int { return &c.Parallelism }, ParallelismCodec(), "As in a program."),
		document.Field("cluster", func(c *writtenCatalog) *Cluster { return &c.Cluster }, ClusterCodec(), "As in a program."),
		document.Field("tables", func(c *writtenCatalog) *[]Def { return &c.defs }, tables, "The tables by name, each with a source's keys."),
		document.Field("functions", func(c *writtenCatalog) *[]Function { return &c.Functions }, declarationsCodec(), "The users' own scalar functions by name."),
	)
	record.Unknown = func(name string, _ document.Value, _ *writtenCatalog) bool {
		return strings.HasPrefix(name, extensionPrefix)
	}
	return record
})

// Names lists the tables, sorted.
func (c *Catalog) Names() []string {
	var names []string
	for _, alike := range c.tables {
		for _, t := range alike {
			names = append(names, t.def.ID)
		}
	}
	slices.Sort(names)
	return names
}

// Find returns a table's own spelling of its name. Letter case matters only where several differ in nothing else.
func (c *Catalog) Find(name string) (spelled string, found bool) {
	tables := c.find(name)
	if len(tables) == 1 {
		name = tables[0].def.ID
	}
	return name, len(tables) > 0
}

// find returns the tables that a name may mean.
func (c *Catalog) find(name string) []*table {
	alike := c.tables[strings.ToLower(name)]
	differs := func(t *table) bool { return t.def.ID != name }
	if len(alike) > 1 {
		if exact := slices.DeleteFunc(slices.Clone(alike), differs); len(exact) > 0 {
			return exact
		}
	}
	return alike
}

// Inspect looks at the files of some tables at the same time, so that Table need not do it in turn.
func (b *Builder) Inspect(c *Catalog, names []string) {
	var inspections sync.WaitGroup
	for _, name := range names {
		if tables := c.find(name); len(tables) == 1 && !tables[0].bound.Load() && !tables[0].def.hasParameterInPath() {
			inspections.Go(func() { b.bindTable(c, tables[0]) })
		}
	}
	inspections.Wait()
}

func (b *Builder) bindTable(c *Catalog, t *table) {
	t.once.Do(func() {
		own := binder{settings: b.binder.settings, dir: c.dir, report: &document.Report{}}
		t.source = own.bind(own.withExpandedPaths(c.withScanned(t.def, own.report), b.Environment()), nil, true)
		t.err, t.warnings, t.statsFiles = own.report.Err(), own.warnings, own.statsFiles
		t.bound.Store(true)
	})
}

// Table adds a source for one of a catalog's tables. What its definition lacks comes from the inspector
// of the first builder that asks. A fault within the catalog or the file is a diag.List.
func (b *Builder) Table(l Label, c *Catalog, name string) (Ref, error) {
	tables := c.find(name)
	if len(tables) == 0 {
		return NoRef, l.refuse(diag.SuggestOrList(name, c.Names()), "there is no table %q", name)
	}
	t := tables[0]
	if len(tables) > 1 {
		return NoRef, l.refuse("read one of them with FROM 'path'", "table %q could be %q or %q", name, t.def.Path, tables[1].def.Path)
	}
	if t.def.hasParameterInPath() { // then it is another table for each builder
		t = &table{def: t.def}
	}
	b.bindTable(c, t)
	if t.err != nil {
		return NoRef, l.claim(t.err)
	}
	b.binder.adopt(t.warnings, t.statsFiles)
	source, file := *t.source, *t.source.File
	path, err := Rebase(file.Path, c.dir, b.binder.dir)
	if err != nil {
		return NoRef, l.refuse("", "cannot find the path of table %q: %v", name, err)
	}
	file.Path = path
	source.ID, source.At, source.File, source.Hints = l.ID, l.At, &file, l.Hints
	if l.Parallelism == 0 {
		l.Parallelism = t.def.Parallelism
	}
	return b.place(l, &source, nil)
}

// claim turns the loader's messages into an error about the labelled operator, unless they have a place of their own.
func (l Label) claim(err error) error {
	if list, ok := errors.AsType[diag.List](err); ok && list[0].File == nil {
		return l.refuse(list[0].Fix, "%s", list[0].Text)
	}
	return err
}

// adopt takes over what another binder has warned of and read.
func (b *binder) adopt(warnings diag.List, statsFiles map[string]*StatsDef) {
	for _, warning := range warnings {
		if !slices.Contains(b.warnings, warning) {
			b.warnings = append(b.warnings, warning)
		}
	}
	if b.statsFiles == nil && len(statsFiles) > 0 {
		b.statsFiles = map[string]*StatsDef{}
	}
	maps.Copy(b.statsFiles, statsFiles)
}

// Rebase rewrites a path that is relative to one folder, so that it is relative to another.
func Rebase(path, from, to string) (string, error) {
	if from == to || path == "-" || filepath.IsAbs(path) || strings.Contains(path, "://") {
		return path, nil
	}
	if filepath.IsAbs(from) {
		return filepath.Join(from, path), nil
	}
	if filepath.Clean(to) == "." {
		return filepath.Join(from, path), nil
	}
	var folders [2]string
	for i, folder := range [...]string{from, to} {
		absolute, err := filepath.Abs(folder)
		if err != nil {
			return "", fmt.Errorf("resolving %q: %w", folder, err)
		}
		folders[i] = absolute
	}
	relative, err := filepath.Rel(folders[1], folders[0])
	return filepath.Join(relative, path), err
}

// ParseFields reads fields as a source states them in YAML, such as {id: long}. Messages cite the name.
func ParseFields(name, text string) (fields field.Schema, err error) {
	file, err := document.Decode(name, []byte(text), MaxFileSize)
	if err != nil {
		return nil, err
	}
	var report document.Report
	if root := document.YAML(file, &report); root.Exists() {
		fieldsCodec().Read(root, &fields)
	}
	return fields, report.Err()
}
