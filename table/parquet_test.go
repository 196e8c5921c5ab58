package table

import (
	"bytes"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"
	codecs "github.com/parquet-go/parquet-go/compress"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/field"
)

// testdata/duckdb.sql made the files.
var fromDuckDB = &plan.File{Path: "duckdb.parquet", Format: plan.Parquet}

func TestParquetOfAnotherWriter(t *testing.T) {
	for _, c := range []struct {
		name string
		typ  field.Type
		want string
	}{
		{"tiny", field.Int, "-3 / NULL"},
		{"TINY", field.Double, "-3.0 / NULL"},
		{"unsigned", field.Long, "4294967295 / NULL"},
		{"flag", field.Bool, "true / NULL"},
		{"single", field.Double, "1.5 / NULL"},
		{"price", field.Double, "-12.34 / NULL"},
		{"wide", field.Double, "-1.2345678901234568e+22 / NULL"},
		{"key", field.Long, "-9007199254740993 / NULL"},
		{"key", field.String, "-9007199254740993 / NULL"},
		{"price", field.DecimalOf(9, 2), "-12.34 / NULL"},
		{"price", field.DecimalOf(30, 4), "-12.3400 / NULL"},
		{"price", field.String, "-12.34 / NULL"},
		{"wide", field.DecimalOf(38, 1), "-12345678901234567890123.5 / NULL"},
		{"price", field.DecimalOf(9, 1), `duckdb.parquet: row 1, column "price": "-12.34" is not a valid decimal(9,1)`},
		{"huge", field.DecimalOf(20, 0), "18446744073709551615 / NULL"},
		{"zoned", field.TimestampTZ, "2024-06-01 10:00:00+00 / NULL"},
		{"zoned", field.Timestamp, "2024-06-01 10:00:00 / NULL"},
		{"never", field.Date, `duckdb.parquet: row 1, column "never": the date is infinite, and only finite ones can be read`},
		{"day", field.Timestamp, "1969-12-31 00:00:00 / NULL"},
		{"millis", field.Timestamp, "2024-01-02 03:04:05.678 / NULL"},
		{"nanos", field.Timestamp, "2024-01-02 03:04:05.123456 / NULL"},
		{"id", field.String, "00112233-4455-6677-8899-aabbccddeeff / NULL"},
		{"text", field.String, "é / NULL"},
		{"unsigned", field.Int, `duckdb.parquet: row 1, column "unsigned": "4294967295" is not a valid int`},
		{"text", field.Long, `duckdb.parquet: row 1, column "text": "é" is not a valid long`},
		{"day", field.Long, `duckdb.parquet: column "day" is a date, and cannot be read as a long`},
		{"list", field.Long, `duckdb.parquet: column "list" is a list, map or struct, which no field type holds; select the other columns`},
	} {
		if got := spell("testdata", fromDuckDB, field.Schema{{Name: c.name, Type: c.typ}}); got != c.want {
			t.Errorf("%s as %s: got %s", c.name, c.typ, got)
		}
	}
}

func TestParquetDictionaries(t *testing.T) {
	file := &plan.File{Path: "dictionary.parquet", Format: plan.Parquet}
	want := strings.Repeat("NULL / v1 / v0 / NULL / v0 / v1 / ", 833) + "NULL / v1"
	if got := spell("testdata", file, field.Schema{{Name: "text", Type: field.String}}); got != want {
		t.Errorf("got %.100s", got)
	}
	if got := spell("testdata", file, field.Schema{{Name: "big", Type: field.Int}}); !strings.Contains(got, `row 5000, column "big"`) {
		t.Errorf("got %.100s", got)
	}
}

func TestDamagedParquetNeverPanics(t *testing.T) {
	whole, err := os.ReadFile("testdata/duckdb.parquet")
	if err != nil {
		t.Fatal(err)
	}
	fields := field.Schema{{Name: "text", Type: field.String}, {Name: "wide", Type: field.Double}, {Name: "flag", Type: field.Bool}}
	if got := spell(folderWith(t, map[string]string{fromDuckDB.Path: string(whole[:len(whole)/2])}), fromDuckDB, fields); !strings.Contains(got, "is not a whole Parquet file") {
		t.Errorf("half a file: got %s", got)
	}
	random := rand.New(rand.NewPCG(1, 0))
	for range 300 {
		damaged := []byte(string(whole))
		damaged[random.IntN(len(damaged))] ^= 1 << random.IntN(8)
		dir := folderWith(t, map[string]string{fromDuckDB.Path: string(damaged)})
		spell(dir, fromDuckDB, fields)
		_, _, _ = Inspector{}.Inspect(dir, fromDuckDB, fields)
	}
}

func TestUnreadableColumnsMatterOnlyIfRead(t *testing.T) {
	type row struct {
		ID    int64   `parquet:"id"`
		Bytes []byte  `parquet:"bytes"`
		List  []int64 `parquet:"list,list"`
	}
	var data bytes.Buffer
	if err := pq.Write(&data, []row{{1, []byte{0xff}, nil}, {2, []byte{0xfe}, []int64{1}}}); err != nil {
		t.Fatal(err)
	}
	dir, file := folderWith(t, files{"t": data.String()}), &plan.File{Path: "t", Format: plan.Parquet}
	fields, _, err := Inspector{}.Inspect(dir, file, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := spell(dir, file, fields[:1]); got != "1 / 2" {
		t.Errorf("got %s", got)
	}
	if got := spell(dir, file, fields[:2]); got != `t: row 1, column "bytes": "\xff" is not a valid string` {
		t.Errorf("got %s", got)
	}
	if _, stats, err := Scan(t.Context(), dir, file); err != nil || stats.Columns[0].Distinct.Value != 2 || stats.Columns[1].Distinct.Known {
		t.Errorf("got %v, %v", stats, err)
	}
}

// bare is Snappy, but writes nothing for nothing, as Spark does for the values of a page of nulls.
type bare struct{ codecs.Codec }

func (c bare) Encode(into, plain []byte) ([]byte, error) {
	if len(plain) == 0 {
		return into[:0], nil
	}
	return c.Codec.Encode(into, plain)
}

func TestPageWithoutValues(t *testing.T) {
	dir := folderWith(t, files{"t": writtenByLibrary(t, make([]event, 2), pq.DataPageVersion(2), pq.Compression(bare{&pq.Snappy}))})
	if got := spell(dir, &plan.File{Path: "t", Format: plan.Parquet}, events[2:3]); got != "NULL / NULL" {
		t.Errorf("got %s", got)
	}
}
