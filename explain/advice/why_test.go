package advice

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/dagc/dagc/explain/internal/phrase"
	"github.com/dagc/dagc/plan"
)

func joinOf(tasks int, customerRows, more string) []byte {
	return fmt.Appendf(nil, `
parallelism: %d
cluster: {workers: 64, slots: 1, memory: 1GB}
operators:
  orders: {op: source, path: o.csv, fields: {customer: long, total: double}, stats: {rows: 1G}}
  customers: {op: source, path: c.csv, fields: {customer: long, age: long}, stats: {rows: %s}}
  joined: {op: join, left: orders, right: customers, keys: [customer], fn: attach, %s}
  out: {op: sink, input: joined, path: out.csv}
`, tasks, customerRows, more)
}

func why(t *testing.T, a *Advisor, id string) string {
	sections, err := a.Why(id)
	if err != nil {
		t.Fatal(err)
	}
	var text strings.Builder
	for _, section := range sections {
		for _, row := range section.Rows {
			fmt.Fprintf(&text, "%s | %s\n", row.Label, row.Text)
		}
	}
	return text.String()
}

func TestWhyNamesTheReason(t *testing.T) {
	for _, c := range []struct{ rows, more, want string }{
		{"64M", "", "Ruled out, since 1.02 GB do not fit in a slot of 1 GB"},
		{"1M", "", "which fills a slot (now: 1M rows, 16 MB)"},
		{"10, size: 0", "", "above about 62.4M rows"},
		{"1M", "hints: {right_ship: hash}", "Ruled out by the operator's hints. To get it, remove the hints."},
		{"1M", "type: left", "impossible | `left_ship: broadcast`: "},
	} {
		if got := why(t, compile(t, joinOf(4, c.rows, c.more)), "joined"); !strings.Contains(got, c.want) {
			t.Errorf("with %s rows and %q, the reasons lack %q:\n%s", c.rows, c.more, c.want, got)
		}
	}
}

func TestBroadcastFlipsWhereWhySays(t *testing.T) {
	limit := regexp.MustCompile(`(?:above|below) about ([0-9.]+)M rows`)
	for _, rows := range []string{"1M", "500M"} {
		for _, tasks := range []int{4, 64} {
			var millions float64
			text := why(t, compile(t, joinOf(tasks, rows, "")), "joined")
			if _, err := fmt.Sscan(append(limit.FindStringSubmatch(text), "", "")[1], &millions); err != nil {
				t.Fatalf("no limit in:\n%s", text)
			}
			for factor, want := range map[float64]bool{0.98: true, 1.02: false} {
				p := compile(t, joinOf(tasks, fmt.Sprint(int(millions*factor*1e6)), "")).plan
				if got := broadcastSide(phrase.Find(p, "joined")) == plan.Right; got != want {
					t.Errorf("from %s rows in %d tasks: at %g of %gM rows, broadcast is %t", rows, tasks, factor, millions, got)
				}
			}
		}
	}
}

func TestRunnersUpCostWhatWhySays(t *testing.T) {
	offers, checked := regexp.MustCompile("(?m)^(.+) \\| .*(?:Hint|own hints): `(.+)`$"), 0
	validPrograms(t, func(t *testing.T, text []byte) {
		a := compile(t, text)
		for _, n := range a.plan.Nodes {
			if a.written.find(n.ID) == nil {
				continue
			}
			for _, offer := range offers.FindAllStringSubmatch(why(t, a, n.ID), -1) {
				forced := follow(t, text, Edit{n.ID, []string{"hints"}, "{" + offer[2] + "}"})
				if got := extraCost(a.plan, forced); got != offer[1] {
					t.Errorf("%s with %s costs %s, not %s", n.ID, offer[2], got, offer[1])
				}
				checked++
			}
		}
	}, "testdata/programs/opaque", "testdata/programs/tpch", "testdata/programs/explain")
	if checked < 100 {
		t.Errorf("only %d runners-up were offered", checked)
	}
}
