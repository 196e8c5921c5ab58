package aggregate

import (
	"strings"
	"testing"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/expr"
	"github.com/dagc/dagc/plan/field"
)

// run aggregates some batches. In each, row i belongs to group i modulo 3.
func run(t *testing.T, a expr.Aggregate, step Step, batches ...*column.Batch) *column.Batch {
	t.Helper()
	const groups = 3
	set := New([]expr.Aggregate{a}, step, 0, nil)
	for _, batch := range batches {
		ids := make([]int32, batch.Rows)
		for row := range ids {
			ids[row] = int32(row % groups)
		}
		if err := set.Add(batch, ids, groups); err != nil {
			t.Fatal(err)
		}
	}
	columns, err := set.Results(groups)
	if err != nil {
		t.Fatal(err)
	}
	return &column.Batch{Rows: groups, Columns: columns}
}

func TestOneStepAndThreeGiveTheSameResults(t *testing.T) {
	// The groups get 1, 3 and 8; 6 and a null; only nulls.
	first := &column.Batch{Rows: 4, Columns: []column.Vector{{Type: field.Long, Ints: []int64{1, 6, 0, 3}, Nulls: []bool{false, false, true, false}}}}
	second := &column.Batch{Rows: 3, Columns: []column.Vector{{Type: field.Long, Ints: []int64{8, 0, 0}, Nulls: []bool{false, true, true}}}}
	for call, want := range map[string]string{
		"count(*)": "3 2 2", "count(x)": "3 1 0", "sum(x)": "12 6 null", "avg(x)": "4.0 6.0 null", "min(x)": "1 6 null", "max(x)": "8 6 null",
		"var_samp(x)": "13.0 null null", "bit_or(x)": "11 6 null", "bool_and(x > 1)": "false true null", "arg_max(x, -x)": "1 6 null",
		"sum(x) FILTER (WHERE x < 5)": "4 null null",
	} {
		a, err := expr.ParseAggregate(call, expr.Over(field.Schema{{Name: "x", Type: field.Long}}))
		if err != nil {
			t.Fatal(err)
		}
		combined := run(t, a, Intermediate, run(t, a, Partial, first), run(t, a, Partial, second))
		for _, results := range []*column.Batch{run(t, a, Whole, first, second), run(t, a, Final, combined)} {
			got := []string{"null", "null", "null"}
			for group := range got {
				if value := results.Row(group)[0]; value.Valid {
					got[group] = column.Format(value)
				}
			}
			if strings.Join(got, " ") != want {
				t.Errorf("%s gives %v, want %s", call, got, want)
			}
		}
	}
}
