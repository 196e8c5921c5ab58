package field

import "testing"

func TestCommon(t *testing.T) {
	for _, c := range []struct{ a, b, want Type }{
		{Int, Long, Long}, {Long, Double, Double}, {Null, String, String}, {Date, Timestamp, Timestamp},
		{Timestamp, TimestampTZ, TimestampTZ}, {DecimalOf(5, 2), Double, Double},
		{DecimalOf(5, 2), Int, DecimalOf(12, 2)}, {DecimalOf(5, 2), DecimalOf(5, 4), DecimalOf(7, 4)},
		{DecimalOf(38, 2), DecimalOf(10, 6), DecimalOf(38, 2)}, {DecimalOf(38, 30), Long, DecimalOf(38, 30)},
		{Bool, Int, Null}, {Date, Long, Null}, {String, Double, Null},
	} {
		for _, pair := range [][2]Type{{c.a, c.b}, {c.b, c.a}} {
			if got, ok := Common(pair[0], pair[1]); got != c.want || ok != (c.want != Null) {
				t.Errorf("Common(%v, %v) = %v, %v; want %v", pair[0], pair[1], got, ok, c.want)
			}
		}
	}
}

func TestSortKeysReadAsTheyAreSpelled(t *testing.T) {
	schema := Schema{{Name: "total"}, {Name: "a desc"}, {Name: "a nulls first"}, {Name: "nulls"}}
	for col := range schema {
		for flags := range 4 {
			key := SortKey{Col: Col(col), Desc: flags&1 != 0, NullsFirst: flags&2 != 0}
			item := Order{key}.Spell(schema)[0]
			if name, direction := CutDirection(item); direction.On(schema.Find(name)) != key {
				t.Errorf("%q reads as %q, %+v; want %+v", item, name, direction, key)
			}
		}
	}
	if name, direction := CutDirection("total DESC NULLS LAST"); name != "total" || direction != (SortKey{Desc: true}) {
		t.Errorf("got %q, %+v", name, direction)
	}
}
