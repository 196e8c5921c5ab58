// Package table reads and writes CSV and Parquet files, and finds their fields and statistics.
package table

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
	"github.com/dagc/dagc/table/internal/csv"
	"github.com/dagc/dagc/table/internal/parquet"
)

// BatchRows is the most rows in a batch of a split.
const BatchRows = column.BatchRows

// Source is some fields of the files that a path names.
type Source struct {
	Paths []string
	// Splits hold every row once, in the order of the files.
	Splits []Split
}

// Split is a stretch of one file.
type Split struct {
	Path string
	rows column.Stream
}

// Batches reads the split. Splits may be read at the same time, in any order and more than once.
func (s Split) Batches() column.Stream { return s.rows }

// Open checks that each of a source's files has the fields, and cuts them into splits. It leaves nothing open.
func Open(dir string, file *plan.File, fields field.Schema) (*Source, error) {
	paths, err := Paths(dir, file)
	if err != nil {
		return nil, err
	}
	streams := make([][]column.Stream, len(paths))
	err = eachFile(paths, file, func(i int, f reader) (err error) {
		streams[i], err = f.Splits(fields)
		return err
	})
	if err != nil {
		return nil, err
	}
	source := &Source{Paths: paths}
	for i, path := range paths {
		for _, stream := range streams[i] {
			source.Splits = append(source.Splits, Split{Path: path, rows: stream})
		}
	}
	return source, nil
}

// Paths returns the files that a source's path names, in order. Where there is none, the error wraps fs.ErrNotExist.
// As in a shell, a wildcard does not match a leading dot.
func Paths(dir string, file *plan.File) ([]string, error) {
	path, pattern := file.Path, file.Path
	if !filepath.IsAbs(path) {
		literal := strings.NewReplacer("*", "[*]", "?", "[?]", "[", "[[]")
		path, pattern = filepath.Join(dir, path), filepath.Join(literal.Replace(dir), path)
	}
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Mode().IsRegular():
		return []string{path}, nil
	case err == nil && info.IsDir():
		return nil, fmt.Errorf("%s is a folder; name its files, as in %s", path, filepath.Join(file.Path, "*."+file.Format.String()))
	case err == nil:
		return nil, fmt.Errorf("%s is not a regular file, so it cannot be read in splits", path)
	case !strings.ContainsAny(file.Path, "*?["):
		return nil, &fs.PathError{Op: "open", Path: path, Err: err.(*fs.PathError).Err} //nolint:errorlint // as os.Stat documents
	case strings.Contains(file.Path, "**"):
		return nil, fmt.Errorf("%s: ** is not supported; write */ for each level of folders", path)
	}
	paths, err := filepath.Glob(pattern)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	paths = slices.DeleteFunc(paths, func(match string) bool {
		info, err := os.Stat(match)
		return (err == nil && info.IsDir()) || (filepath.Base(match)[0] == '.' && filepath.Base(path)[0] != '.')
	})
	if len(paths) == 0 {
		return nil, fmt.Errorf("nothing matches %s: %w", path, fs.ErrNotExist)
	}
	return paths, nil
}

// reader is one file of either format. Stretches bounds the sample that a method may read.
type reader interface {
	Header() []string
	Columns(fields field.Schema) ([]int, error)
	// Fields gives field.Null as the type of a column in which it saw no value.
	Fields(stretches int) (field.Schema, error)
	Sample(fields field.Schema, stretches int) (sample []*column.Batch, rows float64, err error)
	Splits(fields field.Schema) ([]column.Stream, error)
}

func openFile(path string, file *plan.File) (reader, error) {
	if file.Format == plan.Parquet {
		return parquet.Open(path)
	}
	return csv.Open(path, file.CSV)
}

func eachFile(paths []string, file *plan.File, use func(i int, f reader) error) error {
	return inParallel(len(paths), func(i int) error {
		f, err := openFile(paths[i], file)
		if err != nil {
			return err
		}
		return use(i, f)
	})
}

// inParallel runs n jobs in order on all cores, and starts no more once one has failed. It returns the error
// of the first in order, whichever failed soonest.
func inParallel(n int, job func(i int) error) error {
	errs := make([]error, n)
	group, failed := errgroup.WithContext(context.Background())
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := 0; i < n && failed.Err() == nil; i++ {
		group.Go(func() error {
			errs[i] = job(i)
			return errs[i]
		})
	}
	_ = group.Wait()
	return cmp.Or(errs...)
}
