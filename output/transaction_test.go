package output

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// tree describes files by their paths: their text, "-> target" for a link, or "/" for an empty folder.
type tree map[string]string

func (files tree) create(t *testing.T) (dir string) {
	t.Helper()
	dir = Resolve(t.TempDir())
	files.addTo(t, dir)
	return dir
}

func (files tree) addTo(t *testing.T, dir string) {
	t.Helper()
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := os.MkdirAll(filepath.Dir(path), 0o777)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink {
			err = errors.Join(err, os.Symlink(target, path))
		} else if text == "/" {
			err = errors.Join(err, os.Mkdir(path, 0o777))
		} else {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o666))
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func treeOf(t *testing.T, dir string) tree {
	t.Helper()
	files := tree{}
	err := fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, name)
		if err != nil {
			return err
		}
		if target, err := os.Readlink(path); err == nil {
			files[name] = "-> " + target
		} else if entries, _ := os.ReadDir(path); entry.IsDir() && len(entries) == 0 && name != "." {
			files[name] = "/"
		} else if text, err := os.ReadFile(path); err == nil {
			files[name] = string(text)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func (files tree) isAllOf(t *testing.T, dir string) {
	t.Helper()
	if got := treeOf(t, dir); !maps.Equal(got, files) {
		t.Errorf("the files are\n%.200q, want\n%.200q", got, files)
	}
}

func TestCommitIsAllOrNothing(t *testing.T) {
	before := tree{"file": "old", "folder/a": "old", "last": "old"}
	for _, c := range []struct {
		name  string
		spoil func(dir, lastStaged string) error
		want  tree
	}{
		{"all goes well", nil, tree{"file": "new", "folder/b": "new", "deep/er/file": "new", "last": "new"}},
		{"the last one is gone", func(_, staged string) error { return os.Remove(staged) }, before},
		{"a folder has taken its place", func(dir, _ string) error {
			return errors.Join(os.Remove(filepath.Join(dir, "last")), os.Mkdir(filepath.Join(dir, "last"), 0o777))
		}, tree{"file": "old", "folder/a": "old", "last": "/"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir, tx, staged := before.create(t), Begin(), ""
			for _, target := range [][2]string{{"file", ""}, {"folder", "b"}, {"deep/er/file", ""}, {"last", ""}} {
				path := filepath.Join(dir, target[0])
				if err := tx.MakeFolder(filepath.Dir(path)); err != nil {
					t.Fatal(err)
				}
				staged = tx.Stage(filepath.Dir(path))
				tree{target[1]: "new"}.addTo(t, staged)
				tx.Replace(path, staged)
			}
			if c.spoil != nil {
				if err := c.spoil(dir, staged); err != nil {
					t.Fatal(err)
				}
			}
			if err := tx.Commit(); (err != nil) != (c.spoil != nil) {
				t.Errorf("got %v", err)
			}
			c.want.isAllOf(t, dir)
		})
	}
}

func TestExchangeInSteps(t *testing.T) {
	dir := tree{"a": "1", "b": "2", "c/x": "3", "d/y": "4"}.create(t)
	for _, pair := range [][2]string{{"a", "b"}, {"c", "d"}, {"missing", "a"}, {"missing", "c"}} {
		if err := exchangeInSteps(filepath.Join(dir, pair[0]), filepath.Join(dir, pair[1])); (err != nil) != (pair[0] == "missing") {
			t.Errorf("%s: got %v", pair, err)
		}
	}
	tree{"a": "2", "b": "1", "c/y": "4", "d/x": "3"}.isAllOf(t, dir)
}

func TestWriteFileFollowsLinksAndKeepsPermissions(t *testing.T) {
	dir := tree{"real/old": "old", "real/sub": "/", "link": "-> real/old", "dangling": "-> sub/../new", "sub": "-> real/sub"}.create(t)
	if err := os.Chmod(filepath.Join(dir, "real/old"), 0o440); err != nil {
		t.Fatal(err)
	}
	want := treeOf(t, dir)
	for _, failure := range []error{errors.New("no"), nil} {
		for _, name := range []string{"link", "dangling"} {
			err := WriteFile(t.Context(), filepath.Join(dir, name), func(w io.Writer) error {
				_, err := io.WriteString(w, "new")
				return errors.Join(err, failure)
			})
			if !errors.Is(err, failure) {
				t.Errorf("%s: got %v", name, err)
			}
		}
		want.isAllOf(t, dir)
		if failure != nil {
			want["real/old"], want["real/new"] = "new", "new"
		}
	}
	if info, _ := os.Stat(filepath.Join(dir, "link")); info.Mode() != 0o440 {
		t.Errorf("the mode is %v", info.Mode())
	}
}
