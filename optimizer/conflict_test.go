package optimizer_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

const hinted = `
operators:
  s: {op: source, path: s.csv, fields: {k: long}}
  d: {op: distinct, input: s, hints: {ship: forward}}
  o: {op: sink, input: d, path: o.csv}
`

func TestConflictNamesTheHint(t *testing.T) {
	program, err := plan.Parse("p.yaml", []byte(hinted))
	if err != nil {
		t.Fatal(err)
	}
	_, err = optimizer.Compile(program)
	var conflict *optimizer.Conflict
	if !errors.As(err, &conflict) || conflict.Operator.ID != "d" || conflict.Hint != "`ship: forward`" {
		t.Errorf("got %v", err)
	}
}

func TestUnknownKindIsRefused(t *testing.T) {
	program, err := plan.Parse("p.yaml", []byte(hinted))
	if err != nil {
		t.Fatal(err)
	}
	program.Nodes[1].Kind = 200
	if _, err = optimizer.Compile(program, optimizer.WithoutRewrites()); err == nil || !strings.Contains(err.Error(), "unknown kind") {
		t.Errorf("got %v", err)
	}
}
