package expr

import (
	"fmt"
	"github.com/dagc/dagc/plan/column"
	"os"
	"strings"
	"testing"
)

func TestZZ(t *testing.T) {
	data, _ := os.ReadFile(os.Getenv("ZZ"))
	for _, l := range strings.Split(strings.TrimSpace(string(data)), "\n") {
		p := strings.SplitN(l, "\t", 3)
		if len(p) < 3 {
			continue
		}
		e, err := Parse(p[0], Scope{Env: new(Environment).In(SQL)})
		var v column.Vector
		if err == nil {
			v, err = e.Eval(&column.Batch{Rows: 1})
		}
		if err != nil {
			if p[1] != "error" {
				fmt.Printf("REFUSE %s => %s | %.90s\n", p[0], p[2], err)
			}
			continue
		}
		got, ty := spell(v, nil), sqlName(e.Type)
		want := strings.NewReplacer("HUGEINT", "DECIMAL(38,0)", "TIMESTAMP WITH TIME ZONE", "TIMESTAMPTZ", "\"NULL\"", "INTEGER").Replace(p[1])
		if p[1] == "error" {
			fmt.Printf("LENIENT %s => %s\n", p[0], got)
		} else if got != p[2] {
			fmt.Printf("WRONG %s => %s %s | %s %s\n", p[0], p[1], p[2], ty, got)
		} else if ty != want {
			fmt.Printf("TYPE %s => %s | %s\n", p[0], want, ty)
		}
	}
}
