package optimizer_test

import (
	"encoding/csv"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/dagc/dagc/optimizer"
	"github.com/dagc/dagc/plan"
)

const opaquePrograms = "../testdata/programs/opaque"

func flinkBytes(t *testing.T) map[string]float64 {
	file, err := os.Open(filepath.Join(opaquePrograms, "flink.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma, reader.Comment = '\t', '#'
	rows, err := reader.ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	shipped := map[string]float64{}
	for _, row := range rows {
		if shipped[row[0]], err = strconv.ParseFloat(row[1], 64); err != nil {
			t.Fatal(err)
		}
	}
	return shipped
}

func TestShipsNoMoreThanFlink(t *testing.T) {
	flink := flinkBytes(t)
	paths, _ := filepath.Glob(filepath.Join(opaquePrograms, "*.yaml"))
	if len(paths) < len(flink) {
		t.Fatalf("found only %d programs", len(paths))
	}
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), ".yaml")
		t.Run(name, func(t *testing.T) {
			program, err := plan.Load(path)
			shipped := 0.0
			if err == nil {
				compiled, compileErr := optimizer.Compile(program)
				if err = compileErr; err == nil {
					shipped = compiled.Cost.Network
				}
			}
			if invalid := strings.HasPrefix(name, "invalid_"); invalid != (err != nil) {
				t.Fatalf("error: %v", err)
			}
			most, known := flink[name]
			if strings.HasPrefix(name, "flinkweak_") {
				most *= 0.9
			}
			if known && shipped > most*1.001 {
				t.Errorf("ships %.4g bytes, want at most %.4g", shipped, most)
			}
		})
	}
}
