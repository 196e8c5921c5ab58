package generate

import (
	"bytes"
	"testing"

	"github.com/dagc/dagc/plan"
)

func load(t *testing.T, text []byte) *plan.Program {
	t.Helper()
	program, err := plan.Parse("generated.yaml", text)
	if err != nil {
		t.Fatal(err)
	}
	if len(program.Warnings) > 0 {
		t.Fatal(program.Warnings)
	}
	return program
}

func TestShapesLoadAtTheirSize(t *testing.T) {
	for _, shape := range append([]Shape{Mesh(3)}, Shapes...) {
		for _, size := range []int{10, 300} {
			text := shape.YAML(size, 7)
			if got := len(load(t, text).Nodes); got < size-2 || got > size+4 {
				t.Errorf("%s has %d operators, want about %d", shape.Name, got, size)
			}
			if !bytes.Equal(text, shape.YAML(size, 7)) || bytes.Equal(text, shape.YAML(size, 8)) {
				t.Errorf("%s does not depend on its seed alone", shape.Name)
			}
		}
	}
}

func TestDeclaredJoinsLoad(t *testing.T) {
	for _, snowflake := range []bool{false, true} {
		joins := 0
		for _, n := range load(t, DeclaredJoin(20, snowflake, 1)).Nodes {
			if n.Kind == plan.Join && !n.Opaque() {
				joins++
			}
		}
		if joins != 19 {
			t.Errorf("got %d declared joins, want 19", joins)
		}
	}
}
