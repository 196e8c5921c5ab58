package schedule_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/schedule"
)

func scheduleOf(t testing.TB, text []byte) *schedule.Schedule {
	t.Helper()
	program, err := plan.Parse("test.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := optimizer.Compile(program)
	if err != nil {
		t.Fatal(err)
	}
	return schedule.New(compiled)
}

func read(t *testing.T, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func ids(stages []*schedule.Stage) (names []string) {
	for _, stage := range stages {
		names = append(names, stage.ID)
	}
	return names
}

// answer is what Presto 0.284 says of a program. The order within a stage or a phase means nothing.
type answer struct {
	Stages    map[string][]string
	Phases    [][]string
	AllAtOnce []string `json:"all_at_once"`
}

func (a answer) sorted() answer {
	for _, nodes := range a.Stages {
		slices.Sort(nodes)
	}
	for _, stages := range a.Phases {
		slices.Sort(stages)
	}
	return a
}

func TestSchedulesEqualPrestos(t *testing.T) {
	paths, _ := filepath.Glob("../testdata/programs/phases/*.yaml")
	if len(paths) == 0 {
		t.Fatal("no programs")
	}
	for _, path := range paths {
		var want answer
		if err := json.Unmarshal(read(t, strings.TrimSuffix(path, ".yaml")+".presto.json"), &want); err != nil {
			t.Fatal(err)
		}
		s := scheduleOf(t, read(t, path))
		got := answer{Stages: map[string][]string{}, AllAtOnce: ids(s.Sections[0].Stages)}
		for _, n := range s.Plan.Nodes {
			got.Stages[s.StageOf(n).ID] = append(got.Stages[s.StageOf(n).ID], n.ID)
		}
		for _, phase := range s.Phases {
			got.Phases = append(got.Phases, ids(phase.Stages))
		}
		if !reflect.DeepEqual(got.sorted(), want.sorted()) {
			t.Errorf("%s:\n got %v\nwant %v", path, got, want)
		}
	}
}
