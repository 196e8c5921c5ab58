package advice

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gopkg.in/yaml.v3"
	"pgregory.net/rapid"

	"github.com/dagc/dagc/explain/internal/phrase"
	"github.com/dagc/dagc/internal/generate"
	"github.com/dagc/dagc/internal/generate/random"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/physical"
)

func compile(t rapid.TB, text []byte) *Advisor {
	t.Helper()
	program, err := plan.Parse("test.yaml", text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	optimized, err := optimizer.Compile(program)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return OfProgram(program, optimized, true)
}

// validPrograms calls f with the text of each program in the given folders of the repository.
func validPrograms(t *testing.T, f func(t *testing.T, text []byte), folders ...string) {
	for _, folder := range folders {
		paths, _ := filepath.Glob("../../" + folder + "/*.yaml")
		for _, path := range paths {
			text, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			if name := filepath.Base(path); !strings.HasPrefix(name, "invalid_") {
				t.Run(name, func(t *testing.T) { f(t, text) })
			}
		}
	}
}

// rewriteYAML changes a program as its author would, calling f with the id and the mapping of each operator.
func rewriteYAML(t rapid.TB, text []byte, f func(id string, operator *yaml.Node)) []byte {
	var root yaml.Node
	if err := yaml.Unmarshal(text, &root); err != nil {
		t.Fatal(err)
	}
	var visit func(operators *yaml.Node)
	visit = func(operators *yaml.Node) {
		for i := 0; operators != nil && i < len(operators.Content); i += 2 {
			f(operators.Content[i].Value, operators.Content[i+1])
			visit(get(operators.Content[i+1], "body"))
		}
	}
	visit(get(root.Content[0], "operators"))
	changed, err := yaml.Marshal(&root)
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

func get(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}

// set replaces or, given no value, removes what stands at a path of keys. It leaves no empty mapping.
func set(mapping *yaml.Node, keys []string, value *yaml.Node) {
	if len(keys) > 1 {
		inner := get(mapping, keys[0])
		if inner == nil {
			inner = &yaml.Node{Kind: yaml.MappingNode}
		}
		set(inner, keys[1:], value)
		if len(inner.Content) > 0 {
			value = inner
		}
	}
	if at := slices.Index(mapping.Content, get(mapping, keys[0])); at >= 0 {
		mapping.Content = slices.Delete(mapping.Content, at-1, at+1)
	}
	if value != nil {
		mapping.Content = append(mapping.Content, &yaml.Node{Kind: yaml.ScalarNode, Value: keys[0]}, value)
	}
}

func follow(t rapid.TB, text []byte, edits ...Edit) *physical.OptimizedPlan {
	return compile(t, rewriteYAML(t, text, func(id string, operator *yaml.Node) {
		for _, edit := range edits {
			if edit.ID != id {
				continue
			}
			var document yaml.Node
			if err := yaml.Unmarshal([]byte(edit.Value), &document); err != nil {
				t.Fatal(err)
			}
			set(operator, edit.Key, append(document.Content, nil)[0])
		}
	})).plan
}

func near(a, b float64) bool { return math.Abs(a-b) <= 1e-6*max(a, b) }

// checkTips follows each tip in the program's text, and counts the tips by the key that they change.
func checkTips(t rapid.TB, text []byte, counts map[string]int) {
	advisor := compile(t, text)
	before, tips := advisor.plan, advisor.Advice().Tips
	for i, tip := range tips {
		if i > 0 && tip.Saving.Network > tips[i-1].Saving.Network {
			t.Errorf("%q is ranked after a smaller saving", tip.Text)
		}
		line := strings.Split(string(text), "\n")[tip.Line-1]
		if edit := tip.Edits[0]; !strings.Contains(line, tip.ID) && !strings.Contains(line, edit.Key[len(edit.Key)-1]) {
			t.Errorf("%q points at %q", tip.Text, line)
		}
		if tip.Saving == (Saving{}) {
			continue
		}
		after := follow(t, text, tip.Edits...)
		said, saved := tip.Saving.Network, phrase.TrafficOf(before).Bytes-phrase.TrafficOf(after).Bytes
		if tip.Saving.Guessed > 0 {
			said, saved = tip.Saving.Guessed, 1-after.Cost.Network/before.Cost.Network
		} else if tip.Saving.Disk > 0 {
			said, saved = tip.Saving.Disk, before.Cost.Disk-after.Cost.Disk
		}
		if !near(said, saved) || !strings.Contains(tip.Text, "saves "+tip.Saving.String()) {
			t.Errorf("%q: said %g, but following it saves %g", tip.Text, said, saved)
		}
		counts[tip.Edits[0].Key[0]]++
	}
}

func TestFollowingAdviceSavesWhatItSaid(t *testing.T) {
	counts := map[string]int{}
	check := func(t *testing.T, text []byte) {
		checkTips(t, text, counts)
		// Without its promises a program has more to be told.
		checkTips(t, rewriteYAML(t, text, func(_ string, operator *yaml.Node) {
			if get(operator, "hints") == nil {
				set(operator, []string{"combinable"}, nil)
			}
			if !strings.Contains(string(text), "forward}") && !strings.Contains(string(text), "forward,") {
				set(operator, []string{"forwards"}, nil)
			}
		}), counts)
	}
	validPrograms(t, check, "testdata/programs/opaque", "testdata/programs/phases", "testdata/programs/explain", "examples")
	validPrograms(t, func(t *testing.T, text []byte) {
		checkTips(t, rewriteYAML(t, text, func(_ string, operator *yaml.Node) {
			if get(operator, "left_keys") != nil {
				set(operator, []string{"hints", "left_ship"}, &yaml.Node{Kind: yaml.ScalarNode, Value: "hash"})
			}
		}), counts)
	}, "testdata/programs/tpch")
	for _, shape := range generate.Shapes {
		t.Run(shape.Name, func(t *testing.T) { check(t, shape.YAML(20, 1)) })
	}
	for _, key := range []string{"forwards", "hints", "combinable", "reads", "stats"} {
		if counts[key] == 0 {
			t.Errorf("no saving was promised for %s: %v", key, counts)
		}
	}
	t.Log(counts)
}

func TestAdviceOnRandomPrograms(t *testing.T) {
	random.Check(t, 80, func(t *rapid.T) {
		text := random.Programs(random.Options{Steps: 10}).Draw(t, "program").YAML()
		if _, err := optimizer.Compile(random.Load(t, text)); err == nil {
			checkTips(t, text, map[string]int{})
		}
	})
}

func TestBetterEstimateIsNoSaving(t *testing.T) {
	// To forward k would tell how few groups there are, and change no shuffle.
	tips := compile(t, []byte(`
operators:
  in: {op: source, path: in.csv, fields: {k: long, v: long}, stats: {rows: 1G, columns: {k: {distinct: 1k}}}}
  mapped: {op: map, input: in, fn: f}
  summed: {op: reduce, input: mapped, keys: [k], fn: add}
  out: {op: sink, input: summed, path: out.csv}
`)).Advice().Tips
	if len(tips) > 0 {
		t.Errorf("got advice: %s", tips[0].Text)
	}
}

func TestAdviceIsBounded(t *testing.T) {
	advice := compile(t, rewriteYAML(t, generate.Shapes[0].YAML(4000, 1), func(_ string, operator *yaml.Node) {
		set(operator, []string{"forwards"}, nil)
	})).Advice()
	if advice.Tried != 2 || advice.Untried == 0 || len(advice.Tips) == 0 {
		t.Errorf("tried %d and left %d, for %d tips", advice.Tried, advice.Untried, len(advice.Tips))
	}
}
