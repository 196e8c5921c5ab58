package table

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

func TestInferredFields(t *testing.T) {
	for text, want := range map[string]string{
		"a,b,c,d\n1,1,true,2024-01-01\n-2,2.5,FALSE,2024-01-01 10:00\n": "[{a long} {b double} {c bool} {d timestamp}]",
		"zip,id,flag,none\n01234,12345678901234567890,N,\n":             "[{zip string} {id string} {flag string} {none string}]",
		",day,\n0,2024-01-01,\n":                                        "[{column1 long} {day date}]",
		"name\n\"Smith; John\"\n":                                       "[{name string}]",
		"a;b\n1,5;2\n3;4\n":                                             "[{a double} {b long}]",
		"Report,,\n,,\na,b,c\n1,2,3\n":                                  "[{a long} {b long} {c long}]",
		"Report\na,b\n1,2\n":                                            "[{a long} {b long}]",
		"a,b\n1,01/02/2024\n2,25/02/2024\n":                             "[{a long} {b date}]",
		"a,b\n1,3\n2,\"2,5\"\n":                                         "[{a long} {b double}]",
		"a,b\n1,2.5\n2,n/a\n":                                           "[{a long} {b double}]",
		"a,b\n\u22121.5,NA\n2,EU\n":                                     "[{a double} {b string}]",
		"a,b\n1,31 Jan 2024\n":                                          "[{a long} {b date}]",
		"a,\"b\nc\"\n1,2\n3,4\n":                                        "[{a long} {b\nc long}]",
		"a;b\nx;1,5\n":                                                  "[{a string} {b double}]",
		"a,b\nx,2,\ny,4,\n":                                             "t.csv:2: the header has 2 cells, and this row has 3",
		"a,b\n1,2,3\n4,5,6\n":                                           "t.csv:2: the header has 2 cells, and this row has 3",
		"a\n9007199254740993\n0.5\n":                                    "[{a string}]",
		"a,b\n1,03/04/2024\n":                                           "`date_format: DD/MM/YYYY` reads it as 2024-04-03",
		"1,2024-01-01\n2,2024-01-02\n":                                  "the first row reads as data; set `header: false`",
		"a,a\n1,2\n":                                                    `more than one column is named "a"`,
	} {
		fields, _, err := Inspector{}.Inspect(folderWith(t, map[string]string{"t.csv": text}), &plan.File{Path: "t.csv"}, nil)
		if got := fmt.Sprint(fields, err); !strings.Contains(got, want) {
			t.Errorf("%q: got %s", text, got)
		}
	}
}

var sales = field.Schema{
	{Name: "id", Type: field.Long}, {Name: "basket", Type: field.Long}, {Name: "month", Type: field.Long},
	{Name: "product", Type: field.Double}, {Name: "note", Type: field.String},
}

// salesRows has a key, short runs, long runs, random values, and texts of which half are null.
func salesRows(rows int) *column.Batch {
	random := rand.New(rand.NewPCG(1, 0))
	long := func(n int) field.Value { return field.Value{Type: field.Long, Valid: true, Int: int64(n) * 7} }
	batch := column.NewBatch(sales)
	for i := range rows {
		batch.AppendRow(long(i), long(i/4), long(i*12/rows),
			field.Value{Valid: true, Double: float64(random.IntN(20_000)) / 4},
			field.Value{Valid: i%2 == 0, Text: fmt.Sprintf("a\nb %04d", random.IntN(50))})
	}
	return batch
}

func TestSamplesAndScansMatchTheData(t *testing.T) {
	const rows = 120_000
	all := salesRows(rows)
	distinct := []float64{rows, rows / 4, 12, 20_000, 50}
	for _, format := range []plan.Format{plan.CSV, plan.Parquet} {
		files := map[string]string{}
		for i := range 12 {
			files[fmt.Sprintf("part-%02d", i)] = written(t, format, sales, all.Slice(i*rows/12, (i+1)*rows/12))
		}
		files["whole"] = written(t, format, sales, all.Slice(0, rows/3), all.Slice(rows/3, rows/2), all.Slice(rows/2, rows))
		dir := folderWith(t, files)
		for _, path := range []string{"whole", "part-*"} {
			file := &plan.File{Path: path, Format: format}
			check := func(stats *plan.Stats, err error, sizeWithin, distinctWithin float64) {
				t.Helper()
				if err != nil {
					t.Fatal(err)
				}
				near := func(what string, got plan.Amount, want, factor float64) {
					t.Helper()
					if !(math.Abs(math.Log(got.Value/want)) <= math.Log(factor)) {
						t.Errorf("%s %s: %s is %v, want %v", format, path, what, got.Value, want)
					}
				}
				near("rows", stats.Rows, rows, sizeWithin)
				near("size", stats.Size, float64(all.Bytes()), sizeWithin)
				near("nulls", stats.Columns[4].Nulls, rows/2, sizeWithin)
				for c, want := range distinct {
					near(sales[c].Name, stats.Columns[c].Distinct, want, distinctWithin)
				}
				if id := stats.Columns[0]; id.Min.Int != 0 || id.Max.Int != (rows-1)*7 || stats.Unique != nil {
					t.Errorf("%s %s: got %+v, unique %v", format, path, id, stats.Unique)
				}
			}
			_, stats, err := Inspector{}.Inspect(dir, file, nil)
			check(stats, err, 1.05, 4)
			_, stats, err = Scan(t.Context(), dir, file)
			check(stats, err, 1, 1.02)
		}
	}
}

func TestScanWidensWhatTheSampleMissed(t *testing.T) {
	rows := strings.Repeat("1,1\n", 10_000)
	dir := folderWith(t, map[string]string{"t.csv": "a,b\n" + rows + "0.5,x\n" + strings.Repeat(rows, 99)})
	fields, stats, err := Scan(t.Context(), dir, &plan.File{Path: "t.csv"})
	if err != nil || fmt.Sprint(fields) != "[{a double} {b string}]" || stats.Rows.Value != 1_000_001 {
		t.Errorf("got %v, %v, %v", fields, stats, err)
	}
}

func BenchmarkRead(b *testing.B) {
	for _, format := range []plan.Format{plan.CSV, plan.Parquet} {
		text := written(b, format, sales[:4], salesRows(1_000_000).Pick([]field.Col{0, 1, 2, 3}))
		source, err := Open(folderWith(b, map[string]string{"t": text}), &plan.File{Path: "t", Format: format}, sales[:4])
		if err != nil {
			b.Fatal(err)
		}
		b.Run(format.String(), func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			for b.Loop() {
				for _, split := range source.Splits {
					for _, err := range split.Batches() {
						if err != nil {
							b.Fatal(err)
						}
					}
				}
			}
		})
	}
}
