package sim

import (
	"errors"
	"fmt"
	"math"
	"os"
	"testing"

	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/schedule"
)

func scheduleOf(t testing.TB, text string) *schedule.Schedule {
	t.Helper()
	program, err := plan.Parse("test.yaml", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	compiled, err := optimizer.Compile(program)
	if err != nil {
		t.Fatal(err)
	}
	return schedule.New(compiled)
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func mustRun(t testing.TB, s *schedule.Schedule, policy schedule.Policy, cluster plan.Cluster) *Result {
	t.Helper()
	result, err := Run(s, Options{Options: schedule.Options{Policy: policy}, Cluster: cluster})
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestDurationsFollowTheRates(t *testing.T) {
	const source = "parallelism: 4\noperators:\n  in: {op: source, path: in.csv, fields: {a: long}, stats: {rows: 1G, size: 40GB}}\n"
	for name, test := range map[string]struct {
		rest    string
		seconds float64
	}{
		// Four tasks read 40 GB in 100 s, and write it as it comes.
		"copy": {"  out: {op: sink, input: in, path: out.csv}", 100},
		// All of it is written to disk in 200 s, before it is read again in as many.
		"batch": {"  out: {op: sink, input: in, path: out.csv}\nexecution_mode: batch_forced", 400},
		// One task writes it all.
		"gather": {"  out: {op: sink, input: in, path: out.csv, parallelism: 1}", 400},
	} {
		got := mustRun(t, scheduleOf(t, source+test.rest), schedule.Adaptive, plan.Cluster{}).Makespan
		// The rest is for filling the pipeline, and for the steps of one task that do not overlap.
		if got < test.seconds || got > 1.3*test.seconds {
			t.Errorf("%s takes %.1f s, want a little over %.0f", name, got, test.seconds)
		}
	}
}

func TestPhasedPaysOnlyWhereMemoryIsShort(t *testing.T) {
	s := scheduleOf(t, read(t, "../../examples/regions.yaml"))
	for memory, pays := range map[float64]bool{8 << 30: true, 32 << 30: false} {
		cluster := plan.Cluster{Workers: 2, Slots: 4, Memory: memory}
		eager, phased := mustRun(t, s, schedule.AllAtOnce, cluster), mustRun(t, s, schedule.Phased, cluster)
		if (phased.Makespan < eager.Makespan) != pays || phased.PeakTasks >= eager.PeakTasks || phased.PeakMemory > eager.PeakMemory {
			t.Errorf("with %g bytes, all-at-once gives %+v and phased %+v", memory, eager, phased)
		}
		if !pays && math.Round(eager.PeakMemory) != 4*12e9 {
			t.Errorf("the four tables take %g bytes", eager.PeakMemory)
		}
	}
}

func TestExtremeEstimatesGiveFiniteFigures(t *testing.T) {
	for _, stats := range []string{"rows: 0, size: 0", "rows: 1e18, size: 1e18"} {
		result := mustRun(t, scheduleOf(t, `
operators:
  in: {op: source, path: in.csv, fields: {a: long}, stats: {`+stats+`}}
  loop:
    op: bulk_iteration
    input: in
    as: head
    next: grown
    max_iterations: 2000000000
    body:
      grown: {op: co_group, left: head, right: head, keys: [a], fn: f, stats: {`+stats+`}}
  out: {op: sink, input: loop, path: out.csv}`), schedule.Phased, plan.Cluster{})
		if sum := result.Makespan + result.Idle + result.Spilled + result.PeakMemory; math.IsNaN(sum) || math.IsInf(sum, 0) {
			t.Errorf("%s gives %+v", stats, result)
		}
	}
}

func TestAMisfitsNeedIsEnough(t *testing.T) {
	s := scheduleOf(t, read(t, "../../testdata/programs/phases/broadcast_star.yaml"))
	_, err := Run(s, Options{Cluster: plan.Cluster{Workers: 1, Slots: 3, Memory: 1e6}})
	misfits, _ := errors.AsType[Misfits](err)
	if len(misfits) != 3 || misfits[1].Slots != 4 || misfits[2].SlotMemory != 16e6 || misfits[2].Phase != s.Phases[1] {
		t.Fatalf("got %v", err)
	}
	mustRun(t, s, schedule.Phased, plan.Cluster{Workers: 1, Slots: 4, Memory: 4 * 16e6})
}

const tenTerabytes = `
parallelism: 2000
cluster: {workers: 100, slots: %d, memory: 1TB}
operators:
  clicks: {op: source, path: clicks, fields: {user: long}, stats: {rows: 100G, size: %s}}
  users: {op: source, path: users, fields: {user: long}, stats: {rows: 100G, size: %[2]s}}
  both: {op: join, left: clicks, right: users, keys: user, fn: f, stats: {rows: 1M}}
  out: {op: sink, input: both, path: out.csv}`

func TestTheLargestSourcesStillFillTheQueues(t *testing.T) {
	for size, splits := range map[string]int{"10TB": 298_024, "1PB": 29_802_323} {
		s := scheduleOf(t, fmt.Sprintf(tenTerabytes, 20, size))
		result := mustRun(t, s, schedule.Phased, plan.Cluster{})
		build, probe := result.Stages[s.Phases[1].Stages[0].Index], result.Stages[s.Phases[2].Stages[0].Index]
		// The probe side starts when what is left of the build side fits the queues: 10 splits for each task.
		want := 1 - 20_000/float64(splits)
		if got := probe.Start / build.End; build.Splits != splits || math.Abs(got-want) > 0.05 {
			t.Errorf("%s has %d splits, and the next source starts after %.3f of them; want %d and %.3f", size, build.Splits, got, splits, want)
		}
	}
}

func TestWavesStoreWhatTheyRead(t *testing.T) {
	s := scheduleOf(t, fmt.Sprintf(tenTerabytes, 8, "10TB"))
	waves := s.InWaves(800)
	if len(waves.StoredForWaves) != 2 || len(s.Sections) != 1 || s.Plan.Nodes[2].Inputs[0].Materialized() {
		t.Fatalf("stored %v, of a schedule that now has %d sections", waves.StoredForWaves, len(s.Sections))
	}
	result := mustRun(t, waves, schedule.AllAtOnce, plan.Cluster{})
	// 20 TB go to 800 disks and come back. Only two fifths of the table are in memory at once.
	if least := 2 * 20e12 / (800 * diskRate); result.Makespan < least || result.Makespan > 2*least ||
		result.PeakTasks != 2*800 || math.Abs(result.PeakMemory/4e12-1) > 1e-6 {
		t.Errorf("got %+v", result)
	}
}

func BenchmarkRun(b *testing.B) {
	for _, shape := range generate.Shapes {
		for _, size := range []int{100, 10_000, 100_000} {
			b.Run(fmt.Sprintf("%s/%d", shape.Name, size), func(b *testing.B) {
				s := scheduleOf(b, string(shape.YAML(size, 1)))
				for b.Loop() {
					mustRun(b, s, schedule.Phased, plan.Cluster{Workers: 4, Slots: 4, Memory: 1e12})
				}
			})
		}
	}
}
