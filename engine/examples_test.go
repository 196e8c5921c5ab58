package engine_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/dagc/dagc/engine"
	"github.com/dagc/dagc/internal/generate/differential"
	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/schedule"
)

// runExample runs an example on other links, under each policy, and checks each page's result.
func runExample(t *testing.T, name string, links [][2]int, want []float64) {
	text, err := os.ReadFile("../examples/" + name + ".yaml")
	if err != nil {
		t.Fatal(err)
	}
	var data strings.Builder
	for _, link := range links {
		fmt.Fprintf(&data, "%d,%d\n", link[0], link[1])
	}
	program := load(t, map[string]string{
		"program.yaml": strings.ReplaceAll(string(text), "data/", ""), "links.csv": "page,target\n" + data.String(),
	})
	optimized, sink := must(optimizer.Compile(program)), program.Nodes[len(program.Nodes)-1]
	for policy := range schedule.Policies {
		if _, err := engine.Run(t.Context(), optimized, engine.Options{Policy: schedule.Policy(policy), BatchRows: 16}); err != nil {
			t.Fatal(err)
		}
		rows := must(differential.ReadRows(program.Dir, sink.File, sink.Fields))
		if len(rows) != len(want) {
			t.Fatalf("got %d pages, want %d", len(rows), len(want))
		}
		for _, r := range rows {
			if got := r[1].Double + float64(r[1].Int); math.Abs(got-want[r[0].Int]) > 1e-12 {
				t.Fatalf("page %d has %g, want %g", r[0].Int, got, want[r[0].Int])
			}
		}
	}
}

const pages = 200

// randomLinks gives each page some, to pages nearby.
func randomLinks(most int) (links [][2]int) {
	random := rand.New(rand.NewPCG(1, 2))
	for page := range pages {
		for range 1 + random.IntN(most) {
			links = append(links, [2]int{page, (page + pages - 5 + random.IntN(11)) % pages})
		}
	}
	return links
}

func TestPageRank(t *testing.T) {
	links := randomLinks(4)
	var ranks, degrees [pages]float64
	for _, link := range links {
		ranks[link[0]] = 1.0 / pages
		degrees[link[0]]++
	}
	for range 30 {
		var votes [pages]float64
		for _, link := range links {
			votes[link[1]] += ranks[link[0]] / degrees[link[0]]
		}
		for page := range ranks {
			ranks[page] = 0.15/pages + 0.85*votes[page]
		}
	}
	runExample(t, "pagerank", links, ranks[:])
}

func TestComponents(t *testing.T) {
	links := randomLinks(1)
	var labels [pages]float64
	for page := range labels {
		labels[page] = float64(page)
	}
	for range pages {
		for _, link := range links {
			least := min(labels[link[0]], labels[link[1]])
			labels[link[0]], labels[link[1]] = least, least
		}
	}
	runExample(t, "components", links, labels[:])
}
