package table

import (
	"bytes"
	"errors"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan"
	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/decimal"
	"github.com/dagc/dagc/plan/field"
)

var everyType = field.Schema{
	{Name: "z, \"text\"", Type: field.String}, {Name: "y", Type: field.Bool}, {Name: "x", Type: field.Int},
	{Name: "w", Type: field.Long}, {Name: "v", Type: field.Double}, {Name: "u", Type: field.Date}, {Name: "t", Type: field.Timestamp},
	{Name: "s", Type: field.TimestampTZ}, {Name: "r", Type: field.DecimalOf(9, 2)}, {Name: "q", Type: field.DecimalOf(18, 18)}, {Name: "p", Type: field.DecimalOf(38, 5)},
}

func randomBatch(random *rand.Rand, fields field.Schema, rows int) *column.Batch {
	texts := []string{"a", " b ", "c,d", "\"", "e\r\nf", "é", ""}
	doubles := []float64{0, math.Copysign(0, -1), -1.5, 1e300, 1e-9, math.Inf(-1), math.NaN(), random.Float64()}
	ranges := [...]int64{field.Bool: 2, field.Int: math.MaxInt32, field.Long: math.MaxInt64, field.Double: 1, field.Date: 1e5, field.Timestamp: 1e16, field.String: 1, field.TimestampTZ: 1e16, field.Decimal: 1e9}
	batch := column.NewBatch(fields)
	for range rows {
		var row []field.Value
		for _, f := range fields {
			units := decimal.FromInt64(random.Int64N(ranges[f.Type.Base()]) - ranges[f.Type.Base()]/3)
			if f.Type.Storage() == field.Wides {
				units, _ = units.Rescale(0, random.IntN(29))
			}
			value := field.ExactValue(f.Type, units)
			value.Valid, value.Double, value.Text = random.IntN(5) > 0, doubles[random.IntN(len(doubles))], texts[random.IntN(len(texts))]
			row = append(row, value)
		}
		batch.AppendRow(row...)
	}
	return batch
}

// written returns a file with a block for each batch that has rows.
func written(t testing.TB, format plan.Format, fields field.Schema, batches ...*column.Batch) string {
	t.Helper()
	var file bytes.Buffer
	encoder := NewEncoder(&plan.File{Format: format}, fields)
	w := encoder.NewFile(&file)
	var errs []error
	for _, batch := range batches {
		if batch.Rows == 0 {
			continue
		}
		block, err := encoder.Encode(nil, []*column.Batch{batch})
		errs = append(errs, err, w.Append(block))
	}
	if err := errors.Join(append(errs, w.Close())...); err != nil {
		t.Fatal(err)
	}
	return file.String()
}

func TestWrittenRowsReadBack(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, format := range []plan.Format{plan.CSV, plan.Parquet, plan.JSONLines} {
		for _, fields := range []field.Schema{everyType, everyType[:1]} {
			for _, sizes := range [][]int{{0}, {3, 0, 9000, 1}} {
				var batches []*column.Batch
				var want []string
				for i, rows := range sizes {
					batches = append(batches, randomBatch(random, fields, rows))
					want = append(want, spellRows(batches[i])...)
				}
				dir := folderWith(t, map[string]string{"t": written(t, format, fields, batches...)})
				file := &plan.File{Path: "t", Format: format}
				if got := spell(dir, file, fields); got != strings.Join(want, " / ") {
					t.Errorf("%s, %d fields, %v rows: got %.200s", format, len(fields), sizes, got)
				}
				if got, _, err := (Inspector{}).Inspect(dir, file, nil); err != nil || (format == plan.Parquet && !got.Equal(fields)) {
					t.Errorf("%s: got the fields %v, %v", format, got, err)
				}
			}
		}
	}
}
