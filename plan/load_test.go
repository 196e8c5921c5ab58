package plan_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
)

func programFiles(t testing.TB) []string {
	paths, err := filepath.Glob("../testdata/programs/*/*.yaml")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	return paths
}

// invalid reports whether the loader must refuse a test program. Conflicts among hints are the optimizer's to find.
func invalid(path string) bool {
	return strings.Contains(path, "invalid_") && !strings.Contains(path, "conflicting")
}

func TestProgramsLoad(t *testing.T) {
	for _, path := range programFiles(t) {
		p, err := plan.Load(path)
		if (err != nil) != invalid(path) {
			t.Errorf("%s: error %v", path, err)
		} else if err == nil && len(p.Warnings) > 0 {
			t.Errorf("%s: %v", path, p.Warnings)
		}
	}
}
