package atomicfile_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/dagc/dagc/internal/atomicfile"
)

func TestOnlyCommitReplaces(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := os.WriteFile(target, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Skip(err)
	}
	before, _ := os.Stat(target)
	for _, want := range []string{"old", "new"} {
		file, err := atomicfile.Create(link)
		if err == nil {
			_, err = file.WriteString("new")
		}
		if err == nil && want == "new" {
			err = file.Commit()
		}
		if err != nil {
			t.Fatal(err)
		}
		file.Discard()
		got, _ := os.ReadFile(target)
		after, _ := os.Stat(target)
		entries, _ := os.ReadDir(dir)
		if string(got) != want || after.Mode() != before.Mode() || len(entries) != 2 {
			t.Errorf("got %q with mode %v among %v, want %q", got, after.Mode(), entries, want)
		}
	}
}
