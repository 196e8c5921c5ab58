package keyed

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/dagc/dagc/plan/column"
	"github.com/dagc/dagc/plan/field"
)

// randomKeys has a column of each storage class, in any order, with many ties and near ties.
func randomKeys(random *rand.Rand, rows int) *column.Batch {
	types := []field.Type{field.Long, field.Double, field.String, field.DecimalOf(30, 0)}
	ints := []int64{0, 1, -1, 256, math.MaxInt64, math.MinInt64}
	doubles := []float64{0, math.Copysign(0, -1), 1.5, -2, math.NaN(), math.Inf(1)}
	texts := []string{"", "a", "a\x00", "seven b", "seven by", "seven by\x00", strings.Repeat("x", 300), strings.Repeat("x", 300) + "y"}
	b := &column.Batch{Rows: rows}
	for _, i := range random.Perm(len(types))[:1+random.IntN(len(types))] {
		v, nulls := column.Make(types[i], rows), random.IntN(2) == 0
		for row := range rows {
			value := field.Value{Type: v.Type, Int: ints[random.IntN(6)], Double: doubles[random.IntN(6)], Text: texts[random.IntN(8)]}
			value.Valid = !nulls || random.IntN(5) > 0
			v.Set(row, value)
			if v.Wides != nil {
				v.Wides[row].High, v.Wides[row].Low = ints[random.IntN(3)], uint64(value.Int)
			}
		}
		b.Columns = append(b.Columns, v)
	}
	return b
}

func TestSortAgreesWithCompare(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 200 {
		b := randomKeys(random, random.IntN(1+random.IntN(2000)))
		var order field.Order
		for c := range b.Columns {
			order = append(order, field.SortKey{Col: field.Col(c), Desc: random.IntN(2) == 0, NullsFirst: random.IntN(2) == 0})
		}
		got := Sort(b, order)
		want := slices.Sorted(slices.Values(got))
		slices.SortStableFunc(want, func(i, j int32) int { return Compare(order, b, int(i), b, int(j)) })
		if !slices.Equal(got, want) || len(slices.Compact(want)) != b.Rows {
			t.Fatalf("%d rows by %v are out of order", b.Rows, order)
		}
	}
}

func TestTableNumbersKeysAsFirstSeen(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 2))
	for range 100 {
		b := randomKeys(random, 200)
		var table Table
		var firsts []int
		for from := 0; from < b.Rows; from += 50 {
			part, known := b.Slice(from, from+50), len(firsts)
			found := table.Find(part)
			ids, _ := table.Insert(part)
			for i, id := range ids {
				want := slices.IndexFunc(firsts, func(first int) bool { return Equal(b, first, part, i) })
				if want < 0 {
					want, firsts = len(firsts), append(firsts, from+i)
				}
				if int(id) != want || (want < known && found[i] != id) || (want >= known && found[i] != -1) {
					t.Fatalf("row %d was found as %d and numbered %d, want %d", from+i, found[i], id, want)
				}
			}
		}
	}
}

func TestTableSurvivesEqualHashes(t *testing.T) {
	var table Table
	table.rehash(&column.Batch{Rows: 1, Columns: []column.Vector{{Type: field.Long, Ints: []int64{0}, Nulls: []bool{true}}}})
	likeNull := &column.Batch{Rows: 1, Columns: []column.Vector{{Type: field.Long, Ints: []int64{int64(column.Mix(^table.seed))}}}}
	if found := table.Find(likeNull); found[0] != -1 {
		t.Errorf("it is found as %d", found[0])
	}
	if ids, added := table.Insert(likeNull); ids[0] != 1 || len(added) != 1 || table.Len() != 2 {
		t.Errorf("it is numbered %d, among %d keys", ids[0], table.Len())
	}
}

func TestManyRowsWithFewTextsSortByTheirRanks(t *testing.T) {
	rows := column.NewBatch(field.Schema{{Type: field.String}, {Type: field.String}, {Type: field.Long}})
	for i := range 3 * column.BatchRows {
		text := func(n int) field.Value {
			return field.Value{Type: field.String, Valid: n > 0, Text: strings.Repeat("ab", n)}
		}
		rows.AppendRow(text(i%23), text(i%37), field.Value{Type: field.Long, Valid: true, Int: int64(-i)})
	}
	order := field.Order{{Col: 0, Desc: true}, {Col: 1, NullsFirst: true}, {Col: 2}}
	if !slices.IsSortedFunc(Sort(rows, order), func(i, j int32) int { return Compare(order, rows, int(i), rows, int(j)) }) {
		t.Error("the rows are out of order")
	}
}
