package main

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path"
	"regexp"
	"strings"
	"testing"
)

// layers maps each package in the table of docs/architecture.md to its row.
type layers map[string]int

func readLayers(t *testing.T, root fs.FS) layers {
	page, err := fs.ReadFile(root, "docs/architecture.md")
	if err != nil {
		t.Fatal(err)
	}
	_, table, _ := strings.Cut(string(page), "| package | job |\n")
	table, _, _ = strings.Cut(table, "\n\n")
	rows := layers{}
	for row, line := range strings.Split(table, "\n") {
		for _, name := range regexp.MustCompile(`[\w/]+`).FindAllString(strings.Split(line, "|")[1], -1) {
			rows[name] = row
		}
	}
	return rows
}

// entryOf returns the listed package that is or holds another, or "".
func (l layers) entryOf(pkg string) string {
	for ; pkg != "."; pkg = path.Dir(pkg) {
		if _, listed := l[pkg]; listed {
			return pkg
		}
	}
	return ""
}

func TestImportsPointDownTheLayersAndPackagesAreDescribed(t *testing.T) {
	root := os.DirFS("../..")
	rows, described := readLayers(t, root), map[string]bool{}
	err := fs.WalkDir(root, ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || path.Ext(name) != ".go" || strings.HasSuffix(name, "_test.go") || strings.HasPrefix(name, ".") {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), "../../"+name, nil, parser.ImportsOnly|parser.ParseComments)
		if err != nil {
			return err
		}
		pkg := path.Dir(name)
		described[pkg] = described[pkg] || file.Doc != nil
		for _, spec := range file.Imports {
			imported, ours := strings.CutPrefix(strings.Trim(spec.Path.Value, `"`), "github.com/dagc/dagc/")
			from, to := rows.entryOf(pkg), rows.entryOf(imported)
			if ours && from != to && rows[from] >= rows[to] {
				t.Errorf("%s imports %s, which is not below it", name, imported)
			}
		}
		return nil
	})
	if err != nil || len(described) < len(rows) {
		t.Fatalf("found %d packages: %v", len(described), err)
	}
	for pkg, hasComment := range described {
		if rows.entryOf(pkg) == "" || !hasComment {
			t.Errorf("%s needs a place in docs/architecture.md, and a package comment", pkg)
		}
	}
}
