package table

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	pq "github.com/parquet-go/parquet-go"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

func condition(t testing.TB, text string, fields field.Schema) *expr.Expr {
	t.Helper()
	where, err := expr.ParseCondition(text, expr.Scope{Inputs: [2]field.Schema{fields}})
	if err != nil {
		t.Fatal(err)
	}
	return where
}

// event has a sorted column, and for numbers and strings one with a dictionary and one without.
type event struct {
	ID    int64   `parquet:"id"`
	Kind  *int32  `parquet:"kind,dict"`
	Size  *int32  `parquet:"size"`
	Place *string `parquet:"place,dict"`
	Note  *string `parquet:"note"`
}

var events = field.Schema{
	{Name: "id", Type: field.Long}, {Name: "kind", Type: field.Long}, {Name: "size", Type: field.Int},
	{Name: "place", Type: field.String}, {Name: "note", Type: field.String},
}

func randomEvents(rows int) ([]event, *column.Batch) {
	random, batch := rand.New(rand.NewPCG(1, 0)), column.NewBatch(events)
	list := make([]event, rows)
	for i := range list {
		nulls := []int{0, 1, 10}[i/9000%3] // of ten
		number := func(below int32) (*int32, field.Value) {
			n := random.Int32N(below)
			if random.IntN(10) >= nulls {
				return &n, field.Value{Valid: true, Int: int64(n)}
			}
			return nil, field.Value{}
		}
		text := func(below int32) (*string, field.Value) {
			if n, _ := number(below); n != nil {
				text := fmt.Sprint("t", *n)
				return &text, field.Value{Valid: true, Text: text}
			}
			return nil, field.Value{}
		}
		e, row := &list[i], make([]field.Value, len(events))
		e.ID, row[0] = int64(i), field.Value{Valid: true, Int: int64(i)}
		e.Kind, row[1] = number(10)
		e.Size, row[2] = number(1e6)
		e.Place, row[3] = text(300)
		e.Note, row[4] = text(1e6)
		batch.AppendRow(row...)
	}
	return list, batch
}

func writtenByLibrary(t *testing.T, rows []event, options ...pq.WriterOption) string {
	t.Helper()
	var file bytes.Buffer
	if err := pq.Write(&file, rows, options...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestSelectReadsExactlyTheRowsThatPass(t *testing.T) {
	const rows = 45_000
	list, all := randomEvents(rows)
	dir := folderWith(t, files{
		"own.parquet":   written(t, plan.Parquet, events, all.Slice(0, 40_000), all.Slice(40_000, rows)),
		"pages.parquet": writtenByLibrary(t, list, pq.PageBufferSize(5000), pq.Compression(&pq.Snappy)),
		"v1.parquet":    writtenByLibrary(t, list, pq.PageBufferSize(30_000), pq.DataPageVersion(1), pq.MaxRowsPerRowGroup(20_000), pq.DictionaryMaxBytes(1000)),
		"text.csv":      written(t, plan.CSV, events, all),
	})
	for _, text := range []string{
		"id < 0", "id BETWEEN 31000 AND 31010", "id IN (5, 44999) OR id = 20000", "kind = 3 AND id % 50 = 0", "kind IS NULL AND id > 44000 - 20000",
		"size < 1000", "place = 't7' AND size > 500000", "note LIKE '%777%' AND kind <> 1", "size < 100 * kind AND place > 't1'",
		"coalesce(place, 't9') = 't9' AND id >= 26990", "note IS NOT NULL AND CAST(substring(note, 2) AS long) < 900", "size > 990000 AND id > 9000",
	} {
		where := condition(t, text, events)
		kept, err := where.Filter(all)
		if err != nil {
			t.Fatal(err)
		}
		want := strings.Join(spellRows(all.Gather(kept)), " / ")
		for _, name := range []string{"own.parquet", "pages.parquet", "v1.parquet", "text.csv"} {
			source, err := Open(dir, &plan.File{Path: name, Format: formatOf(name)}, events)
			if err != nil {
				t.Fatal(err)
			}
			if got := spellSplits(source.Splits, Selection{Where: where}); got != want {
				t.Errorf("%s where %s:\n got %.200s\nwant %.200s", name, text, got, want)
			}
		}
	}
}

func TestKeyFiltersSpareRows(t *testing.T) {
	list, _ := randomEvents(45_000)
	source, err := Open(folderWith(t, files{"t": writtenByLibrary(t, list, pq.PageBufferSize(8000))}), &plan.File{Path: "t", Format: plan.Parquet}, events)
	if err != nil {
		t.Fatal(err)
	}
	long := func(n int64) field.Value { return field.Value{Type: field.Long, Valid: true, Int: n} }
	tested := 0
	keys := KeyFilter{Min: long(30_000), Max: long(30_100), Keep: func(v *column.Vector, rows []int32) []int32 {
		tested += len(rows)
		return slices.DeleteFunc(rows, func(row int32) bool { return v.Ints[row] != 30_000 && v.Ints[row] != 30_100 })
	}}
	var ids []int64
	for batch, err := range source.Splits[0].Select(Selection{Keys: []KeyFilter{keys}, Unused: []field.Col{3}}) {
		if err != nil || batch.Columns[3].Len() > 0 {
			t.Fatalf("got %v, %v", batch, err)
		}
		ids = append(ids, batch.Columns[0].Ints...)
	}
	if !slices.Equal(ids, []int64{30_000, 30_100}) || tested > 3000 {
		t.Errorf("got %v after testing %d rows", ids, tested)
	}
}

func TestBatchesAreBoundedByBytes(t *testing.T) {
	fields := field.Schema{{Name: "text", Type: field.String}}
	long := &column.Batch{Rows: 100, Columns: []column.Vector{column.Repeat(field.Value{Type: field.String, Valid: true, Text: strings.Repeat("x", 200_000)}, 100)}}
	for _, format := range []plan.Format{plan.CSV, plan.Parquet, plan.JSONLines} {
		source, err := Open(folderWith(t, files{"t": written(t, format, fields, long)}), &plan.File{Path: "t", Format: format}, fields)
		if err != nil {
			t.Fatal(err)
		}
		for batch, err := range source.Splits[0].Batches() {
			if err != nil || batch.Bytes() > 4<<20 {
				t.Fatalf("%s: got %d bytes, %v", format, batch.Bytes(), err)
			}
		}
	}
}
