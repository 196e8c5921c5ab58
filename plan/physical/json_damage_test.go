package physical_test

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/plan/diag"
	"github.com/dagc/dagc/plan/physical"
	"github.com/dagc/dagc/schedule"
)

// variedPlans have between them every kind of node and channel.
func variedPlans(t testing.TB) (plans [][]byte) {
	for _, name := range []string{
		"opaque/example_components_join", "opaque/example_kmeans", "opaque/example_pagerank_converging", "opaque/range_then_sort",
		"opaque/flinkweak_nested_iterations", "opaque/union_cascade", "opaque/custom_join", "opaque/source_replicated_join",
		"opaque/cogroup_after_groups", "opaque/nostats_cross_and_outer", "tpch/q03", "tpch/q11",
	} {
		plans = append(plans, savedProgram(t, "../../testdata/programs/"+name+".yaml"))
	}
	return plans
}

// checkDamaged demands of any text either located errors, or a plan that its users can take.
func checkDamaged(t fataler, text []byte) {
	p, err := physical.Parse("plan.json", text)
	if err != nil {
		if list, ok := errors.AsType[diag.List](err); !ok || list[0].Span.Line == 0 || list.Error() == "" {
			t.Fatalf("not a located error: %v\n%s", err, text)
		}
		return
	}
	schedule.New(p)
	checkRoundTrip(t, save(t, p))
}

func FuzzParse(f *testing.F) {
	for _, saved := range variedPlans(f) {
		f.Add(saved)
	}
	f.Fuzz(func(t *testing.T, text []byte) { checkDamaged(t, text) })
}

// Edits that keep the JSON well-formed: a key gets a value that it has elsewhere, or a line goes or is copied.
func TestEditedPlansNeverPanic(t *testing.T) {
	plans := variedPlans(t)
	pair := regexp.MustCompile(`"(\w+)": ("[^"]*"|[\d.]+|true|\[[^\[\]{}]*\])`)
	everywhere := map[string][][]byte{}
	for _, m := range pair.FindAllSubmatch(bytes.Join(plans, nil), -1) {
		everywhere[string(m[1])] = append(everywhere[string(m[1])], m[2])
	}
	random.Check(t, 1500, func(t *rapid.T) {
		text := plans[rapid.IntRange(0, len(plans)-1).Draw(t, "plan")]
		pick := func(n int) int { return int(rapid.Uint64().Draw(t, "pick") * 0x9e3779b97f4a7c15 >> 33 % uint64(n)) }
		for range rapid.IntRange(1, 3).Draw(t, "edits") {
			lines := bytes.SplitAfter(text, []byte("\n"))
			if pick(3) == 0 {
				at, from := pick(len(lines)), pick(len(lines))
				text = bytes.Join(slices.Replace(lines, at, at+pick(2), slices.Clone(lines[from:from+pick(2)])...), nil)
				continue
			}
			pairs := pair.FindAllSubmatchIndex(text, -1)
			m := pairs[pick(len(pairs))]
			values := everywhere[string(text[m[2]:m[3]])]
			if key := string(text[m[2]:m[3]]); slices.Contains([]string{"from", "of", "iteration", "boundaries"}, key) {
				values = nil
				for _, id := range pairs {
					if string(text[id[2]:id[3]]) == "id" {
						values = append(values, text[id[4]:id[5]])
					}
				}
			}
			text = slices.Concat(text[:m[4]], values[pick(len(values))], text[m[5]:])
		}
		checkDamaged(t, text)
	})
}

func TestDamageIsNamed(t *testing.T) {
	saved := string(savedProgram(t, "../../testdata/programs/opaque/example_components_join.yaml"))
	for _, c := range []struct{ old, damaged, want string }{
		{`"format": 2`, `"format": 3`, "plan.json:2:13: the plan has format 3"},
		{`"format": 2,`, ``, "no saved plan"},
		{`"format": 2,`, `"format": 2`, "plan.json:3:3: invalid JSON"},
		{`"format": 2,`, `"format": 2, "name": "x",`, `"name" is already defined`},
		{"\n}", "\n}}", "more text follows"},
		{`"from": "accounts"`, `"from": "out"`, `reads "out", which is not an earlier node`},
		{`"id": "transfers"`, `"id": "accounts"`, "has the id of an earlier node"},
		{`"parallelism": 32`, `"parallelism": 0`, `"parallelism" must be at least 1`},
		{`"strategy": "stream"`, `"strategy": "merge"`, "cannot run its strategy"},
		{`"ship": "hash", "keys": ["account"]`, `"ship": "hash", "keys": ["acct"]`, `the field "acct"`},
		{`"ship": "hash", "keys": ["account"]`, `"ship": "forward"`, "partitioned"},
		{`"iteration": "rings"`, `"iteration": "accounts"`, `needs an "iteration" that follows it`},
		{`"id": "lowest",`, `"id": "lowest", "of": "out",`, `takes no "of"`},
		{`"position": 0`, `"position": 9`, "fits no field"},
		{`"max_iterations": 40,`, ``, `lacks the key "max_iterations"`},
		{`"workers": 1, `, ``, `"cluster" needs`},
	} {
		_, err := physical.Parse("plan.json", []byte(strings.Replace(saved, c.old, c.damaged, 1)))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("with %s for %s: got %v, want %q", c.damaged, c.old, err, c.want)
		}
	}
}
