package plan_test

import (
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
)

func TestAParameterKeepsToItsPlaceInAPath(t *testing.T) {
	for _, c := range []struct{ path, value, want, refusal string }{
		{path: "${p}", value: "../logs/*.gz", want: "../logs/*.gz"},
		{path: "${p}/x.csv", value: "s3://lake/a", want: "s3://lake/a/x.csv"},
		{path: "logs/${p}/*.gz", value: "2027/01", want: "logs/2027/01/*.gz"},
		{path: "day=${p}/${p}.csv", value: "${p", refusal: "glob"},
		{path: "$${p}/${p}.csv", value: "a.b", want: "${p}/a.b.csv"},
		{path: "${p}/x.csv", value: "", refusal: "is empty"},
		{path: "${p}/x.csv", value: "*", refusal: "glob"},
		{path: "${p}.csv", value: "/etc/x", refusal: "has a slash"},
		{path: "out/${p}", value: "a/../..", refusal: "inside the folder"},
		{path: "out/${p}", value: "/", refusal: "inside the folder"},
		{path: "out/.${p}/x", value: ".", refusal: "inside the folder"},
		{path: "out/${p}", value: "a\n", refusal: "control character"},
		{path: "out/${q}", value: "a", refusal: "has no value"},
		{path: "out/${p", value: "a", refusal: "not the name of a parameter"},
	} {
		got, err := plan.NewBuilder(".", plan.WithParameters(map[string]string{"p": c.value})).ExpandPath(c.path)
		if got != c.want || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s with %q gives %q, %v", c.path, c.value, got, err)
		}
	}
}

func TestACatalogsPathTakesEachBuildersParameters(t *testing.T) {
	catalog, err := plan.ParseCatalog("tables.yaml", []byte(`tables: {logs: {path: "logs/${day}.csv", fields: {n: int}}}`))
	if err != nil {
		t.Fatal(err)
	}
	for _, day := range []string{"monday", "tuesday"} {
		b := plan.NewBuilder(".", plan.WithParameters(map[string]string{"day": day}))
		logs, err := b.Table(plan.Label{ID: "logs"}, catalog, "logs")
		if err != nil {
			t.Fatal(err)
		}
		equal(t, "path", b.Operator(logs).File.Path, "logs/"+day+".csv")
	}
}
